"""What the left button holds: a pencil stroke, or a stamp."""

from dataclasses import dataclass, field
from functools import cache

import numpy as np

from gol_gpu import library
from gol_gpu.api.pattern import Pattern, data_of
from gol_gpu.model.board import Ink
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.packed import Ints
from gol_gpu.model.rect import Rect

Cell = tuple[int, int]


def line(start: Cell, end: Cell) -> Ints:
    """The cells from one to the other, with no gap."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    steps = max(abs(dx), abs(dy), 1)
    offsets = (2 * np.arange(steps + 1, dtype=np.int64)[:, None] * (dx, dy) + steps) // (2 * steps)
    cells: Ints = offsets + np.array(start, np.int64)
    return cells


@dataclass
class Stroke:
    ink: Ink
    last: Cell
    wraps: bool  # it began on the board, so it follows the edges around
    pending: list[Ints] = field(default_factory=list)

    def extend(self, cell: Cell) -> None:
        self.pending.append(line(self.last, cell))
        self.last = cell

    def take(self) -> CellSet:
        """The cells drawn since the last call: many pointer events make one edit."""
        points, self.pending = np.concatenate(self.pending), []
        return CellSet.from_points(points)


@cache
def _library_pattern(name: str) -> Pattern:
    return Pattern.load(library.entries()[name])


@dataclass(frozen=True)
class Stamp:
    name: str
    pattern: Pattern

    @classmethod
    def named(cls, name: str) -> "Stamp":
        return cls(name, _library_pattern(name))

    def footprint(self, pointer: Cell) -> Rect:
        width, height = self.pattern.width, self.pattern.height
        return Rect(pointer[0] - width // 2, pointer[1] - height // 2, width, height)

    def cells(self, pointer: Cell) -> CellSet:
        return data_of(self.pattern).cells.placed(*self.footprint(pointer)[:2])
