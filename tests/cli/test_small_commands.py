"""`convert`, `--quiet`, completion, a census as CSV, and soups under any rule."""

import csv
import json
import sys

import pytest
from helpers import gol, gol_here, python

from gol_gpu import Pattern
from gol_gpu.support.tables import csv_text


def test_convert_needs_no_opengl(tmp_path):
    path = tmp_path / "gun.mc"
    code = f"""
import sys
from gol_gpu import cli
try:
    cli.main(["convert", "gosper-glider-gun", {str(path)!r}, "--quiet"])
finally:
    print("moderngl" in sys.modules)"""
    assert python(code) == "False"
    assert Pattern.load(path) == Pattern.load("gosper-glider-gun")


def test_convert_to_another_rule_and_grid(capsys):
    status, output, _ = gol_here(capsys, "convert", "glider", "-", "--rule", "HighLife:T9,9")
    assert (status, Pattern.parse(output).bbox, str(Pattern.parse(output).rule)) == (0, (3, 3, 3, 3), "B36/S23:T9,9")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["glider", "a.doc"], "Cannot tell the format"), (["wireworld-xor", "a.rle", "--rule", "Life"], "state 3")],
)
def test_what_convert_refuses(arguments, cause, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, _, errors = gol_here(capsys, "convert", *arguments)
    assert (status, cause in errors, list(tmp_path.iterdir())) == (2, True, [])


def test_quiet_leaves_results_and_warnings(capsys, tmp_path):
    assert gol_here(capsys, "run", "glider", "-g", 4, "-q") == (0, "", "")
    assert json.loads(gol_here(capsys, "--quiet", "run", "glider", "-g", 4, "--json")[1])["population"] == 5
    assert "cannot hold" in gol_here(capsys, "run", "glider", "-g", 4, "-q", "-o", tmp_path / "a.cells")[2]
    assert "population 5" in gol_here(capsys, "run", "glider", "-g", 4)[1]


@pytest.mark.skipif(sys.platform == "win32", reason="completes for bash")
@pytest.mark.parametrize(("words", "expected"), [("con", "convert"), ("run gosper-gl", "gosper-glider-gun")])
def test_the_shell_completes(words, expected):
    words = f"gol-gpu {words}"
    done = gol(env={"_GOL_GPU_COMPLETE": "complete_bash", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))})
    assert done.stdout.split() == [expected]


def test_a_census_as_csv(capsys):
    status, output, errors = gol_here(capsys, "census", "r-pentomino", "--until-stable", "-o", "-")
    rows = list(csv.DictReader(output.splitlines()))
    assert (status, rows[0]) == (0, {"apgcode": "xs4_33", "name": "Block", "count": "8"})
    assert (sum(int(row["count"]) for row in rows), "settled" in errors) == (25, True)
    assert b"".join(csv_text([["=1+1", -1]])) == b"'=1+1,-1\n"


def test_soups_take_other_rules_and_count_true_cells(capsys):
    small = "soups", "--count", 2, "--seed", 0, "--size", 8, "-g", 50, "--soup", 0, "--json"
    for flags, densities in (["--no-true-cells"], [0, 0]), ([], [0, 1]):
        _, output, _ = gol_here(capsys, *small, "--rule", "B2-a/S12", "--rule", "B0/S8", *flags)
        assert [group["final_density"] for group in json.loads(output)["groups"]] == densities
    assert json.loads(gol_here(capsys, *small, "--rule", "WireWorld")[1])["settled"] == 2


def test_marks_are_kept_unless_they_are_declined(capsys, tmp_path):
    path = tmp_path / "marked.rle"
    path.write_text("x = 4, y = 1, rule = LifeHistory\nABCD!")
    for command in (["convert", path, "-"], ["run", path, "-g", 0, "-o", "-"]):
        assert "LifeHistory\nABCD!" in gol_here(capsys, *command)[1]
        assert "B3/S23\nobo!" in gol_here(capsys, *command, "--no-marks")[1]
    assert gol_here(capsys, "patterns", "--add", path)[0] == 0
    assert Pattern.load("marked", marks=True).states().tolist() == [1, 2, 3, 4]


def test_a_glider_that_flies_past_the_last_coordinate_is_checkpointed(capsys, tmp_path):
    start = Pattern.load("glider").translated(10**18 - 5, 10**18 - 5)
    (tmp_path / "a.rle").write_text(start.to_rle())
    assert gol_here(capsys, "run", tmp_path / "a.rle", "-g", 100, "--checkpoint", tmp_path / "a.gol")[0] == 0
    assert Pattern.load(tmp_path / "a.gol") == start.translated(25, 25)
