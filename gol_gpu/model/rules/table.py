"""Rules of range 1, as a table of the 3 x 3 block."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray

from gol_gpu.model.packed import Flags

# A block's index has one bit per cell, in reading order from the highest.
NW, N, NE, W, CENTRE, E, SW, S, SE = BLOCK_BITS = tuple(256 >> place for place in range(9))
BLOCKS = np.arange(512)
MOORE = 511 - CENTRE
VON_NEUMANN = N | W | E | S
HEXAGONAL = MOORE - NE - SW

Counts = tuple[frozenset[int], frozenset[int]]  # of neighbours, for birth and for survival


def rearranged(order: tuple[int, ...]) -> NDArray[np.int64]:
    """For each block, the block whose cells, in reading order, are its cells `order`."""
    return np.sum([(BLOCKS & source > 0) * bit for source, bit in zip(order, BLOCK_BITS, strict=True)], axis=0)  # type: ignore[no-any-return]


TURNED = rearranged((SW, W, NW, S, CENTRE, N, SE, E, NE))
MIRRORED = rearranged((NE, N, NW, E, CENTRE, W, SE, S, SW))


@dataclass(frozen=True)
class Table:
    """Any rule of range 1."""

    entries: bytes  # for each block, whether its centre lives
    steps_true_cells: bool = False  # under B0, cells are held as they are, and not XOR the background
    radius = 1

    @classmethod
    def of(cls, lives: Flags) -> "Table":
        return cls(lives.astype(bool).tobytes())

    @classmethod
    def counting(cls, counts: Counts, neighbourhood: int = MOORE) -> "Table":
        lives = np.array([[count in some for count in range(9)] for some in counts])
        return cls.of(lives[BLOCKS // CENTRE & 1, np.bitwise_count(BLOCKS & neighbourhood)])

    @property
    def lives(self) -> Flags:
        return np.frombuffer(self.entries, bool)

    @lru_cache(maxsize=256)  # noqa: B019 (tables are small, and the reference asks in every generation)
    def counts_in(self, neighbourhood: int) -> Counts | None:
        """None unless the number of live cells in this neighbourhood is all that matters."""
        living = BLOCKS[self.lives]
        born, stays = (np.bitwise_count(living[living & CENTRE == own] & neighbourhood) for own in (0, CENTRE))
        counts = frozenset(born.tolist()), frozenset(stays.tolist())
        return counts if Table.counting(counts, neighbourhood) == self else None

    def looks_only_at(self, neighbourhood: int) -> bool:
        return np.array_equal(self.lives, self.lives[BLOCKS & (neighbourhood | CENTRE)])

    @cached_property
    def is_isotropic(self) -> bool:
        return all(np.array_equal(self.lives, self.lives[moved]) for moved in (TURNED, MIRRORED))

    @cached_property
    def is_hexagonal(self) -> bool:
        """Whether NW and SE matter, and NE and SW do not."""
        return self.looks_only_at(HEXAGONAL) and not any(self.looks_only_at(HEXAGONAL - cell) for cell in (NW, SE))

    @property
    def births_from_nothing(self) -> bool:
        return bool(self.entries[0])

    @property
    def alternates(self) -> bool:
        """Whether the cells are held XOR a background that is alive in every other generation."""
        return self.births_from_nothing and not (self.steps_true_cells or self.entries[-1])

    def as_stored(self, generation: int) -> "Table":
        """The transition from this generation to the next, for the cells as they are held."""
        if not self.births_from_nothing:
            return self
        if self.steps_true_cells:
            return Table(self.entries)
        if not self.alternates:
            return Table.of(~self.lives[::-1])
        return Table.of(self.lives[::-1] if generation % 2 else ~self.lives)
