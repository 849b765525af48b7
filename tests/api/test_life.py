import signal

import numpy as np
import pytest
from helpers import GLIDER, board_of, moved, picture, points

from gol_gpu import GolError, InputError, Life, OutOfMemoryError, Pattern, Rule


def test_arrays_go_in_and_come_out(engine):
    cells = np.random.default_rng(1).integers(0, 2, (301, 517), np.uint8)
    for form in (cells, cells.astype(bool), cells.astype(float), np.asfortranarray(cells), cells.tolist()):
        with Life.from_array(form, **engine) as life:
            assert (life.width, life.height, life.topology, life.population) == (517, 301, "torus", cells.sum())
            assert life.to_array().dtype == np.uint8
            assert np.array_equal(life.to_array(), cells)
            assert np.array_equal(life.to_array(31, 127, 200, 3), cells[127:130, 31:231])


@pytest.mark.parametrize("size", [{}, {"width": 50, "height": 40}, {"rule": "B3/S23:T50,0"}])
def test_cells_are_set_and_read(engine, size):
    with Life(**size, **engine) as life:
        assert (life.is_empty, life.is_full, life.bbox) == (True, False, None)
        life[49, 39] = life[3, 4] = life[5, 4] = np.True_
        life[5, 4] = life[6, 6] = 0
        assert (life[49, 39], life[5, 4], life.population, life.bbox) == (1, 0, 2, (3, 4, 47, 36))
        life.step(3)
        life.clear()
        assert (life.generation, life.population) == (0, 0)


def test_randomize_replaces_the_cells_and_reports_its_seed(engine):
    with Life(width=33, height=5, **engine) as life:
        seed = life.randomize(0.3)
        first = life.to_pattern()
        life.randomize(1)
        assert life.is_full
        life.step()
        life.randomize(0.3, seed)
        assert (life.to_pattern(), life.generation) == (first, 0)


@pytest.mark.parametrize(
    ("grid", "expected"),
    [
        ("T5,4", "...O.\nOO...\n.....\n....O"),
        ("P5,4", ".....\n.....\n.....\n....O"),
        ("K5*,4", ".O...\n...OO\n.....\n....O"),
    ],
)
def test_stamps_wrap_as_the_topology_does(engine, grid, expected):
    with Life(rule=f"B3/S23:{grid}", **engine) as life:
        life.stamp(picture(".O.. O... ..OO"), 3, 3)
        assert np.array_equal(life.to_array(), picture(expected))


def test_a_stamp_adds_cells_at_its_boxs_corner_wherever_the_pattern_lay():
    with Life() as life:
        life[10, 20] = 1
        life.stamp(Pattern.parse("#CXRLE Pos=-70,33\nx = 3, y = 3\nbo$2bo$3o!"), x=10, y=20)
        assert points(life) == moved(GLIDER, 10, 20) | {(10, 20)}
        assert np.array_equal(life.to_array(), picture("OO. ..O OOO"))


@pytest.mark.parametrize(
    ("options", "described"),
    [
        ({}, "infinite plane, B3/S23"),
        ({"width": 5, "height": 4}, "5x4 torus"),
        ({"rule": "23/36:P9,8"}, "9x8 bounded plane, B36/S23"),
        ({"rule": Rule.parse("B3/S23:P9,8"), "topology": "klein"}, "9x8 Klein bottle"),
        ({"rule": "B3/S23:P9,8", "width": 5, "height": 4}, "5x4 bounded plane"),
        ({"rule": "B3/S23:P9,8", "topology": "infinite"}, "infinite plane"),
        ({"rule": "B3/S23:T0,8"}, "tube T0,8"),
    ],
)
def test_an_option_wins_over_the_suffix_and_a_size_makes_a_torus(options, described):
    assert described in repr(Life(engine="numpy", **options))


@pytest.mark.parametrize(
    ("options", "corner", "rule"),
    [
        ({}, (1, 2), "B36/S23:T20,10"),
        ({"rule": "B3/S23"}, (1, 2), "B3/S23:T20,10"),
        ({"topology": "plane"}, (1, 2), "B36/S23:P20,10"),
        ({"width": 9, "height": 8}, (3, 3), "B36/S23:T9,8"),
        ({"topology": "infinite"}, (-9, -3), "B36/S23"),
    ],
)
def test_a_pattern_brings_its_rule_grid_place_and_generation(options, corner, rule):
    pattern = Pattern.parse("#CXRLE Pos=-9,-3 Gen=5000000000\nx = 3, y = 3, rule = B36/S23:T20,10\nbo$2bo$3o!")
    with Life.from_pattern(pattern, **options) as life:
        life.step(4)
        assert points(life) == moved(GLIDER, corner[0] + 1, corner[1] + 1)
        assert (str(life.to_pattern().rule), life.generation) == (rule, 5_000_000_004)


