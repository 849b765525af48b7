"""Periods, identities and censuses go by the live cells, whatever their marks."""

import json

import pytest
from helpers import gol_here

from gol_gpu import InputError, Life, Pattern, identify

GLIDER = "x = 3, y = 3, rule = {}\nDA$2.A$CAA!"
DOOMED_GLIDER = "x = 9, y = 9, rule = {}\n.A$2.A$3A6$9F!"
rules = pytest.mark.parametrize("rule", ["LifeHistory", "LifeSuper"])


@rules
@pytest.mark.parametrize("grid", ["", ":T40,30"])
@pytest.mark.parametrize("name", ["glider", "diehard", "pi-heptomino"])
def test_a_board_settles_with_its_live_cells_and_keeps_its_marks(rule, grid, name):
    with Life.from_pattern(name, rule=rule + grid) as marked, Life.from_pattern(name, rule="Life" + grid) as plain:
        start = marked.to_pattern()
        assert marked.run_until_stable(2000) == plain.run_until_stable(2000)
        assert marked.to_pattern() == start.evolved(plain.generation)
        assert marked.census().objects == plain.census().objects


@rules
def test_walls_still_act(rule):
    pattern = Pattern.parse(DOOMED_GLIDER.format(rule))
    with Life.from_pattern(pattern) as life:
        period, stable_from, outcome = life.run_until_stable(500)
        live = [(pattern.evolved(stable_from + later).states() % 2).sum() for later in (-1, 0, 50)]
    assert (period, outcome == "empty", live[0] != live[1] == live[2]) == (1, live[1] == 0, True)
    assert identify(pattern).lifespan == stable_from
    with pytest.raises(InputError, match="walls"):
        Life().stamp(pattern)


@rules
def test_the_commands_name_a_marked_glider(rule, tmp_path, capsys):
    (path := tmp_path / "a.rle").write_text(GLIDER.format(rule))
    assert identify(path).name == identify(Pattern.load(path)).name == identify("glider", rule=rule).name == "Glider"
    report = json.loads(gol_here(capsys, "census", path, "-g", 40, "--json")[1])
    assert (report["objects"], report["population"]) == ({"xq4_153": 1}, 5)


def test_a_board_with_no_marks_takes_the_live_cells():
    marked, glider = Pattern.parse(GLIDER.format("LifeHistory")), Pattern.load("glider")
    with Life() as life, Life(width=3, height=3, food=marked) as fed:
        life.stamp(marked)
        assert life.to_pattern() == Life.from_pattern(marked, rule="Life").to_pattern() == glider
        assert fed.food().tolist() == glider.to_array().tolist()


def test_a_plain_rule_can_be_set_on_a_marked_board():
    with Life.from_pattern(Pattern.parse(GLIDER.format("LifeHistory"))) as life:
        life.rule = "Life"
        assert life.to_pattern() == Pattern.load("glider")


def test_a_census_does_not_overlook_walls():
    with Life.from_pattern(Pattern.parse("x = 3, y = 2, rule = LifeHistory\n2A$2AF!")) as life:
        with pytest.raises(InputError, match="walls"):
            life.census()
        assert life.population == 5
