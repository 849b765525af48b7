"""Colour schemes."""

from typing import NamedTuple

Colour = tuple[int, int, int]


class Theme(NamedTuple):
    dead: Colour
    alive: Colour
    outside: Colour
    lines: Colour
    accent: Colour
    panel: Colour
    text: Colour
    faint_text: Colour


_LIGHT = Theme(
    dead=(255, 255, 255),
    alive=(0, 0, 0),
    outside=(236, 238, 242),
    lines=(188, 194, 204),
    accent=(214, 96, 0),
    panel=(240, 242, 245),
    text=(24, 28, 36),
    faint_text=(96, 104, 118),
)
THEMES = {
    "dark": Theme(
        dead=(10, 13, 20),
        alive=(226, 240, 255),
        outside=(5, 6, 9),
        lines=(50, 58, 76),
        accent=(255, 178, 64),
        panel=(22, 26, 36),
        text=(228, 234, 244),
        faint_text=(140, 151, 171),
    ),
    "light": _LIGHT,
    "cyan": _LIGHT._replace(alive=(0, 168, 204)),
}
