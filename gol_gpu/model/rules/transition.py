"""A transition is the part of a rule that decides what a cell becomes. Each family has a class."""

import numpy as np

from gol_gpu.model.rules.automaton import Automaton
from gol_gpu.model.rules.ranged import Ranged
from gol_gpu.model.rules.table import BLOCK_BITS, BLOCKS, CENTRE, Table

Transition = Table | Ranged | Automaton


def table_of(transition: Transition) -> Table:
    """For a rule of range 1 that is no automaton, however it was spelled."""
    if isinstance(transition, Table):
        return transition
    assert isinstance(transition, Ranged)
    totals = (BLOCKS[:, None] & BLOCK_BITS > 0) @ transition.weights.ravel().astype(np.int64)
    spans = [transition.surviving_totals if block & CENTRE else transition.births for block in BLOCKS]
    lives = [any(total in span for span in some) for total, some in zip(totals.tolist(), spans, strict=True)]
    return Table.of(np.array(lives))


def needs_sums(transition: Transition) -> bool:
    """Whether the GPU runs it from running sums, on a board that spans all its cells."""
    return isinstance(transition, Ranged) and not transition.is_compact
