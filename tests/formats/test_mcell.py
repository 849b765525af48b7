import subprocess

import pytest
from helpers import GLIDER, moved, points, require_program

from gol_gpu import InputError, Life, Pattern, Rule, formats

CELLS = "#L .A$2.\n#L A$3A\n"


def mcell(*lines):
    return "\n".join(["#MCell 4.20", *lines])


@pytest.mark.parametrize(
    "text",
    [
        mcell(CELLS),
        mcell("#GAME Life", "#RULE 23/3", "#SPEED 20", "#PALETTE 8 colors", CELLS),
        mcell("#L .A$2", "#D between", "#L .A$3A", "Sent from a phone, at 5.30"),
        mcell("#L .A$2.", "A$3A"),
        "A glider\n\n  #mcell\r\n  #game LIFE\r\n  #l .A$2.A$3A \r\n",
    ],
)
def test_spellings_of_a_glider(text):
    pattern = Pattern.parse(text)
    assert (points(pattern), str(pattern.rule)) == (GLIDER, "B3/S23")


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["#GAME Generations", "#RULE 345/2/4", "#BOARD 30x20", "#WRAP 1"], "345/2/4:T30,20"),
        (["#GAME Larger than Life", "#RULE R5,C0,M1,S34..58,B34..45,NM"], "R5,C0,M1,S34..58,B34..45,NM"),
        (["#RULE 23/36", "#WRAP 0", "#BOARD 30x20"], "B36/S23:P30,20"),
        (["#GAME Rules table", "#GOLLY LifeHistory", "#RULE 1,0,1"], "LifeHistory"),
    ],
)
def test_games_and_boards_become_rules(lines, rule):
    assert Pattern.parse(mcell(*lines, CELLS)).rule == Rule.parse(rule)


def test_states_and_comments(tmp_path):
    (tmp_path / "a.mcl").write_text(mcell("#RULE /2/256", "#D One", "#D", "#D  two", "#DIV #SYSTEM", "#L A.X2aAjO"))
    pattern = formats.load(tmp_path / "a.mcl")
    assert pattern.cells.to_array(pattern.cells.bounds).tolist() == [[1, 0, 24, 25, 25, 255]]
    assert pattern.comments == ("One", "", " two")


@pytest.mark.parametrize(("board", "corner"), [("9x9", (3, 3)), ("10x8", (4, 3)), ("3x4", (0, 1))])
def test_the_pattern_is_centred_on_its_board(board, corner):
    assert points(Pattern.parse(mcell(f"#BOARD {board}", CELLS))) == moved(GLIDER, *corner)


@pytest.mark.parametrize(("board", "margin"), [("12x9", ""), ("11x10", ""), ("13x12", "2$")])
def test_the_edges_are_as_near_as_in_golly(tmp_path, board, margin):
    require_program("bgolly")
    (tmp_path / "a.mcl").write_text(mcell("#RULE 1357/1357", f"#BOARD {board}", f"#L {margin}", CELLS))
    command = ["bgolly", "-q", "-q", "-m", "15", "-i", "1", "-o", "out.rle", "a.mcl"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    with Life.load(tmp_path / "a.mcl", engine="numpy") as life:
        life.step(15)
        assert life.to_pattern().to_array().tolist() == Pattern.load(tmp_path / "out.rle").to_array().tolist()


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["#GAME Weighted Life", "#RULE NW1,NN2"], "line 2: gol-gpu does not run MCell's game 'Weighted Life'"),
        (["#GAME Rules table", "#GOLLY NoSuchRule"], "line 3: 'NoSuchRule'"),
        (["#GAME Generations"], "line 2: the game 'Generations' needs a #RULE"),
        (["#BOARD large"], "line 2: this line should read like '#BOARD"),
        (["#BOARD 9x9", "#WRAP maybe"], "line 3: this line should read '#WRAP"),
        (["#BOARD 9999999999x9"], "line 2: A board's side"),
        (["#BOARD 2x9"], "3x3 cells do not fit"),
        (["#L 2B"], "line 2: 'B' is a cell state"),
        (["#L a.A"], "line 2: 'a' is not part of MCell"),
        (["#L 1000000000000A"], "line 2: .* past the limit"),
    ],
)
def test_refusals_name_their_cause(lines, message):
    with pytest.raises(InputError, match=message):
        Pattern.parse(mcell(*lines, CELLS))
