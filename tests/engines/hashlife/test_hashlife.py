"""HashLife against the reference, Golly and known facts."""

import itertools
import warnings

import numpy as np
import pytest
from helpers import GLIDER, assert_same, board_of, golly_cells, moved, points, rules, shape_of
from hypothesis import given, settings
from hypothesis import strategies as st
from sequences import actions, assert_same_after_each

from gol_gpu import GolWarning, InputError, Life, OutOfMemoryError, Pattern
from gol_gpu.api.life import simulation_of
from gol_gpu.engines.hashlife import store, universe

RULES = [
    "B3/S23",
    "B36/S23",
    "B2/S013V",
    "B2/S34H",
    "B2-a/S12",
    "B3/S2-i34q",
    "MAP" + "ARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"[:40] + "E" * 46,
    "B03/S23",
    "B0123478/S01234678",
    "B02-a/S12",
    "/2/3",
    "345/2/4",
    "23/3/200",
    "12-a/34/7",
]


def twins(**options):
    limit = options.pop("memory_limit", None)
    return Life(engine="hashlife", memory_limit=limit, **options), Life(engine="numpy", **options)


@pytest.mark.parametrize("rule", RULES)
def test_every_family_of_rules_steps_and_counts_as_the_reference(rule):
    boards = twins(rule=rule, width=50, height=37, topology="infinite")
    for life in boards:
        life.randomize(0.4, seed=3)
    for generations in (1, 2, 7, 16, 1, 37):
        recorded = [life.record(generations, every=1000) for life in boards]
        assert_same(*boards)
        assert [recorded[0].births[-1], recorded[0].deaths[-1]] == [recorded[1].births[-1], recorded[1].deaths[-1]]


@given(rules, st.integers(0, 99), st.integers(1, 40))
def test_any_totalistic_rule_steps_as_the_reference(rule, seed, generations):
    boards = twins(rule=rule, width=20, height=20, topology="infinite")
    for life in boards:
        life.randomize(0.4, seed)
        life.step(generations)
    assert_same(*boards)


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr(universe, "_VISITS", 7)
    monkeypatch.setattr(universe, "_VISITS_BY_PROGRAM", 7)
    monkeypatch.setattr(store, "_SLICE", 500)


@settings(max_examples=25)
@given(st.sampled_from(["B3/S23", "B3/S23", "B03/S23", "23/3/5"]), st.lists(actions, min_size=8, max_size=20))
def test_edits_interruptions_and_collections_change_no_cell(small_slices, rule, sequence):
    boards = twins(rule=rule, width=40, height=40, topology="infinite", memory_limit=400_000)
    assert_same_after_each(sequence, boards)


def test_the_tree_is_read_and_edited_in_the_middle_of_collections(small_slices):
    life, reference = twins(width=100, height=100, topology="infinite", memory_limit=150_000)
    for board in (life, reference):
        board.randomize(0.4, seed=2)
    simulation, tree = simulation_of(life), board_of(life).universe
    edits = 0
    while edits < 6:
        reference.step(simulation.advance(16, 0))
        if tree._store._upkeep and tree.collections:
            assert_same(life, reference)
            for board in (life, reference):
                board.stamp("glider", -20 * edits, 0)
            edits += 1
            while tree._store._upkeep:
                reference.step(simulation.advance(16, 0))
    assert_same(life, reference)


@pytest.mark.parametrize(("name", "generations"), [("acorn", 6000), ("r-pentomino", 10_001)])
def test_long_runs_in_little_memory_agree_with_golly(name, generations, tmp_path):
    with Life.from_pattern(name, engine="hashlife", memory_limit=120_000) as life:
        life.step(generations)
        assert board_of(life).universe.collections
        assert np.array_equal(shape_of(life), golly_cells(Pattern.load(name), generations, tmp_path))


