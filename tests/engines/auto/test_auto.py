"""Whichever engine has the board, and whenever it changes, the cells are the reference's."""

import json
import shutil

import pytest
from helpers import assert_same, board_of, gol_here, python
from hypothesis import given, settings
from hypothesis import strategies as st
from sequences import actions, perform

from gol_gpu import DeviceError, GolWarning, Life, OutOfMemoryError, Pattern
from gol_gpu.api.life import simulation_of
from gol_gpu.engines.auto import board, engine
from gol_gpu.engines.hashlife import machine_code

FULL_SQUARE = "[M2]\n" + "********$" * 8 + "\n" + "".join(f"{n + 3} {n} {n} {n} {n}\n" for n in range(1, 30))


@settings(max_examples=15)
@given(
    st.sampled_from(["B3/S23", "B03/S23", "/2/3"]), st.lists(st.tuples(actions, st.booleans()), min_size=6, max_size=12)
)
def test_changes_of_engine_change_no_cell(rule, sequence):
    options = {"rule": rule, "width": 30, "height": 30, "topology": "infinite"}
    with Life(engine="auto", kernel="fragment", **options) as life, Life(engine="numpy", **options) as reference:
        snapshots = [], []
        for each in (life, reference):
            each.randomize(0.4, seed=1)
        for action, moves in sequence:
            if moves:
                before = life.engine
                board_of(life)._move()
                assert {before, life.engine} == {"gpu", "hashlife"}
            perform(action, [simulation_of(life), simulation_of(reference)], snapshots)
            assert_same(life, reference)


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["gosper-glider-gun", "-g", "2^100"], "hashlife"),
        (["glider", "-g", "4"], "gpu"),
        (["blinker", "--size", "64", "-g", "2^10"], "gpu"),
        (["glider", "-g", "10^12", "--engine", "hashlife"], "hashlife"),
    ],
)
def test_run_chooses_and_names_the_engine(capsys, arguments, name):
    status, printed, _ = gol_here(capsys, "run", *arguments, "--json")
    assert (status, json.loads(printed)["engine"]) == (0, name)


@pytest.mark.parametrize(("flags", "name"), [([], "hashlife"), (["--kernel", "auto"], ""), (["--device", "0"], "")])
def test_a_tree_goes_straight_to_hashlife_unless_the_gpu_is_asked_for(capsys, tmp_path, flags, name):
    (tmp_path / "full.mc").write_text(FULL_SQUARE)
    status, printed, errors = gol_here(capsys, "run", tmp_path / "full.mc", "-g", 1, "--json", *flags)
    if name:
        # Only the corners survive, and each side has births all along it but for its ends.
        assert (json.loads(printed)["engine"], json.loads(printed)["population"]) == (name, 4 + 4 * (2**32 - 2))
    else:
        assert (status, "1.8e19 live cells" in errors, "hashlife engine" in errors) == (2, True, True)


def test_a_board_that_outgrows_one_engine_goes_on_in_the_other(monkeypatch):
    monkeypatch.setattr(board.Race, "is_trial_due", False)
    options = {"memory_limit": 1 << 20, "kernel": "fragment"}
    with Life.from_pattern("coes-spacefiller", **options) as alone, pytest.raises(OutOfMemoryError):
        alone.step(10**6)
    with Life.from_pattern("coes-spacefiller", engine="auto", **options) as life:
        life.step(10**6)
        assert (life.engine, life.population > 10**11) == ("hashlife", True)


def test_a_short_job_loads_no_compiler_and_a_long_one_only_its_linker():
    code = "import sys; from gol_gpu import Life; Life.from_pattern('glider', engine='auto').step({});"
    code += "print('numba' in sys.modules, 'llvmlite' in sys.modules)"
    assert (python(code.format(100)), python(code.format(2**100))) == ("False False", "False True")


def test_a_damaged_cache_is_never_run(home):
    (path,) = (home / "cache").glob("hashlife-*")
    assert machine_code.Loader().find()
    path.write_bytes(path.read_bytes()[:-2] + b"no")
    assert not machine_code.Loader().find()


def test_without_numba_the_rest_works(monkeypatch):
    monkeypatch.setattr(engine, "is_installed", lambda: False)
    monkeypatch.setattr(machine_code, "is_installed", lambda: False)
    with Life.from_pattern("glider", engine="auto") as life:
        life.step(400)
        assert (life.engine, life.bbox) == ("gpu", (100, 100, 3, 3))
    with pytest.raises(DeviceError, match="needs numba"):
        Life(engine="hashlife")
    assert Pattern.parse(FULL_SQUARE).population == 2**64


def test_a_compiler_that_fails_is_told_of_and_the_gpu_goes_on(monkeypatch, home, caplog):
    shutil.rmtree(home / "cache")
    monkeypatch.setattr(board, "LOADER", machine_code.Loader())
    monkeypatch.setattr(machine_code.sys, "executable", shutil.which("false"))
    with Life.from_pattern("gosper-glider-gun", engine="auto") as life:
        with pytest.warns(GolWarning, match="could not be compiled.*engine goes on"):  # noqa: PT031
            while board_of(life)._may_compile:
                simulation_of(life).advance(2**100)
        life.step(30)
        assert (life.engine, "Compiling HashLife" in caplog.text) == ("gpu", True)
