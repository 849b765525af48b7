import subprocess
from dataclasses import replace

import numpy as np
import pytest
from families import FAMILIES, random_rule
from helpers import GRIDS, data_of, golly_cells, require_program, shape_of

from gol_gpu import Life, Pattern, Rule
from gol_gpu.bench.golly import algorithm_for
from gol_gpu.model.rules.names import NAMED_RULES

# Golly's Larger than Life knows no other grids.
PLAIN_GRIDS = ["", ":T37,23", ":P37,23"]


@pytest.mark.parametrize("family", FAMILIES)
def test_random_rules_on_every_grid(tmp_path, family):
    grids = PLAIN_GRIDS * 5 if family == "Larger than Life" else ["", *GRIDS[:14]]
    survivors = 0
    for seed, grid in enumerate(grids):
        rule = random_rule(family, seed) + grid
        with Life(rule=rule, engine="numpy", true_cells=False) as life:
            life.stamp(np.random.default_rng(seed).random((23, 23)) < 0.4)
            expected = golly_cells(life.to_pattern(), 5 + seed % 2, tmp_path)
            life.step(5 + seed % 2)
            assert np.array_equal(shape_of(life), expected), rule
            survivors += bool(len(expected))
    assert survivors >= len(grids) // 3


@pytest.mark.parametrize("generation", [0, 1, 2**40 + 1])
def test_the_generation_of_a_file_sets_the_parity_of_the_background(tmp_path, engine, generation):
    glider = data_of(Pattern.parse("x = 3, y = 3, rule = B013/S2\nbo$2bo$3o!"))
    expected = golly_cells(Pattern(replace(glider, generation=generation % 2)), 7, tmp_path)
    with Life.from_pattern(Pattern(replace(glider, generation=generation)), **engine) as life:
        life.step(3)
        life.step(4)
        assert np.array_equal(shape_of(life), expected)


@pytest.mark.parametrize("family", [family for family in FAMILIES if "MAP" not in family])
def test_canonical_names_are_gollys(tmp_path, family):
    require_program("bgolly")
    for seed in range(8):
        spelled = random_rule(family, seed)
        rule = Rule.parse(spelled)
        (tmp_path / "in.rle").write_text(f"x = 1, y = 1, rule = {spelled}\no!\n")
        command = ["bgolly", "-a", algorithm_for(rule), "-m", "0", "-o", "out.rle", "in.rle"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        assert str(rule) == (tmp_path / "out.rle").read_text().split("rule = ")[1].split()[0]


@pytest.mark.parametrize("family", FAMILIES)
def test_canonical_names_read_back(family):
    for seed in range(30):
        rule = Rule.parse(random_rule(family, seed))
        assert Rule.parse(str(rule)) == rule


def test_named_rules_are_listed_by_their_canonical_names():
    assert {name: str(Rule.parse(name)) for name in NAMED_RULES} == NAMED_RULES
