"""Rank 0 has every rank, itself included, call a function. Results, warnings and errors come back to it."""

import os
import signal
import sys
import time
import warnings
from collections.abc import Callable, Sequence
from itertools import count
from typing import Any, NamedTuple, TypeVar

from gol_gpu.cluster.link import Link, Tag
from gol_gpu.engines.gpu.gl.contexts import take_turn
from gol_gpu.support.errors import DeviceError, GolError, GolWarning, OutOfMemoryError
from gol_gpu.support.interrupts import on_termination
from gol_gpu.support.threads import share_cores

T = TypeVar("T")
_LAST_WORDS_SECONDS = 0.3  # for the launcher to pass on what has been printed


class Held(NamedTuple):
    """As an argument, each rank's own object. A rank that has none sits the call out."""

    key: int


class Each(NamedTuple):
    """As an argument, a value for each rank. Those past the end sit the call out."""

    values: Sequence[Any]


LINK = Held(0)


class _Task(NamedTuple):
    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    kept_as: Held | None
    in_step: bool


class _Reply(NamedTuple):
    results: list[Any]  # one, or none
    error: GolError | None = None
    warnings: Sequence[str] = ()
    was_terminated: bool = False


class Team:
    def __init__(self) -> None:
        self._link = Link()
        take_turn(self._link.turn)
        share_cores(self._link.core_sharers)
        self.rank, self.size = self._link.rank, self._link.size
        self._held: dict[Held, Any] = {LINK: self._link}
        self._keys = count(1)
        self._is_idle = True  # every task has had all its replies
        self._was_terminated = False
        self._told: set[str] = set()

    def call(self, function: Callable[..., T], *arguments: Any, in_step: bool = False) -> list[T]:
        """The results, by rank. `in_step` says that the ranks wait for each other, so an error ends the job."""
        return self._ask(_Task(function, arguments, None, in_step))

    def make(self, function: Callable[..., Any], *arguments: Any) -> Held:
        """Each rank keeps its result, which can be closed."""
        held = Held(next(self._keys))
        try:
            self._ask(_Task(function, arguments, held, False))
        except GolError:
            self.drop(held)
            raise
        return held

    def drop(self, held: Held) -> None:
        if self._is_idle:
            self._ask(_Task(_close, (held,), held, False))

    def _ask(self, task: _Task) -> list[Any]:
        if not self._is_idle:
            raise DeviceError("The ranks are out of step, so the job cannot go on.")
        self._is_idle = False
        for rank in range(1, self.size):
            self._link.send(_for_rank(task, rank), rank, Tag.TASK)
        replies = [self._perform(_for_rank(task, 0))]
        if task.in_step and replies[0].error:
            raise replies[0].error
        replies += [self._link.receive(rank, Tag.REPLY) for rank in range(1, self.size)]
        self._is_idle = True
        for text in (text for reply in replies for text in reply.warnings if text not in self._told):
            self._told.add(text)
            warnings.warn(text, GolWarning, stacklevel=2)
        if any(reply.was_terminated for reply in replies) and not self._was_terminated:
            self._was_terminated = True
            warnings.warn("A rank got SIGTERM or SIGHUP, so the whole job stops.", GolWarning, stacklevel=2)
            signal.raise_signal(signal.SIGTERM)
        for reply in replies:
            if reply.error:
                raise reply.error
        return [result for reply in replies for result in reply.results]

    def _perform(self, task: _Task | None) -> _Reply:
        if task is None or any(isinstance(given, Held) and given not in self._held for given in task.arguments):
            return _Reply([])
        arguments = [self._held[given] if isinstance(given, Held) else given for given in task.arguments]
        try:
            with warnings.catch_warnings(record=True) as caught:
                result = task.function(*arguments)
        except Exception as error:  # whatever it is, rank 0 must hear of it
            return _Reply([], self._named(error, is_fatal=task.in_step))
        if task.kept_as:
            self._held.pop(task.kept_as, None)
            self._held |= {} if result is None else {task.kept_as: result}
        return _Reply([] if task.kept_as else [result], None, [str(warning.message) for warning in caught])

    def _named(self, error: Exception, *, is_fatal: bool) -> GolError:
        if isinstance(error, MemoryError) and not isinstance(error, GolError):
            error = OutOfMemoryError("There is not enough memory.")
        if not isinstance(error, GolError):
            error = DeviceError(f"{type(error).__name__}: {error}")
        # After a fatal error the bands differ in their generations, and nothing of them may be saved.
        kind = DeviceError if is_fatal else type(error)
        return kind(f"{self._link.name}: {error}" if self.rank else str(error))

    def follow(self) -> None:
        """What the other ranks do, until they are dismissed. Rank 0 decides what a signal means."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        with on_termination(lambda number, frame: setattr(self, "_was_terminated", True)):
            self._serve()

    def _serve(self) -> None:
        while (task := self._link.receive(0, Tag.TASK)) != _DISMISSAL:
            reply = self._perform(task)
            if reply.error and task.in_step:
                self._link.send(reply.error, 0, Tag.ALARM)
            else:
                self._link.send(reply._replace(was_terminated=self._was_terminated), 0, Tag.REPLY)

    def dismiss(self, status: int) -> None:
        """Ends the other ranks, and if they are past asking, this one too."""
        if self._is_idle:
            for rank in range(1, self.size):
                self._link.send(_DISMISSAL, rank, Tag.TASK)
            return
        time.sleep(_LAST_WORDS_SECONDS)
        # The cause has been told, and MPI would add its own account of the abort.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
        self._link.abort(status or 1)


_DISMISSAL = "dismissed"


def _for_rank(task: _Task, rank: int) -> _Task | None:
    if any(isinstance(given, Each) and rank >= len(given.values) for given in task.arguments):
        return None
    return task._replace(
        arguments=tuple(given.values[rank] if isinstance(given, Each) else given for given in task.arguments)
    )


def _close(held: Any) -> None:
    held.close()
