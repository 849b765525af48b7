"""The infinite plane, tubes and strips, as a list of live cells."""

import numpy as np

from gol_gpu.model.board import Ink, Survey
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.packed import Ints, distinct_points, grid_points
from gol_gpu.model.rect import Rect
from gol_gpu.model.rule import Rule, lives
from gol_gpu.model.topology import Topology
from gol_gpu.reference.base import ReferenceBoard

_AROUND = grid_points(-1, -1, 3, 3)
_SELF = 4
_ARRAY_CELLS_PER_POINT = 100  # a listed cell and its eight neighbours, sorted, cost as much as these


class UnboundedReference(ReferenceBoard):
    def __init__(self, rule: Rule, topology: Topology, memory_limit: int | None) -> None:
        super().__init__(rule, topology, memory_limit)
        self._lives = np.array([[lives(rule, alive, count) for count in range(9)] for alive in (False, True)])
        self._live: Ints = np.zeros((0, 2), np.int64)

    def _step(self) -> None:
        """Each live cell adds one to the count of its eight neighbours."""
        self._require_room(len(self._live) * _ARRAY_CELLS_PER_POINT, "The pattern's next generation")
        touched = (self._live[:, None] + _AROUND).reshape(-1, 2)
        if self._topology.wraps:
            touched = np.column_stack(self._topology.fold(touched[:, 0], touched[:, 1]))
        cells, places = distinct_points(touched)
        alive = np.bincount(places[_SELF :: len(_AROUND)], minlength=len(cells))
        neighbours = np.bincount(places, minlength=len(cells)) - alive
        self._live = cells[self._lives[alive, neighbours]]
        if self._topology.kind == "plane":
            self._live = _inside(self._live, self._topology.rect)

    def read(self, area: Rect) -> CellSet:
        return CellSet.from_points(_inside(self._live, area))

    def paint(self, cells: CellSet, ink: Ink) -> None:
        self._require_room(cells.population * _ARRAY_CELLS_PER_POINT, "The pattern")
        everything, places = distinct_points(np.concatenate([self._live, *cells.points()]))
        alive = np.ones(len(everything), bool)
        alive[places[len(self._live) :]] = ink == Ink.LIVE
        self._live = everything[alive]

    def clear(self) -> None:
        self._live = self._live[:0].copy()

    def survey(self) -> Survey:
        if not len(self._live):
            return Survey(0, None)
        return Survey(len(self._live), Rect.between(*self._live.min(axis=0), *self._live.max(axis=0) + 1))

    def close(self) -> None:
        self.clear()


def _inside(points: Ints, area: Rect) -> Ints:
    inside: Ints = points[((points >= (area.x, area.y)) & (points < (area.right, area.bottom))).all(axis=1)]
    return inside
