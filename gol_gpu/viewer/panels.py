"""The status bar, the help page, the list of stamps and messages, drawn as pictures."""

import math
import textwrap
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

from gol_gpu import library
from gol_gpu.render.themes import Colour, Theme
from gol_gpu.viewer.actions import ACTIONS, MOUSE

BAR_HEIGHT = 30
_ROW = 22
_PAD = 14
_FONT_SIZE = 14
_STAMP_HINTS = ("p: next     < >: turn", "x y: flip     Esc: done")


class Status(NamedTuple):
    running: bool
    generation: int
    population: int
    rate: float
    speed: float
    scale: Fraction
    follows: bool
    board: str
    device: str


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


class _Canvas:
    """A picture laid out in points, whatever the screen's density."""

    def __init__(self, size: tuple[float, float], theme: Theme, ui_scale: float, *, framed: bool = True) -> None:
        self._scale, self._font = ui_scale, _font(round(_FONT_SIZE * ui_scale))
        pixels = max(round(size[0] * ui_scale), 1), max(round(size[1] * ui_scale), 1)
        self.image = Image.new("RGB", pixels, theme.panel)
        self._draw = ImageDraw.Draw(self.image)
        self._draw.rectangle((0, 0, pixels[0] - 1, pixels[1] - 1 if framed else 0), outline=theme.lines)

    def measure(self, text: str) -> float:
        return self._draw.textlength(text, self._font) / self._scale

    def write(self, x: float, middle: float, text: str, colour: Colour) -> float:
        """Returns where the text ends."""
        self._draw.text((round(x * self._scale), round(middle * self._scale)), text, colour, self._font, "lm")
        return x + self.measure(text)


def _number(value: float) -> str:
    return "max" if math.isinf(value) else f"{value:,.0f}" if value >= 9.95 else f"{value:.2g}"


def status_bar(status: Status, width: int, theme: Theme, ui_scale: float) -> Image.Image:
    points, middle = width / ui_scale, BAR_HEIGHT / 2
    canvas = _Canvas((points, BAR_HEIGHT), theme, ui_scale, framed=False)
    zoom = f"{float(status.scale):.3g}:1" if status.scale >= 1 else f"1:{_number(float(1 / status.scale))}"
    fields = [
        ("Generation", f"{status.generation:,}", 130),
        ("Population", f"{status.population:,}", 150),
        ("Gen/s", f"{_number(status.rate)} of {_number(status.speed)}", 120),
        ("Auto-fit" if status.follows else "Zoom", zoom, 80),
    ]
    is_narrow = points < 640
    x = canvas.write(_PAD, middle, "Running" if status.running else "Paused", theme.accent)
    x = max(x + 10, _PAD + 66)
    for label, value, room in fields:
        end = canvas.write(x, middle, f"{label[:3] if is_narrow and len(label) > 8 else label} ", theme.faint_text)
        x = max(canvas.write(end + 2, middle, value, theme.text) + _PAD, x + (0 if is_narrow else room))
    # The rest is shown as far as there is room, the most important first.
    right = points
    for text in ("H: help", status.device, status.board):
        if (start := right - canvas.measure(text) - 1.5 * _PAD) > x:
            canvas.write(start, middle, text, theme.faint_text)
            right = start
    return canvas.image


def help_page(theme: Theme, ui_scale: float) -> Image.Image:
    groups = {name: [("   ".join(action.keys), action.does) for action in group] for name, group in ACTIONS.items()}
    columns = [{"Mouse": list(MOUSE), "View": groups.pop("View")}, groups]
    rows = max(sum(len(lines) + 1.5 for lines in column.values()) for column in columns)
    canvas = _Canvas((800, (rows - 0.5) * _ROW + 2 * _PAD), theme, ui_scale)
    for x, column in zip((24, 420), columns, strict=True):
        y = _PAD + _ROW / 2
        for title, lines in column.items():
            canvas.write(x, y, title, theme.accent)
            for keys, does in lines:
                y += _ROW
                canvas.write(x, y, keys, theme.text)
                canvas.write(x + (150 if x < 400 else 120), y, does, theme.faint_text)
            y += 1.5 * _ROW
    return canvas.image


def _stamp_list_height() -> float:
    return (len(library.entries()) + len(_STAMP_HINTS) + 0.5) * _ROW + 2 * _PAD


def stamp_list(chosen: str, theme: Theme, ui_scale: float) -> Image.Image:
    names = list(library.entries())
    canvas = _Canvas((190, _stamp_list_height()), theme, ui_scale)
    for row, name in enumerate(names):
        canvas.write(_PAD, _PAD + (row + 0.5) * _ROW, name, theme.accent if name == chosen else theme.text)
    for row, hint in enumerate(_STAMP_HINTS, len(names) + 1):
        canvas.write(_PAD, _PAD + row * _ROW, hint, theme.faint_text)
    return canvas.image


def stamp_at(share: float) -> str | None:
    """The name that is this share of the way down the list."""
    row = math.floor((share * _stamp_list_height() - _PAD) / _ROW)
    return list(library.entries())[row] if 0 <= row < len(library.entries()) else None


def notice(message: str, theme: Theme, ui_scale: float) -> Image.Image:
    lines = textwrap.wrap(message, 90)
    width = max(map(_Canvas((1, 1), theme, ui_scale).measure, lines))
    canvas = _Canvas((width + 2 * _PAD, len(lines) * _ROW + _PAD), theme, ui_scale)
    for row, text in enumerate(lines):
        canvas.write(_PAD, (_PAD + _ROW) / 2 + row * _ROW, text, theme.text)
    return canvas.image
