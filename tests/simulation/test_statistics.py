import numpy as np
import pytest
from PIL import Image

from gol_gpu import InputError, Life, Pattern
from gol_gpu.api.life import simulation_of
from gol_gpu.simulation.recorder import Recorder


def table(statistics):
    columns = statistics.generation, statistics.population, statistics.births, statistics.deaths, statistics.bbox
    return np.column_stack(columns).tolist()


def soup(**options):
    life = Life(width=37, height=20, **options)
    life.randomize(0.4, 1)
    life.step(3)
    return life


def every_row(life, generations):
    """From the cells themselves."""
    rows, before = {}, None
    for _ in range(generations + 1):
        cells = set(map(tuple, life.to_pattern().cells().tolist()))
        before = cells if before is None else before
        x, y = np.array(list(cells)).T
        box = x.min(), y.min(), np.ptp(x) + 1, np.ptp(y) + 1
        rows[life.generation] = [life.generation, len(cells), len(cells - before), len(before - cells), *box]
        before = cells
        life.step()
    return rows


@pytest.mark.filterwarnings("ignore::gol_gpu.GolWarning")
@pytest.mark.parametrize("name", ["gpu", "cpu", "numpy"])
@pytest.mark.parametrize(
    "options", [{}, {"topology": "infinite"}, {"rule": "345/2/4", "topology": "plane"}, {"expire": 5}], ids=str
)
def test_rows_are_those_of_the_cells(name, options):
    with soup(engine="numpy", **options) as reference:
        rows = every_row(reference, 20)
    for every, counted in (1, range(3, 24)), (9, [3, 9, 18, 23]):
        with soup(engine=name, **options) as life:
            assert table(life.record(20, every)) == [rows[generation] for generation in counted]
            assert life.generation == 23


def test_an_early_end_gets_a_true_last_row():
    with soup(engine="numpy") as reference, soup(engine="numpy") as life:
        rows, recorder = every_row(reference, 5), Recorder(simulation_of(life), 100, 50)
        while life.generation < 7:
            recorder.advance(1)
        recorder.end_early()
        assert (life.generation, table(recorder.statistics())) == (8, [rows[3], rows[8]])


def test_the_file_is_exact_far_from_the_origin_and_on_an_empty_board(tmp_path):
    with Life(engine="numpy") as life:
        life[10**17 + 1, -5] = 1
        life.record(1).save(tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_text().split() == [
        "generation,population,births,deaths,x,y,width,height",
        "0,1,0,0,100000000000000001,-5,1,1",
        "1,0,0,1,0,0,0,0",
    ]


def test_a_single_row_can_be_plotted_under_any_title(tmp_path):
    with Life(engine="numpy") as life:
        life.record(0).plot(tmp_path / "a.png", "bo$2bo$3o! $^^$")
    with Image.open(tmp_path / "a.png") as picture:
        assert picture.size == (990, 770)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [((-1,), "at least 0"), ((5, 0), "at least 1"), ((5, 0.5), "whole number"), ((10**9,), "every 100 generations")],
)
def test_bad_arguments(arguments, message):
    with Life(engine="numpy") as life, pytest.raises(InputError, match=message):
        life.record(*arguments)


def test_generations_may_outgrow_int64():
    late = Pattern.parse(f"#CXRLE Gen={2**63 - 2}\nx = 3, y = 1\n3o!")
    with Life.from_pattern(late, engine="numpy") as life:
        assert life.record(1).generation.tolist() == [2**63 - 2, 2**63 - 1]
        assert life.record(1).generation.tolist() == [2**63 - 1, 2**63]
