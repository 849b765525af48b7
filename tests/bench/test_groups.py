"""Every group, shrunk to a toy; and that wrong or missing results are told as such. Nothing here judges a time."""

import shutil
from pathlib import Path

import pytest
from PIL import Image

from gol_gpu import DeviceError, Life
from gol_gpu.bench import cases, files, footprint, golly, suite, verify
from gol_gpu.bench.groups import peers, sweep, trees
from gol_gpu.bench.plot import save_plot
from gol_gpu.engines.gpu.bounded import kernels as dense_kernels
from gol_gpu.model.rules.rule import Rule

_APART = "footprint", "files", "viewer", "sweep", "far-future"  # slow to start; their parts have tests of their own


def run(*groups, size=None, **options):
    return suite.run(
        groups, size, {"engine": None, "device": None, "threads": None} | options, lambda _: None, shrink=256
    )


@pytest.mark.parametrize("group", [name for name in suite.GROUPS if name not in _APART])
def test_a_group_measures_all_its_rows(group, monkeypatch):
    monkeypatch.setattr(peers, "FAMILIES", {"Star Wars": 8})
    report = run(group)
    assert {row["reason"] for row in report["not_measured"]} <= {golly.NOT_INSTALLED}
    assert report["ratios"] or not golly.is_installed()
    assert all(row["verified"] for row in report["results"])
    for row in report["results"] + report["ratios"]:
        assert 0 < row["lowest"] <= row.get("value", row.get("cell_updates_per_second")) <= row["highest"]


def test_the_sweep_says_where_it_stops_and_is_plotted(monkeypatch, tmp_path):
    monkeypatch.setattr(sweep, "_MOST_SECONDS", 0)
    monkeypatch.setattr(sweep, "FAMILIES", {"Star Wars": 8})
    report = run("sweep")
    assert all(row["verified"] for row in report["results"])
    assert len({row["name"] for row in report["results"]}) == len(report["not_measured"]) > 9
    save_plot(report, tmp_path / "sweep.png")
    with Image.open(tmp_path / "sweep.png") as picture:
        assert picture.width > 3 * picture.height  # three charts


def test_each_line_of_the_sweep_ends_at_the_size_asked_for(monkeypatch):
    monkeypatch.setattr(sweep, "FAMILIES", {})
    monkeypatch.setattr(sweep, "KINDS", ["torus"])
    sides = {}
    for row in run("sweep", size=(160, 100))["results"]:
        sides.setdefault(row["series"][1], []).append(row["size"][0])
    assert (sides["fragment kernel"], sides["numpy"], sides["torus"]) == ([64, 128, 160], [64, 160], [64, 160])


def test_rows_that_cannot_be_measured_say_why(monkeypatch):
    monkeypatch.setattr(golly, "is_installed", lambda: False)
    monkeypatch.setattr(footprint.sys, "executable", "false")
    monkeypatch.setattr(files, "ratios", lambda _: [])
    report = run("footprint", "files", "hashlife-soup", "viewer", device=0)
    expected = "Start-up could not be timed", *["not installed"] * 3, "--device"
    assert all(word in row["reason"] for word, row in zip(expected, report["not_measured"], strict=True))
    assert (len(report["results"]), report["ratios"]) == (1, [])


def test_a_peer_that_disagrees_is_not_verified(monkeypatch):
    monkeypatch.setattr(golly, "is_installed", lambda: True)
    monkeypatch.setattr(golly, "run", lambda *_: (1.0, 1))
    monkeypatch.setattr(golly, "run_hashlife", lambda start, result, *_: shutil.copy(start, result) and 1.0)
    monkeypatch.setattr(trees, "GOLLYS_PATTERNS", Path("absent"))
    report = run("hashlife")
    assert ([row["verified"] for row in report["results"]], report["ratios"]) == ([True, False] * 2, [])
    assert "gospers-breeder" in report["results"][-1]["name"]


def test_a_wrong_population_is_not_verified(monkeypatch):
    monkeypatch.setattr(Life, "population", 7)
    report = run("transfers")
    assert ([row["verified"] for row in report["results"]], report["ratios"]) == ([True, False], [])


@pytest.mark.parametrize("topology", ["torus", "plane", "klein", "cross", "sphere"])
def test_the_corners_of_a_large_board_verify(topology):
    case = cases.Case("right", (301, 301), 8, {"kernel": "fragment", "topology": topology})
    case.verify()
    assert case.verified


def test_a_wrong_kernel_does_not_pass_verification(unchecked_shaders, kernel, monkeypatch):
    right = dense_kernels.DENSE_KERNELS[kernel]

    class Wrong(right):
        def __init__(self, device, rule, *more):
            super().__init__(device, Rule.parse("B36/S23"), *more)

    monkeypatch.setitem(dense_kernels.DENSE_KERNELS, kernel, Wrong)
    case = cases.Case("wrong", (500, 300), 8, {"kernel": kernel})
    case.verify()
    assert (case.verified, verify.is_exact(kernel=kernel)) == (False, False)


def test_memory_that_cannot_be_measured_says_why():
    with pytest.raises(DeviceError, match="needs"):
        footprint.bits_per_cell(2_000_000_000, {})


def test_a_real_card_is_given_the_huge_boards_too(card):
    report = run("kernels", "transfers", "batch")
    assert all(row["verified"] for row in report["results"])
    names = {row["name"] for row in report["results"] + report["ratios"]}
    assert {"auto engine, 128x128 soup on the infinite plane", "time for the population of a 256x256 board"} <= names
