"""The host's map of the infinite plane: which tile is in which slot of the atlas, and what is known of it."""

import numpy as np
from numpy.typing import NDArray

from gol_gpu.gpu.layout import TILE, packed_places
from gol_gpu.model.packed import Ints, Words, grid_points

VOID = 0  # the slot that stays empty, and stands for every tile that does not exist
OFFSETS = grid_points(-1, -1, 3, 3)  # of a tile's 3 x 3 block, row by row
NO_BOX = np.array([TILE, TILE, 0, 0])


def box_union(a: Ints, b: Ints) -> Ints:
    return np.hstack([np.minimum(a[:, :2], b[:, :2]), np.maximum(a[:, 2:], b[:, 2:])])


def _names(keys: Ints) -> NDArray[np.bytes_]:
    """Each (x, y) as one value that numpy can sort and search."""
    return np.ascontiguousarray(keys).view("S16").reshape(-1)


class TileTable:
    """Arrays indexed by slot. Boxes are (left, top, right, bottom) within the tile."""

    def __init__(self) -> None:
        self.corners: Ints = np.zeros((0, 2), np.int64)  # the slot's top-left cell in the atlas
        self.places: Words = np.zeros(0, np.uint32)  # the same, as kernels take it
        self.keys: Ints = np.zeros((0, 2), np.int64)  # the tile's top-left cell on the plane, over 128
        self.around: Ints = np.zeros((0, 9), np.int64)  # the slots of its 3 x 3 block
        self.populations: Ints = np.zeros(0, np.int64)
        self.occupied: Ints = np.zeros((0, 4), np.int64)
        self.changed: Ints = np.zeros((0, 4), np.int64)
        self.slots: Ints = np.zeros(0, np.int64)  # those in use, in the order of `_sorted_names`
        self._sorted_names = _names(self.keys)
        self._free: Ints = np.zeros(0, np.int64)

    @property
    def spare(self) -> int:
        return len(self._free)

    def extend(self, corners: Ints) -> None:
        """Adds free slots at these places in the atlas."""
        old, extra = len(self.corners), len(corners)
        self.corners = np.concatenate([self.corners, corners])
        self.places = packed_places(self.corners)
        self.keys = np.pad(self.keys, [(0, extra), (0, 0)])
        self.around = np.pad(self.around, [(0, extra), (0, 0)])
        self.populations = np.pad(self.populations, (0, extra))
        self.occupied = np.concatenate([self.occupied, np.tile(NO_BOX, (extra, 1))])
        self.changed = np.concatenate([self.changed, np.tile(NO_BOX, (extra, 1))])
        self._free = np.concatenate([self._free, np.arange(max(old, VOID + 1), old + extra)])

    def find(self, keys: Ints) -> Ints:
        """The slots of (N, 2) tiles; VOID for those that do not exist."""
        if not len(self.slots):
            return np.full(len(keys), VOID)
        names = _names(keys)
        places = np.minimum(np.searchsorted(self._sorted_names, names), len(self.slots) - 1)
        return np.where(self._sorted_names[places] == names, self.slots[places], VOID)

    def add(self, keys: Ints) -> Ints:
        """Gives spare slots to distinct new tiles, and links them with their neighbours."""
        slots, self._free = self._free[: len(keys)], self._free[len(keys) :]
        self.keys[slots] = keys
        names = _names(keys)
        order = np.argsort(names)
        places = np.searchsorted(self._sorted_names, names[order])
        self._sorted_names = np.insert(self._sorted_names, places, names[order])
        self.slots = np.insert(self.slots, places, slots[order])
        self.around[slots] = self.find((keys[:, None] + OFFSETS).reshape(-1, 2)).reshape(-1, 9)
        self._tell_neighbours(slots, slots[:, None])
        return slots

    def remove(self, which: NDArray[np.bool_]) -> None:
        """Frees the slots marked among `self.slots`. They must be empty in both textures."""
        slots = self.slots[which]
        self.slots, self._sorted_names = self.slots[~which], self._sorted_names[~which]
        self._tell_neighbours(slots, VOID)
        self._free = np.concatenate([slots, self._free])

    def _tell_neighbours(self, slots: Ints, value: Ints | int) -> None:
        self.around[self.around[slots], np.arange(8, -1, -1)] = value
        self.around[VOID] = VOID