def board():
    return Life(width=8, height=6)


@pytest.mark.parametrize(
    ("misuse", "cause"),
    [
        (lambda: Life(width=0, height=5), "width must be at least 1"),
        (lambda: Life(width=5.5, height=5), "whole number"),
        (lambda: Life(width=5), "both"),
        (lambda: Life(topology="torus"), "needs a size"),
        (lambda: Life(topology="donut"), "no topology 'donut'"),
        (lambda: Life(engine="cuda"), "no engine"),
        (lambda: Life(kernel=None), "no kernel"),
        (lambda: Life(device=-1), "device"),
        (lambda: Life.from_array([1, 0]), "2 dimensions"),
        (lambda: Life.from_array([[1], [1, 0]]), "same length"),
        (lambda: Life.from_array([[0, 255]]), r"255 at \[0, 1\]"),
        (lambda: Life.from_array([[-1]]), "0 or 1"),
        (lambda: Life.from_array([[np.nan]]), "0 or 1"),
        (lambda: Life.from_array([["1"]]), "numbers"),
        (lambda: Life.from_array(np.zeros((0, 4))), "no cells"),
        (lambda: Life.from_pattern("pulsar", width=12, height=40), "13x13 .* 12x40"),
        (lambda: board().stamp("pulsar"), "13x13 .* 8x6"),
        (lambda: board().step(-1), "at least 0"),
        (lambda: board().step(1.0), "whole number"),
        (lambda: board().randomize(1.5), "from 0 to 1"),
        (lambda: board().randomize(float("nan")), "from 0 to 1"),
        (lambda: board().randomize(seed=-1), "seed"),
        (lambda: board()[8, 0], r"\(8, 0\) does not lie within the 8x6 torus"),
        (lambda: board()[3], r"life\[x, y\]"),
        (lambda: board().__setitem__((0, 0), 2), "at most 1"),
        (lambda: board().to_array(4, 0, 5, 1), "5x1 region"),
        (lambda: board().to_array(1, 1), "all four"),
        (lambda: Life(engine="cpu").stamp("glider", 10**18, 0), "beyond"),
        (lambda: Rule("B3/S23"), "Rule.parse"),
        (Pattern, "Pattern.load"),
    ],
)
def test_misuse_is_named(misuse, cause):
    with pytest.raises(InputError, match=cause):
        misuse()


def test_an_array_too_large_is_refused(engine):
    with Life.from_pattern(Pattern.parse("o1000000000$1000000000bo!"), **engine) as life:
        with pytest.raises(OutOfMemoryError, match="An array of 1,000,000,001x1,000,000,001"):
            life.to_array()
        assert life.population == 2


def test_a_closed_board_says_so(engine):
    with Life(**engine) as life:
        assert life.population == 0
    life.close()
    for use in (life.step, life.clear, life.to_array, lambda: life.population):
        with pytest.raises(GolError, match="closed"):
            use()


def test_ctrl_c_leaves_a_whole_generation(engine, monkeypatch):
    with Life.from_pattern("glider", width=32, height=32, **engine) as life:
        advance = board_of(life).advance

        def interrupted(generations, seconds, start):
            done = advance(min(generations, 8), 10)
            signal.raise_signal(signal.SIGINT)
            return done

        monkeypatch.setattr(board_of(life), "advance", interrupted)
        with pytest.raises(KeyboardInterrupt):
            life.step(10**9)
        assert (life.generation, points(life)) == (8, moved(GLIDER, 17, 17))
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize("grid", [":P8,8", ":P0,8"])
def test_a_stamp_wholly_off_a_plane_is_refused(grid):
    with Life(rule="B3/S23" + grid) as life:
        with pytest.raises(InputError, match=r"at \(0, 8\) lies wholly off"):
            life.stamp("glider", 0, 8)
        life.stamp("glider", 0, 7)
        assert life.population == 1


def test_a_small_slice_is_filled_however_far_it_lies():
    with Life() as life:
        life[10**30 : 10**30 + 4, 5:9] = 1
        assert (life.population, life.bbox) == (16, (10**30, 5, 4, 4))
