"""A bounded board as one array."""

import numpy as np

from gol_gpu.model.board import Ink, Survey
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.packed import Cells
from gol_gpu.model.rect import Rect
from gol_gpu.model.rule import Rule
from gol_gpu.model.topology import Topology
from gol_gpu.reference.base import ReferenceBoard, evolve


class BoundedReference(ReferenceBoard):
    def __init__(self, rule: Rule, topology: Topology, memory_limit: int | None) -> None:
        super().__init__(rule, topology, memory_limit)
        width, height = topology.width, topology.height
        self._require_room((width + 2) * (height + 2), f"A {topology} on the numpy engine")
        self._cells: Cells = np.zeros((height, width), np.uint8)
        across, down = np.arange(-1, width + 1), np.arange(height)
        # The ring of cells around the board: above, below, left and right.
        self._ring_x = np.concatenate([across, across, np.full(height, -1), np.full(height, width)])
        self._ring_y = np.concatenate([np.full(width + 2, -1), np.full(width + 2, height), down, down])

    def _step(self) -> None:
        padded = np.pad(self._cells, 1)
        if self._topology.wraps:
            x, y = self._topology.fold(self._ring_x, self._ring_y)
            padded[self._ring_y + 1, self._ring_x + 1] = self._cells[y, x]
        self._cells = evolve(padded, self._rule)

    def read(self, area: Rect) -> CellSet:
        return CellSet.from_array(self._cells[area.y : area.bottom, area.x : area.right], area.x, area.y)

    def paint(self, cells: CellSet, ink: Ink) -> None:
        if area := cells.bounds:
            touched = cells.to_array(area).view(bool)
            np.copyto(self._cells[area.y : area.bottom, area.x : area.right], ink == Ink.LIVE, where=touched)

    def clear(self) -> None:
        self._cells[:] = 0

    def survey(self) -> Survey:
        columns, rows = np.flatnonzero(self._cells.any(axis=0)), np.flatnonzero(self._cells.any(axis=1))
        if not len(rows):
            return Survey(0, None)
        bounds = Rect.between(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1)
        return Survey(int(np.count_nonzero(self._cells)), bounds)

    def close(self) -> None:
        self._cells = np.zeros((0, 0), np.uint8)
