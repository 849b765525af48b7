import pytest
from helpers import gol_here

BOARD = ("--size", "60x40", "--soup", 0.4, "--seed", 1, "--food-density", 0.1, "--expire", 20, "--engine", "numpy")


@pytest.fixture
def gol(capsys, monkeypatch, tmp_path):
    """A command in this process: its exit status and standard error."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: gol_here(capsys, *arguments)[::2]


def test_a_resumed_run_writes_the_same_file_as_an_unbroken_one(gol, tmp_path):
    whole, halves = tmp_path / "whole.gol", tmp_path / "halves.gol"
    assert gol("run", *BOARD, "-g", 60, "-o", whole)[0] == 0
    assert gol("run", *BOARD, "-g", 25, "--checkpoint", halves)[0] == 0
    _, said = gol("run", halves, "--engine", "numpy", "-g", 35, "--checkpoint", halves, "-o", "-", "--lossy")
    assert whole.read_bytes() == halves.read_bytes()
    assert "warning: RLE leaves out the food" in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("run", "glider", "-g", 1, "--food", "block"), "Food needs a bounded board"),
        (("render", "--size", 9, "--food", "block", "--food-density", 0.1, "-o", "a.png"), "not both"),
        (("view", "--rule", "345/2/4", "--inactive-after", 5), "two states"),
    ],
)
def test_each_command_refuses_by_name(gol, arguments, message):
    status, said = gol(*arguments)
    assert (status, message in said) == (2, True)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (("--food-rule", "B3/S"), 0, "warning: --food-rule has no effect"),
        (("--expire", 5, "--inactive-after", 9), 0, "none becomes inactive"),
        (("--food", "0.1"), 2, "write --food-density 0.1"),
    ],
)
def test_an_option_that_would_do_nothing_is_pointed_out(gol, options, status, message):
    ended, said = gol("run", "--size", 9, "-g", 0, *options)
    assert (ended, message in said) == (status, True)
