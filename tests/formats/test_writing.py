import os

import numpy as np
import pytest
from helpers import GRIDS, points, rules
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gol_gpu import InputError, Life, Pattern

boards = arrays(bool, st.tuples(st.integers(1, 40), st.integers(1, 200)))
far = st.integers(-(10**18), 10**18 - 200)


@pytest.mark.filterwarnings("ignore:.*coordinates in 32 bits")
@given(boards, rules, far, far, st.sampled_from(["a.rle", "A.RLE", "a.rle.gz"]))
def test_rle_keeps_cells_position_and_rule(tmp_path, cells, rule, x, y, name):
    with Life(rule=rule, engine="numpy") as life:
        life.stamp(cells, x, y)
        life.save(tmp_path / name)
        assert Pattern.load(tmp_path / name) == life.to_pattern()


@given(boards)
def test_plaintext_keeps_the_shape(tmp_path, cells):
    Pattern.from_array(cells).save(tmp_path / "a.cells")
    assert np.array_equal(Pattern.load(tmp_path / "a.cells").to_array(), Pattern.from_array(cells).to_array())


@pytest.mark.parametrize("grid", GRIDS)
def test_a_bounded_board_comes_back_whole(tmp_path, grid):
    with Life(rule="B36/S23" + grid, engine="numpy") as life:
        life.stamp("glider", 3, 4)
        life.step(3)
        life.save(tmp_path / "a.rle")
        with Life.load(tmp_path / "a.rle", engine="numpy") as again:
            assert (repr(again), points(again)) == (repr(life), points(life))


def test_rle_is_written_as_golly_wants_it(tmp_path):
    with Life.from_pattern("glider", width=10, height=8, engine="numpy") as life:
        life.step(4)
        life.save(tmp_path / "a.rle")
    lines = (tmp_path / "a.rle").read_text().splitlines()
    assert lines[:2] == ["#CXRLE Pos=0,0 Gen=4", "#N Glider"]
    assert lines[-2:] == ["x = 3, y = 3, rule = B3/S23:T10,8", "bo$2bo$3o!"]


def test_a_large_soup_has_short_lines_and_reads_back(tmp_path):
    pattern = Pattern.from_array(np.random.default_rng(1).random((1100, 1500)) < 0.3)
    for name in ("a.cells", "a.rle"):
        pattern.save(tmp_path / name)
        assert Pattern.load(tmp_path / name) == pattern
    assert max(map(len, (tmp_path / "a.rle").read_text().splitlines())) <= 70


@pytest.mark.parametrize(
    "text",
    [
        "x = 2, y = 1, rule = B36/S23\n2o!",
        "#CXRLE Pos=-4,1\nx = 2, y = 1, rule = B3/S23:P9,8\n2o!",
        "#C Rule: B36/S23\nx = 2, y = 1, rule = B3/S23\n2o!",
    ],
)
def test_plaintext_keeps_the_rule_and_the_place_on_its_grid(tmp_path, text):
    Pattern.parse(text).save(tmp_path / "a.cells")
    assert Pattern.load(tmp_path / "a.cells").to_rle() == Pattern.parse(text).to_rle()


def test_a_failed_save_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch):
    (tmp_path / "a.cells").write_text("precious")
    with pytest.raises(InputError, match="too many for plaintext"):
        Pattern.parse("o1000000$1000000bo!").save(tmp_path / "a.cells")

    def full_disk(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        Pattern.load("glider").save(tmp_path / "a.cells")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"a.cells": "precious"}


def test_what_could_not_be_read_back_is_not_written(tmp_path):
    with Life() as life:
        life.stamp("glider", 10**18 - 10, 0)
        life.step(100)
        with pytest.raises(InputError, match=r"beyond 10\^18"):
            life.save(tmp_path / "a.lif")
        assert (life.population, list(tmp_path.iterdir())) == (5, [])


def test_saving_keeps_links_and_permissions(tmp_path):
    real, link = tmp_path / "real.rle", tmp_path / "link.rle"
    real.touch(0o600)
    link.symlink_to(real)
    Pattern.load("glider").save(link)
    assert (link.is_symlink(), real.stat().st_mode & 0o777, Pattern.load(real).population) == (True, 0o600, 5)


@pytest.mark.parametrize(("name", "cause"), [("a.doc", "one of .cells"), ("none/a.rle", "folder does not exist")])
def test_bad_destinations(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        Pattern.load("glider").save(tmp_path / name)


@pytest.mark.parametrize("extension", ["rle", "lif", "mc", "json", "png"])
def test_a_comment_that_looks_like_a_rule_does_not_become_it(tmp_path, extension):
    pattern = Pattern.parse("#C Rule: B36/S23\nx = 2, y = 1, rule = B3/S23\n2o!")
    pattern.save(tmp_path / f"a.{extension}")
    assert Pattern.load(tmp_path / f"a.{extension}").to_rle() == pattern.to_rle()
