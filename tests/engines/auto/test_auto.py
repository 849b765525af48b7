"""Whichever engine has the board, and whenever it changes, the cells are the reference's."""

import json
import pickle
import shutil

import pytest
from helpers import assert_same, board_of, gol_here, python
from hypothesis import given, settings
from hypothesis import strategies as st
from sequences import actions, perform

from gol_gpu import Batch, DeviceError, GolWarning, Life, OutOfMemoryError, Pattern
from gol_gpu.api.life import simulation_of
from gol_gpu.engines import table
from gol_gpu.engines.auto import board
from gol_gpu.engines.hashlife import machine_code

FULL_SQUARE = "[M2]\n" + "********$" * 8 + "\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 30))


@settings(max_examples=15)
@given(
    st.sampled_from(["B3/S23", "B03/S23", "/2/3"]), st.lists(st.tuples(actions, st.booleans()), min_size=6, max_size=12)
)
@pytest.mark.parametrize(("direct", "kernel_name"), [("gpu", "fragment"), ("cpu", "auto")])
def test_changes_of_engine_change_no_cell(direct, kernel_name, rule, sequence):
    options = {"rule": rule, "width": 30, "height": 30, "topology": "infinite"}
    with Life(engine="auto", kernel=kernel_name, **options) as life, Life(engine="numpy", **options) as reference:
        snapshots = [], []
        for each in (life, reference):
            each.randomize(0.4, seed=1)
        for action, moves in sequence:
            if moves:
                before = life.engine
                board_of(life)._move()
                assert {before, life.engine} == {direct, "hashlife"}
            perform(action, [simulation_of(life), simulation_of(reference)], snapshots)
            assert_same(life, reference)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["gosper-glider-gun", "-g", "2^100"], "hashlife"),
        (["glider", "-g", "4"], "cpu"),
        (["blinker", "--size", "64", "-g", "2^10"], "cpu"),
        (["glider", "-g", "4", "--engine", "gpu"], "gpu"),
        (["glider", "-g", "4", "--kernel", "fragment"], "gpu"),
        (["glider", "-g", "4", "--rule", "Bosco's rule"], "gpu"),
        (["glider", "-g", "4", "--rule", "LifeSuper"], "gpu"),
        (["glider", "-g", "10^12", "--engine", "hashlife"], "hashlife"),
    ],
)
def test_run_chooses_and_names_the_engine(capsys, arguments, name):
    status, printed, _ = gol_here(capsys, "run", *arguments, "--json")
    assert (status, json.loads(printed)["engine"]) == (0, name)


@pytest.mark.parametrize(("flags", "name"), [([], "hashlife"), (["--kernel", "fragment"], ""), (["--device", "0"], "")])
def test_a_tree_goes_straight_to_hashlife_unless_the_gpu_is_asked_for(capsys, tmp_path, flags, name):
    (tmp_path / "full.mc").write_text(FULL_SQUARE)
    status, printed, errors = gol_here(capsys, "run", tmp_path / "full.mc", "-g", 1, "--json", *flags)
    if name:
        # Only the corners survive, and each side has births all along it but for its ends.
        assert (json.loads(printed)["engine"], json.loads(printed)["population"]) == (name, 4 + 4 * (2**32 - 2))
    else:
        assert (status, "1.8e19 live cells" in errors, "hashlife engine" in errors) == (2, True, True)


@pytest.mark.parametrize(("direct", "kernel_name"), [("gpu", "fragment"), ("cpu", "auto")])
def test_a_board_that_outgrows_one_engine_goes_on_in_the_other(monkeypatch, direct, kernel_name):
    monkeypatch.setattr(board.Race, "is_trial_due", False)
    options = {"memory_limit": 1 << 20, "kernel": kernel_name}
    with Life.from_pattern("coes-spacefiller", engine=direct, **options) as alone, pytest.raises(OutOfMemoryError):
        alone.step(10**6)
    with Life.from_pattern("coes-spacefiller", engine="auto", **options) as life:
        life.step(10**6)
        assert (life.engine, life.population > 10**11) == ("hashlife", True)


def test_with_its_code_in_the_cache_hashlife_loads_no_numba():
    code = "import sys; from gol_gpu import Life; life = Life.from_pattern('glider'); life.step(2**100);"
    assert python(code + "print(life.engine, 'numba' in sys.modules)") == "hashlife False"


def test_a_damaged_cache_is_never_run(home):
    (path,) = (home / "cache").glob("hashlife-*")
    assert machine_code.Loader().find()
    path.write_bytes(path.read_bytes()[:-2] + b"no")
    assert not machine_code.Loader().find()


def test_without_numba_the_rest_works(monkeypatch):
    monkeypatch.setattr(table, "is_installed", lambda package: package != "numba")
    with Life.from_pattern("glider", engine="auto") as life:
        life.step(400)
        assert (life.engine, life.bbox) == ("cpu", (100, 100, 3, 3))
    with pytest.raises(DeviceError, match="needs numba"):
        Life(engine="hashlife")
    assert Pattern.parse(FULL_SQUARE).population == 2**64


def test_without_llvmlite_the_shaders_do_everything(monkeypatch):
    monkeypatch.setattr(table, "is_installed", lambda package: False)
    with Life.from_pattern("glider") as life, Batch.from_seeds([1], width=8, height=8) as batch:
        life.step(400)
        assert (life.engine, batch.engine, life.bbox) == ("gpu", "gpu", (100, 100, 3, 3))
    with pytest.raises(DeviceError, match="cpu engine needs llvmlite"):
        Life(engine="cpu")


def test_a_card_gets_the_work(card):
    with Life() as plane, Life(width=8, height=8) as torus, Batch.from_seeds([1], width=8, height=8) as batch:
        assert {plane.engine, torus.engine, batch.engine} == {"gpu"}


def test_a_new_rule_takes_the_board_to_an_engine_that_runs_it():
    with Life(width=70, height=45) as life, Life(width=70, height=45, engine="numpy") as reference:
        for each in (life, reference):
            each.randomize(0.5, seed=1)
        for rule, name in (("B36/S23", "cpu"), ("R2,C0,M1,S6..9,B7..8,NM", "gpu"), ("B3/S23", "cpu")):
            for each in (life, reference):
                each.rule = rule
                each.step(3)
            assert life.engine == name
            assert_same(life, reference)


def test_a_compiler_that_fails_is_told_of_and_the_other_engine_goes_on(monkeypatch, home, caplog):
    shutil.rmtree(home / "cache")
    monkeypatch.setattr(board, "LOADER", machine_code.Loader())
    monkeypatch.setattr(machine_code.sys, "executable", shutil.which("false"))
    with Life.from_pattern("gosper-glider-gun", engine="auto") as life:
        with pytest.warns(GolWarning, match="could not be compiled.*engine goes on"):  # noqa: PT031
            while board_of(life)._may_compile:
                simulation_of(life).advance(2**100)
        life.step(30)
        assert (life.engine, "Compiling HashLife" in caplog.text) == ("cpu", True)


def test_a_glider_that_has_flown_beyond_the_last_coordinate_is_pickled_and_erased(with_and_without_a_card, monkeypatch):
    monkeypatch.setattr(board.Race, "is_trial_due", False)
    with Life() as life:
        life.stamp("glider", 10**18 - 10, 10**18 - 10)
        life.step(1000)
        assert pickle.loads(pickle.dumps(life)).bbox == life.bbox
        x, y, width, height = life.bbox
        life[x : x + width, y : y + height] = 0
        assert life.population == 0
