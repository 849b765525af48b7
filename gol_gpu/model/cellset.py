"""An immutable set of live cells, compact whether it is a huge soup or two far-apart gliders."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from gol_gpu.model.memory import require_host_memory
from gol_gpu.model.packed import WORD, Cells, Ints, Words, distinct_points, grid_points, pack, span_mask, unpack
from gol_gpu.model.rect import Rect
from gol_gpu.model.topology import Topology

BLOCK = WORD
BYTES_PER_BLOCK = BLOCK * 4 + 16
_UNPACKED_BLOCKS = 1024  # unpacked at a time: 1 MiB


class CellSet:
    """The non-empty 32 x 32 blocks of the plane, in reading order.

    `keys` is (N, 2): a block's top-left cell is 32 * key. `blocks` is (N, 32): its packed rows.
    """

    def __init__(self, keys: Ints, blocks: Words) -> None:
        occupied = blocks.any(axis=1)
        self.keys, self.blocks = (keys, blocks) if occupied.all() else (keys[occupied], blocks[occupied])

    @classmethod
    def empty(cls) -> "CellSet":
        return cls(np.zeros((0, 2), np.int64), np.zeros((0, BLOCK), np.uint32))

    @classmethod
    def union(cls, parts: Iterable["CellSet"]) -> "CellSet":
        sets = [part for part in parts if len(part.keys)]
        if len(sets) < 2:
            return sets[0] if sets else cls.empty()
        keys, places = distinct_points(np.concatenate([part.keys for part in sets]))
        blocks = np.zeros((len(keys), BLOCK), np.uint32)
        start = 0
        for part in sets:
            blocks[places[start : start + len(part.keys)]] |= part.blocks
            start += len(part.keys)
        return cls(keys, blocks)

    @classmethod
    def from_rows(cls, rows: Words, x: int = 0, y: int = 0) -> "CellSet":
        """From packed rows whose first cell is (x, y)."""
        if spare := -len(rows) % BLOCK:
            rows = np.pad(rows, [(0, spare), (0, 0)])
        down, across = len(rows) // BLOCK, rows.shape[1]
        blocks = rows.reshape(down, BLOCK, across).transpose(0, 2, 1).reshape(-1, BLOCK)
        return cls(grid_points(0, 0, across, down), blocks).moved(x, y)

    @classmethod
    def from_array(cls, cells: Cells, x: int = 0, y: int = 0) -> "CellSet":
        return cls.from_rows(pack(cells), x, y)

    @classmethod
    def from_words(cls, columns: Ints, rows: Ints, words: Words) -> "CellSet":
        """From words of 32 cells, in any order; word (column, row) starts at cell (32 * column, row)."""
        keys, places = distinct_points(np.column_stack([columns, rows // BLOCK]))
        require_host_memory(len(keys) * BYTES_PER_BLOCK, "The pattern")
        blocks = np.zeros((len(keys), BLOCK), np.uint32)
        np.bitwise_or.at(blocks.reshape(-1), places * BLOCK + rows % BLOCK, words)
        return cls(keys, blocks)

    @classmethod
    def from_points(cls, points: Ints) -> "CellSet":
        x, y = points[:, 0], points[:, 1]
        return cls.from_words(x // WORD, y, (1 << x % WORD).astype(np.uint32))

    @classmethod
    def from_runs(cls, x: Ints, y: Ints, lengths: Ints) -> "CellSet":
        """From horizontal runs of live cells."""
        first = x // WORD
        counts = (x + lengths - 1) // WORD - first + 1
        run = np.repeat(np.arange(len(x)), counts)
        columns = first[run] + np.arange(len(run)) - (np.cumsum(counts) - counts)[run]
        start, rows = x[run] - columns * WORD, y[run]
        words = span_mask(start, start + lengths[run])
        if not len(run):
            return cls.empty()
        # Neighbouring runs mostly share a word: joining them first leaves far less to sort.
        changes = np.flatnonzero((columns[1:] != columns[:-1]) | (rows[1:] != rows[:-1])) + 1
        heads = np.concatenate([[0], changes])
        return cls.from_words(columns[heads], rows[heads], np.bitwise_or.reduceat(words, heads))

    @classmethod
    def from_squares(cls, keys: Ints, squares: Words) -> "CellSet":
        """The inverse of `squares`."""
        n = squares.shape[2]
        blocks = squares.reshape(-1, n, BLOCK, n).transpose(0, 1, 3, 2).reshape(-1, BLOCK)
        return cls._sorted((keys[:, None] * n + grid_points(0, 0, n, n)).reshape(-1, 2), blocks)

    @classmethod
    def _sorted(cls, keys: Ints, blocks: Words) -> "CellSet":
        order = np.lexsort((keys[:, 0], keys[:, 1]))
        return cls(keys[order], blocks[order])

    @cached_property
    def population(self) -> int:
        return int(np.bitwise_count(self.blocks).sum(dtype=np.int64))

    @cached_property
    def bounds(self) -> Rect | None:
        if not len(self.keys):
            return None
        (left, top), (right, bottom) = self.keys.min(axis=0).tolist(), self.keys.max(axis=0).tolist()

        def columns(key: int) -> Ints:
            used = np.bitwise_or.reduce(self.blocks[self.keys[:, 0] == key].reshape(-1), keepdims=True)
            return np.flatnonzero(unpack(used)) + key * BLOCK

        def rows(key: int) -> Ints:
            return np.flatnonzero(self.blocks[self.keys[:, 1] == key].any(axis=0)) + key * BLOCK

        return Rect.between(columns(left)[0], rows(top)[0], columns(right)[-1] + 1, rows(bottom)[-1] + 1)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, CellSet)
            and np.array_equal(self.keys, other.keys)
            and np.array_equal(self.blocks, other.blocks)
        )

    def __hash__(self) -> int:
        return hash((self.population, self.bounds))

    def points(self) -> Iterator[Ints]:
        """The live cells as (N, 2) arrays of (x, y), in reading order, a bounded amount at a time."""
        key_rows = self.keys[:, 1]
        start = 0
        while start < len(key_rows):
            last_row = key_rows[min(start + _UNPACKED_BLOCKS, len(key_rows)) - 1]
            stop = int(np.searchsorted(key_rows, last_row, side="right"))
            keys, blocks = self.keys[start:stop], self.blocks[start:stop]
            block, row = np.nonzero(blocks)
            y = keys[block, 1] * BLOCK + row
            order = np.argsort(y, kind="stable")
            for first in range(0, len(order), _UNPACKED_BLOCKS * BLOCK):
                some = order[first : first + _UNPACKED_BLOCKS * BLOCK]
                word, bit = np.divmod(np.flatnonzero(unpack(blocks[block[some], row[some]])), WORD)
                yield np.column_stack([keys[block[some], 0][word] * WORD + bit, y[some][word]])
            start = stop

    def squares(self, side: int) -> tuple[Ints, Words]:
        """Regrouped into larger aligned squares: their keys, and (N, side, side / 32) packed rows."""
        n = side // BLOCK
        keys, places = distinct_points(self.keys // n)
        require_host_memory(len(keys) * side * side // 4, "The pattern")
        squares = np.zeros((len(keys), n, BLOCK, n), np.uint32)
        squares[places, self.keys[:, 1] % n, :, self.keys[:, 0] % n] = self.blocks
        return keys, squares.reshape(-1, side, n)

    def to_array(self, area: Rect) -> Cells:
        grid = area.in_units(BLOCK, BLOCK)
        require_host_memory(area.area + grid.area * BLOCK * 4, f"An array of {area.width}x{area.height} cells")
        inside = self.within(area)
        words = np.zeros((grid.height, BLOCK, grid.width), np.uint32)
        words[inside.keys[:, 1] - grid.y, :, inside.keys[:, 0] - grid.x] = inside.blocks
        rows = words.reshape(grid.height * BLOCK, grid.width)[area.y % BLOCK :][: area.height]
        if skip := area.x % WORD:
            ahead = rows[:, 1:] << (WORD - skip)
            rows >>= skip
            rows[:, :-1] |= ahead
        return np.unpackbits(rows.view(np.uint8), axis=1, count=area.width, bitorder="little")

    def within(self, area: Rect) -> "CellSet":
        if self.bounds is None or area.covers(self.bounds):
            return self
        left, top, right, bottom = area.in_units(BLOCK, BLOCK).edges
        near = ((self.keys >= (left, top)) & (self.keys < (right, bottom))).all(axis=1)
        keys, blocks = self.keys[near], self.blocks[near]
        x, y = keys[:, :1] * BLOCK, keys[:, 1:] * BLOCK
        blocks &= span_mask(area.x - x, area.right - x)
        blocks *= unpack(span_mask(area.y - y, area.bottom - y))
        return CellSet(keys, blocks)

    def moved(self, dx: int, dy: int) -> "CellSet":
        if not (dx or dy):
            return self
        keys, blocks = self.keys + np.array([dx // BLOCK, dy // BLOCK]), self.blocks
        cells = CellSet(keys, blocks)
        if shift := dx % BLOCK:
            spilled = CellSet(keys + np.array([1, 0]), blocks >> np.uint32(BLOCK - shift))
            cells = CellSet.union([CellSet(keys, blocks << np.uint32(shift)), spilled])
        if shift := dy % BLOCK:
            both = np.pad(cells.blocks, [(0, 0), (shift, BLOCK - shift)])
            spilled = CellSet(cells.keys + np.array([0, 1]), both[:, BLOCK:])
            cells = CellSet.union([CellSet(cells.keys, both[:, :BLOCK]), spilled])
        return cells

    def placed(self, x: int, y: int) -> "CellSet":
        """Moved so that the bounding box starts at (x, y)."""
        return self.moved(x - self.bounds.x, y - self.bounds.y) if self.bounds else self

    def transposed(self) -> "CellSet":
        blocks = np.empty_like(self.blocks)
        for start in range(0, len(blocks), _UNPACKED_BLOCKS):
            some = slice(start, start + _UNPACKED_BLOCKS)
            blocks[some] = pack(unpack(self.blocks[some, :, None]).transpose(0, 2, 1))[:, :, 0]
        return CellSet._sorted(self.keys[:, ::-1], blocks)

    def upside_down(self) -> "CellSet":
        """Each y becomes -1 - y."""
        return CellSet._sorted(self.keys ^ np.array([0, -1]), self.blocks[:, ::-1])

    def folded(self, topology: Topology) -> "CellSet":
        """With the cells beyond the board's edges wrapped onto it, or dropped where the edges are dead."""
        if self.bounds is None or topology.rect.covers(self.bounds) or not topology.wraps:
            return self.within(topology.rect)
        return CellSet.union(
            CellSet.from_points(np.column_stack(topology.fold(points[:, 0], points[:, 1]))) for points in self.points()
        )
