"""A board that is empty or full at the limit has settled, if it stays so."""

import numpy as np
import pytest

from gol_gpu import Life


def test_diehard_is_empty_from_its_last_generation():
    for limit, expected in (129, (None, None, "unsettled")), (130, (1, 130, "empty")):
        with Life.from_pattern("diehard", engine="numpy") as life:
            life.step(125)
            assert (life.run_until_stable(limit - 125), life.generation) == (expected, limit)


@pytest.mark.parametrize(
    ("state", "rule", "topology", "limit", "outcome"),
    [
        (1, "B3/S23", "torus", 1, "empty"),
        (1, "B3/S23", "torus", 0, "unsettled"),
        (1, "B3/S8", "torus", 0, "full"),
        (1, "B3/S58", "plane", 0, "unsettled"),  # the corners die
        (1, "B3/S358", "plane", 0, "full"),
        (0, "B03/S23", "torus", 0, "unsettled"),  # the background flips
        (0, "B03/S238", "torus", 0, "unsettled"),
        (0, "B03/S238", "torus", 1, "full"),
    ],
)
def test_only_a_board_that_stays_so(state, rule, topology, limit, outcome):
    cells, options = np.full((6, 6), state, np.uint8), {"rule": rule, "topology": topology}
    with Life.from_array(cells, engine="numpy", **options) as life:
        assert (life.run_until_stable(limit).outcome, life.generation) == (outcome, limit)


def test_a_full_board_that_will_expire_has_not_settled():
    for expire, outcome in (None, "full"), (5, "unsettled"):
        with Life.from_array(np.ones((6, 6), np.uint8), rule="B3/S8", expire=expire) as life:
            assert life.run_until_stable(0).outcome == outcome
