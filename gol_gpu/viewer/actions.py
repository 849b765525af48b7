"""Every key, in one table that feeds the keyboard, the help page and a test of the docs."""

from collections.abc import Callable
from typing import NamedTuple

from gol_gpu.viewer.editor import Editor


class Action(NamedTuple):
    keys: tuple[str, ...]  # a character as typed, or a key's name
    does: str
    run: Callable[[Editor], object]
    repeats: bool = False  # while the key is held


def _toggle(name: str) -> Callable[[Editor], None]:
    return lambda editor: setattr(editor, name, not getattr(editor, name))


def _pan(dx: int, dy: int) -> Callable[[Editor], None]:
    return lambda editor: editor.pan(dx * editor.camera.height // 8, dy * editor.camera.height // 8)


MOUSE = (
    ("Wheel", "Zoom at the pointer"),
    ("Right or middle drag", "Pan"),
    ("Click", "Toggle a cell, or stamp"),
    ("Left drag", "Draw; from a live cell, erase"),
)
ACTIONS = {
    "Run": (
        Action(("Enter",), "Run or pause", lambda e: e.playback.toggle()),
        Action(("Space",), "One generation", lambda e: e.playback.order(1), repeats=True),
        Action(("Tab",), "One frame's generations", lambda e: e.playback.order(e.playback.step_size), repeats=True),
        Action(("+", "="), "Faster", lambda e: e.playback.faster()),
        Action(("-", "_"), "Slower", lambda e: e.playback.slower()),
    ),
    "Edit": (
        Action(("Ctrl+N", "Delete"), "Clear the board", Editor.clear),
        Action(("Ctrl+5", "r"), "Random soup", Editor.randomize),
        Action(("p",), "Stamp a pattern; again, the next", lambda e: e.next_stamp(1)),
        Action(("P",), "The previous pattern", lambda e: e.next_stamp(-1)),
        Action((">", "."), "Turn the stamp clockwise", lambda e: e.transform_stamp(lambda p: p.rotated(1))),
        Action(("<", ","), "Turn it anticlockwise", lambda e: e.transform_stamp(lambda p: p.rotated(-1))),
        Action(("x",), "Flip it left to right", lambda e: e.transform_stamp(lambda p: p.flipped("x"))),
        Action(("y",), "Flip it top to bottom", lambda e: e.transform_stamp(lambda p: p.flipped("y"))),
        Action(("Escape", "F2"), "Back to drawing", Editor.cancel),
    ),
    "View": (
        Action(("]",), "Zoom in", lambda e: e.zoom(1)),
        Action(("[",), "Zoom out", lambda e: e.zoom(-1)),
        Action(("Left",), "Pan left", _pan(1, 0), repeats=True),
        Action(("Right",), "Pan right", _pan(-1, 0), repeats=True),
        Action(("Up",), "Pan up", _pan(0, 1), repeats=True),
        Action(("Down",), "Pan down", _pan(0, -1), repeats=True),
        Action(("f",), "Fit the cells; again, the board", Editor.fit),
        Action(("t",), "Auto-fit on or off", Editor.toggle_following),
        Action(("m",), "Go to the middle", Editor.middle),
        Action(("l",), "Grid lines on or off", _toggle("shows_grid")),
        Action(("F11",), "Full screen", _toggle("is_fullscreen")),
        Action(("h", "?", "F1"), "This help", _toggle("shows_help")),
        Action(("Ctrl+Q",), "Quit", _toggle("wants_to_quit")),
    ),
}
_BY_KEY = {key: action for group in ACTIONS.values() for action in group for key in action.keys}


def press_key(editor: Editor, key: str, *, is_repeat: bool = False) -> None:
    action = _BY_KEY.get(key) or _BY_KEY.get(key.lower())  # Caps Lock may be on
    if action and (action.repeats or not is_repeat):
        editor.message = ""
        with editor.reporting():
            action.run(editor)
