"""Makes the public classes safe to use from any thread."""

import functools
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager
from types import FunctionType
from typing import Any, TypeVar

from gol_gpu.engines.engine import Engine
from gol_gpu.engines.turns import GPU_TURN

_Class = TypeVar("_Class", bound=type)
_DRAWING = "render", "animate", "_repr_png_"  # which need the GPU under any engine


def lock_for(engine: Engine) -> AbstractContextManager[Any]:
    """Boards that need no GPU do not wait for each other."""
    return GPU_TURN if engine.uses_opengl else threading.RLock()


def one_call_at_a_time(cls: _Class) -> _Class:
    """Each method and property holds the object's `_lock`. While an object is being made, that is the GPU's turn."""
    for name, member in list(vars(cls).items()):
        if name.startswith("_") and not name.endswith("_"):
            continue
        if isinstance(member, property):
            setter = member.fset and _in_turn(_locked(member.fset))  # another rule may need another engine
            setattr(cls, name, property(member.fget and _locked(member.fget), setter))
        elif isinstance(member, classmethod):
            setattr(cls, name, classmethod(_in_turn(member.__func__)))
        elif isinstance(member, FunctionType):
            setattr(cls, name, _in_turn(_locked(member)) if name in _DRAWING else _locked(member))
    return cls


def _locked(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def locked(self: object, *arguments: object, **options: object) -> object:
        while True:
            lock = getattr(self, "_lock", GPU_TURN)
            with lock:
                if lock is getattr(self, "_lock", GPU_TURN):  # or its engine changed while this thread waited
                    return method(self, *arguments, **options)

    return locked


def _in_turn(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def in_turn(*arguments: object, **options: object) -> object:
        with GPU_TURN:
            return function(*arguments, **options)

    return in_turn
