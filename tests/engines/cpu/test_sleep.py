"""Settled parts of a board cost the cpu engine nothing, however it is stepped."""

import numpy as np
import pytest
from helpers import GLIDER, assert_same, board_of, moved, points, twins

from gol_gpu import Life

GRIDS = "", ":T4000,1000", ":P4000,1000"


def awake(life):
    """How many tiles or blocks the next pass would step."""
    board = board_of(life)
    return (board._grid.scheduler if life.topology != "infinite" else board._scheduler)._awake()


def strew(life, names):
    for place, name in enumerate(names):
        life.stamp(name, 50 + 470 * (place % 8), 40 + 95 * (place // 8))


@pytest.mark.parametrize("grid", GRIDS)
def test_ash_runs_for_ever_at_once(grid):
    with twins("cpu", rule="B3/S23" + grid) as (life, reference):
        for board in (life, reference):
            strew(board, ["pulsar", "blinker", "block", "mold"] * 5)
        life.step(12 * 10**17 + 5)
        reference.step(5)
        assert points(life) == points(reference)


@pytest.mark.parametrize("grid", GRIDS)
@pytest.mark.parametrize("step", [1, 2, 5, 24])
def test_only_what_is_near_a_glider_stays_awake_in_short_steps(grid, step):
    with Life(rule="B3/S23" + grid, engine="cpu") as life:
        strew(life, ["blinker", "block", "beacon"] * 24)
        ash = points(life)
        life.stamp("glider", 200, 200)
        for _ in range(120 // step):
            life.step(step)
        assert 0 < awake(life) <= 9
        assert points(life) == ash | moved(GLIDER, 230, 230)


@pytest.mark.parametrize("grid", ["", ":T1100,300"])
def test_a_glider_wakes_the_ash_that_it_hits(grid):
    with twins("cpu", rule="B3/S23" + grid) as boards:
        for life in boards:
            for place in range(4):
                life.stamp("blinker", 478 + 3 * place, 100 + 9 * place)
            life.step(48)
            life.stamp("glider", 440, 62)
            for generations in (*[1] * 30, 100, *[1] * 30, 96):
                life.step(generations)
        assert_same(*boards)


def test_the_tiles_behind_a_glider_are_reused():
    with Life.from_pattern("glider", engine="cpu", memory_limit=1 << 19) as life:
        life.step(4 * 10**5)
        assert points(life) == moved(GLIDER, 10**5, 10**5)


def test_a_bounded_board_takes_little_over_two_bits_for_each_cell_and_plane():
    with Life(rule="23/3/4:T4096,1000", engine="cpu", memory_limit=int(2 * 4096 * 1000 * 2.5 / 8)) as life:
        life.stamp(np.ones((2, 2)))
        life.step(30)
        assert life.population == 4
