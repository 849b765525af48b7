"""The reference answers to Golly, and to a ten-line engine on sets."""

import numpy as np
import pytest
from helpers import GRIDS, golly_cells, points, rule_text, rules, set_step, shape_of
from hypothesis import given
from hypothesis import strategies as st

from gol_gpu import Life


@given(
    st.sets(st.integers(1, 8)), st.sets(st.integers(0, 8)), st.integers(0, 99), st.sampled_from(["infinite", "plane"])
)
def test_against_sets(births, survivals, seed, topology):
    with Life(width=9, height=7, topology=topology, rule=rule_text(births, survivals), engine="numpy") as life:
        life.randomize(0.5, seed)
        cells = points(life)
        for _ in range(5):
            cells = set_step(cells, births, survivals)
            cells = {(x, y) for x, y in cells if topology == "infinite" or (0 <= x < 9 and 0 <= y < 7)}
        life.step(5)
        assert points(life) == cells


@pytest.mark.parametrize("grid", ["", *GRIDS])
def test_every_topology_against_golly(tmp_path, engine, grid):
    with Life(rule="B3/S23" + grid, **engine) as life:
        life.randomize(0.4, seed=2)
        expected = golly_cells(life.to_pattern(), 61, tmp_path)
        life.step(61)
        assert len(expected)
        assert np.array_equal(shape_of(life), expected)


@given(rules, st.sampled_from(GRIDS), st.integers(0, 99))
def test_random_rules_against_golly(tmp_path, rule, grid, seed):
    with Life(rule=rule + grid, engine="numpy") as life:
        life.randomize(0.4, seed)
        expected = golly_cells(life.to_pattern(), 7, tmp_path)
        life.step(7)
        assert np.array_equal(shape_of(life), expected)
