"""The cpu engine against the reference, cell for cell: every family of rules, grid, processor and team of threads."""

import numpy as np
import pytest
from families import FAMILIES, random_rule
from helpers import GRIDS, SHAPES, assert_same, board_of, grid_of, run_both, twins
from hypothesis import given, settings
from hypothesis import strategies as st
from sequences import actions, assert_same_after_each

from gol_gpu import Life, Rule
from gol_gpu.api.life import simulation_of
from gol_gpu.engines.cpu import plane

STEPS = 1, 1, 12, 29, 2
NAMED = (
    "Life",
    "B013/S2",
    "B0123478/S01234678",
    "B3/S2-i34q",
    "B2/S34H",
    "345/2/4",
    "23/3/200",
    "LifeHistory",
    "WireWorld",
)


def run_from_states(rule, steps, width=530, height=110):
    """From a soup of all the rule's states, which spans more than one block each way."""
    states = Rule.parse(rule).states
    chances = np.array([3, 2, *[1 / states] * (states - 2)])
    cells = np.random.default_rng(1).choice(states, (height, width), p=chances / chances.sum())
    if ":" not in rule:
        cells = cells[:60, :100]
    with twins("cpu", rule=rule) as boards:
        for life in boards:
            life.stamp(cells)
        for generations in steps:
            records = [life.record(generations, every=1000) for life in boards]
            assert_same(*boards)
            assert [(record.births[-1], record.deaths[-1]) for record in records] == [
                (records[1].births[-1], records[1].deaths[-1])
            ] * 2


@pytest.mark.parametrize("grid", ["", ":T530,110", ":P530,110"])
@pytest.mark.parametrize("rule", NAMED)
def test_each_kind_of_rule_on_each_processor(processor, rule, grid):
    run_from_states(rule + grid, STEPS)


@pytest.mark.parametrize("grid", ["", ":K530*,110"])
@pytest.mark.parametrize("family", [name for name in FAMILIES if name != "Larger than Life"])
def test_a_random_rule_of_each_family(family, grid):
    run_from_states(random_rule(family, 1) + grid, (1, 14))


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H", "B013/S2"])
@pytest.mark.parametrize("grid", GRIDS)
def test_every_grid(rule, grid):
    run_both("cpu", STEPS, rule=rule + grid)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_grid_in_several_blocks(processor, shape):
    run_both("cpu", (25, 1), rule="B3/S23" + grid_of(shape, 487, 99))


@settings(max_examples=60)
@given(st.sampled_from(SHAPES), st.integers(1, 34), st.integers(1, 14), st.sampled_from(["B36/S125", "B2/S34H"]))
def test_a_board_thinner_than_its_margin(shape, width, height, rule):
    run_both("cpu", (1, 13), rule=rule + grid_of(shape, width, height))


@pytest.mark.parametrize("rule", ["B3/S23", "B3/S23:T2000,500", "345/2/4:P1500,500"])
def test_threads_share_the_work(threads, rule):
    size = {} if ":" in rule else {"width": 700, "height": 500, "topology": "infinite"}
    with twins("cpu", rule=rule, **size) as boards:
        for life in boards:
            life.randomize(0.4, seed=1)
            life.step(2 if size else 26)
        assert_same(*boards)
        assert f"{threads} thread" in boards[0].device


@pytest.mark.parametrize("grid", ["", ":T3000,1500"])
def test_threads_agree_with_one_on_a_long_run(threads, grid):
    with Life(rule="B3/S23" + grid, engine="cpu") as many, Life(rule="B3/S23" + grid, engine="cpu", threads=1) as one:
        for life in (many, one):
            life.stamp(np.random.default_rng(1).random((900, 900)) < 0.3)
            life.step(1501)
        assert_same(many, one)


@settings(max_examples=30)
@given(st.sampled_from(["B3/S23", "B3/S23", "B03/S23", "23/3/5"]), st.lists(actions, min_size=8, max_size=16))
def test_edits_interruptions_and_new_pools_change_no_cell(monkeypatch, rule, sequence):
    monkeypatch.setattr(plane, "_FIRST_CAPACITY", 2)
    monkeypatch.setattr(plane, "_ROOMY_CAPACITY", 2)
    with twins("cpu", rule=rule, width=40, height=40, topology="infinite") as boards:
        assert_same_after_each(sequence, boards)


@pytest.mark.parametrize("rule", ["B3/S23", "B013/S2", "B3/S23:T2000,500", "B013/S2:P2000,500"])
def test_a_pass_that_is_cut_short_is_finished_or_dropped(rule):
    with Life(rule=rule, engine="cpu", threads=1) as life, Life(rule=rule, engine="cpu") as unbroken:
        for each in (life, unbroken):
            each.stamp(np.random.default_rng(1).random((450, 700)) < 0.3)
        simulation = simulation_of(life)
        for generations in (100, 1):
            assert simulation.advance(generations, seconds=0) == 0
        assert_same(life, unbroken)
        while life.generation < 24:
            simulation.advance(24 - life.generation, seconds=0)
        assert simulation.advance(100, seconds=0) == 0
        unbroken.step(24)
        for each in (life, unbroken):
            each.stamp("r-pentomino", 690, 440)
            each.step(13)
        assert_same(life, unbroken)


@pytest.mark.parametrize("rule", ["B3/S23", "B2/S34H"])
@pytest.mark.parametrize("grid", [":T530,110", ":P70,45", ":K64*,40"])
@pytest.mark.parametrize(
    "layers",
    [{"food": 0.2, "food_seed": 1}, {"expire": 5}, {"expire": 130, "food": 0.3, "food_seed": 2}, {"inactive_after": 3}],
    ids=str,
)
def test_food_and_ages(rule, grid, layers):
    with twins("cpu", rule=rule + grid, **layers) as boards:
        for life in boards:
            life.randomize(0.4, seed=1)
        for generations in (1, 13, 140 if "P" in grid else 2):
            for life in boards:
                life[3:30, 5:9] = 0
                life.step(generations)
            for name in ("", *board_of(boards[0]).layers):
                own, expected = (board_of(life).layers.get(name, board_of(life)) for life in boards)
                assert own.read(own.area) == expected.read(own.area), name


def test_a_table_that_fills_the_void_starts_on_an_empty_board():
    def lonely(block):
        return (block[1, 1] + (block.sum() < 2)) % 3

    with twins("cpu", rule=Rule.from_function(lonely, 3, "von neumann"), width=600, height=200) as boards:
        for life in boards:
            life[5, 5] = 2
            life.step(30)
        assert_same(*boards)