def test_a_gun_has_fired_a_glider_for_each_period():
    periods = 10**40
    with Life.from_pattern("gosper-glider-gun", engine="hashlife") as life:
        life.step(30 * periods)
        assert (life.generation, life.population) == (30 * periods, 36 + 5 * periods)
        assert abs(life.bbox[3] - 30 * periods // 4) < 20


def test_a_glider_is_read_edited_and_saved_however_far_it_flies(tmp_path):
    far = 10**400
    with Life.from_pattern("glider", engine="hashlife") as life:
        life.step(4 * far)
        assert (life.bbox, life[far + 1, far], life[far, far]) == ((far, far, 3, 3), 1, 0)
        assert np.array_equal(life.to_array(), Pattern.load("glider").to_array())
        life[far - 9, far] = 1
        assert points(life) == moved(GLIDER, far, far) | {(far - 9, far)}
        for name in ("far.rle", "far.mc", "far.gol"):
            with warnings.catch_warnings(action="ignore", category=GolWarning):
                life.save(tmp_path / name)
            assert (Pattern.load(tmp_path / name), Pattern.load(tmp_path / name).generation) == (
                life.to_pattern(),
                4 * far,
            )
        with pytest.raises(InputError, match="hashlife engine"):
            Life.load(tmp_path / "far.mc", engine="gpu")


def test_a_pattern_that_cannot_fit_stops_whole_and_names_the_option():
    life, reference = twins(rule="B2/S", width=20, height=20, topology="infinite", memory_limit=100_000)
    for board in (life, reference):
        board.randomize(0.3, seed=1)
    with pytest.raises(OutOfMemoryError, match=r"Stopped at generation.*--memory-limit"):
        life.step(10**6)
    reference.step(life.generation)
    assert_same(life, reference)


def test_thrashing_is_told_once(monkeypatch):
    monkeypatch.setattr(universe, "_THRASHING_SECONDS", 0)
    monkeypatch.setattr(universe, "_THRASHING_SHARE", 0)
    with Life(width=200, height=200, topology="infinite", engine="hashlife", memory_limit=100_000) as life:
        life.randomize(0.4, seed=1)
        with pytest.warns(GolWarning, match="short of memory.*--memory-limit") as heard:
            life.record(600, every=200)
    assert len(heard) == 1


def test_a_second_interrupt_in_any_slice_of_upkeep_spoils_nothing(small_slices, monkeypatch):
    life, reference = twins(width=100, height=100, topology="infinite", memory_limit=150_000)
    for board in (life, reference):
        board.randomize(0.4, seed=2)
    calls, zeroing = itertools.count(), store._zeroing

    def interrupted(array):
        yield from zeroing(array)
        if next(calls) in (0, 2, 5):
            raise KeyboardInterrupt

    monkeypatch.setattr(store, "_zeroing", interrupted)
    interrupts = 0
    while interrupts < 3 or life.generation < 300:
        try:
            simulation_of(life).advance(4, 0)
        except KeyboardInterrupt:
            interrupts += 1
    reference.step(life.generation)
    assert_same(life, reference)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"width": 8, "height": 8}, "only the infinite plane, not a 8x8 torus"),
        ({"rule": "B3/S23:T8,0"}, "only the infinite plane, not a tube"),
        ({"rule": "Bosco's rule"}, "only rules of range 1"),
        ({"width": 8, "height": 8, "food": 0.5}, "only the infinite plane"),
    ],
)
def test_what_it_cannot_run_is_refused_by_name_and_auto_gives_it_to_another(options, cause):
    with pytest.raises(InputError, match=f"hashlife engine runs {cause}"):
        Life(engine="hashlife", **options)
    with Life(engine="auto", **options) as life:
        assert life.engine in ("cpu", "gpu")


@pytest.mark.parametrize("limit", [1 << 20, 2 << 20])
def test_a_far_pattern_needs_no_more_memory_than_a_near_one(limit):
    soup, far = np.random.default_rng(1).random((512, 512)) < 0.4, 2**2000
    with Life(engine="hashlife", memory_limit=limit) as life, Life(engine="cpu") as near:
        life.stamp(soup, far, -far)
        near.stamp(soup)
        for board in (life, near):
            board.step(5000)
        assert board_of(life).universe._offset
        assert life.record(2).births.tolist() == near.record(2).births.tolist()
        assert life.to_pattern().translated(-far, far) == near.to_pattern()
