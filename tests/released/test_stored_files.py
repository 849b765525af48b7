"""What a release stored opens whole, and what it ran still runs."""

import pickle
import pickletools
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from gol_gpu import Life, Pattern, Rule

RELEASE = Path(__file__).with_name("087c061")


@pytest.fixture(scope="module")
def today(tmp_path_factory):
    """The folder that the release's script fills now."""
    folder = tmp_path_factory.mktemp("today")
    subprocess.run([sys.executable, "-W", "ignore", RELEASE / "make.py", folder], check=True)
    return folder


def unpickled(folder, name):
    return pickle.loads((folder / f"{name}.pickle").read_bytes())


def described(pattern):
    return pattern.name, pattern.generation, str(pattern.rule), pattern.cells().tolist(), pattern.states().tolist()


@pytest.mark.parametrize("path", sorted(RELEASE.glob("soup.*")), ids=lambda path: path.name)
def test_a_pattern_file_has_its_cells(today, path):
    stored = Pattern.load(path)
    assert np.array_equal(stored.to_array(), unpickled(today, "patterns")[0].to_array())
    if path.suffix != ".cells":  # the release's has no rule and no grid
        assert described(stored) == described(Pattern.load(today / path.name))


def test_food_and_ages_come_back(today):
    with Life.load(RELEASE / "layers.gol") as stored, Life.load(today / "layers.gol") as expected:
        assert (stored.generation, stored.expire, stored.food().any()) == (7, 9, True)
        for layer in (Life.to_array, Life.food, Life.ages):
            assert np.array_equal(layer(stored), layer(expected))


def test_pickled_patterns_load_and_run(today, tmp_path):
    for stored, expected in zip(unpickled(RELEASE, "patterns"), unpickled(today, "patterns"), strict=True):
        assert (stored, hash(stored), described(stored)) == (expected, hash(expected), described(expected))
        for name, pattern in (("stored.rle", stored), ("expected.rle", expected)):
            pattern.save(tmp_path / name)
        assert (tmp_path / "stored.rle").read_text() == (tmp_path / "expected.rle").read_text()
        with Life.from_pattern(stored.flipped("x"), engine="numpy") as life:
            life.step()


def test_a_pickled_rule_loads_before_anything_else_is_imported():
    code = f"import pickle; print(pickle.load(open({str(RELEASE / 'rule.pickle')!r}, 'rb')))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert Rule.parse(printed.strip()) == Rule.parse("B0134/S0134:T8+1,9")


def test_pickled_results_load(today):
    assert list(map(repr, unpickled(RELEASE, "results"))) == list(map(repr, unpickled(today, "results")))


@pytest.mark.parametrize("name", ["patterns", "rule"])
def test_new_pickles_name_only_public_classes(today, name):
    texts = {text for _, text, _ in pickletools.genops((today / f"{name}.pickle").read_bytes()) if type(text) is str}
    assert {text for text in texts if text.startswith(("gol_gpu", "numpy"))} == {"gol_gpu"}
