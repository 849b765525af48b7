import pytest
from helpers import GLIDER, moved, points

from gol_gpu import GolWarning, InputError, Pattern

LEAF = ".*$..*$***$\n"


def tower(leaf, top, quarters):
    """Each level holds the one below it in some of its quarters."""
    nodes = (f"{level} " + " ".join(str((level - 3) * used) for used in quarters) for level in range(4, top + 1))
    return "\n".join(["[M2]", leaf, *nodes])


@pytest.mark.parametrize("level", [3, 4, 5, 6, 7, 60])
def test_the_root_is_centred_one_row_down(level):
    half = 2 ** (level - 1)
    assert points(Pattern.parse(tower(LEAF, level, (1, 0, 0, 0)))) == moved(GLIDER, -half, 1 - half)


def test_the_last_row_of_a_square_spills_into_the_next():
    pattern = Pattern.parse(tower("$$$$$$$*$", 7, (0, 0, 1, 0)))
    assert points(pattern) == {(-64, 64)}


def test_the_header():
    pattern = Pattern.parse(f"A post\n [m2] (golly)\n#N Dart\n#G 1,000\n#R B36/S23\n{LEAF}#C late\n 4 0 0 0 1")
    assert (pattern.name, pattern.generation, str(pattern.rule), pattern.bbox[:2]) == ("Dart", 1000, "B36/S23", (0, 1))


@pytest.mark.parametrize("text", ["#C [M2] $$..*$ 4 0 0 1 2\n{}", "[M2] is a format\nx = 3, y = 3\n{}", "{}\n[M2]\n*$"])
def test_rle_that_mentions_the_signature_is_rle(text):
    assert points(Pattern.parse(text.format("bo$2bo$3o!"))) == GLIDER


def test_states_and_markings():
    nodes = "1 0 0 1 2\n1 3 0 0 0\n2 0 1 0 2"
    assert Pattern.parse(f"[M2]\n#R 345/2/4\n{nodes}").to_array().tolist() == [[1, 2], [3, 0]]
    assert Pattern.parse(f"[M2]\n#R LifeHistory\n{nodes}", marks=False) == Pattern.parse("o$o!")


def test_emptiness_costs_nothing():
    assert Pattern.parse("[M2]").population == Pattern.parse(tower("$", 63, (1, 1, 1, 1))).population == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        pytest.param(tower("*$", 4097, (1, 0, 0, 0)), "line 4096: .* 4,096 levels", id="deep"),
        ("[M2]\n*$\n4 0 0 0 2", "line 3: .* not above it"),
        ("[M2]\n*$\n\n#C\n5 0 0 0 1", "line 5: .* wrong size"),
        ("[M2]\n*$\n4 0 0 1", "line 3: a macrocell line"),
        ("[M2]\n*$\n4 0 0 0 1\n**$", "cut short"),
        ("[M2]\n*$\n........*$", "line 3: .* larger than 8x8"),
        ("[M2]\n$$$$$$$$*$", "line 2: .* larger than 8x8"),
        ("[M2]\n*$\n1 0 0 0 1", "line 3: .* levels start at 4"),
        ("[M2]\n0 0 0 0 0", "level 0"),
        ("[M2]\n1 0 0 0 2", r"line 2: .* state \(2\)"),
        ("[M2]\n#R LifeHistory\n1 0 0 0 6", "kills its neighbours"),
        ("[M2]\n#R NoSuchRule\n1 0 0 0 1", "line 2: 'NoSuchRule'"),
        ("[M2]\n#G soon", "line 2: .* generation"),
    ],
)
def test_refusals(text, cause):
    with pytest.raises(InputError, match=cause):
        Pattern.parse(text, marks=False)


@pytest.mark.parametrize(
    ("text", "population", "cause"),
    [
        pytest.param(tower("********$" * 8, 63, (1, 1, 1, 1)), 4**63, r"8\.5e37 live cells", id="full"),
        pytest.param(tower("*$", 33, (1, 0, 0, 1)), 2**30, "268,435,456 squares", id="sparse"),
        pytest.param(tower("*$", 63, (1, 0, 0, 0)), 1, r"beyond 10\^18", id="far"),
    ],
)
def test_what_cannot_be_listed_stays_a_tree(text, population, cause, tmp_path):
    assert Pattern.parse(text).population == population
    with pytest.raises(InputError, match=cause):
        Pattern.parse(text).save(tmp_path / "a.lif")


def test_what_could_not_be_read_back_is_not_written(tmp_path):
    with pytest.raises(InputError, match="state 2"):
        Pattern.parse("[[2]]").save(tmp_path / "a.mc")


@pytest.mark.parametrize("rule", ["B03/S23", "R5,C0,M1,S34..58,B34..45,NM"])
def test_a_rule_that_golly_cannot_hash_is_saved_with_a_warning(tmp_path, rule):
    pattern = Pattern.from_array([[1]], rule)
    with pytest.warns(GolWarning, match="Golly does not open"):
        pattern.save(tmp_path / "a.mc")
    assert Pattern.load(tmp_path / "a.mc") == pattern
