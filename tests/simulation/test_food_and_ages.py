"""Food and ages through the public API."""

import gzip
from pathlib import Path

import numpy as np
import pytest

from gol_gpu import GolWarning, InputError, Life, Pattern, Rule

SIZE = {"width": 40, "height": 30, "engine": "numpy"}
LAYERINGS = {"food": 0.02, "food_seed": 5, "expire": 200, "inactive_after": 9}


def contents(life):
    return life.generation, life.to_array().tolist(), life.food().tolist(), life.ages().tolist()


def old_block(generations, **options):
    life = Life(**SIZE | options)
    life.stamp("block", 5, 5)
    life.step(generations)
    return life


@pytest.mark.parametrize("layering", [{"expire": 6}, {"food_rule": "B36/S125", "inactive_after": 4}])
def test_random_boards_equal_the_reference_cell_for_cell_and_age_for_age(kernel, layering):
    random = np.random.default_rng(len(layering))
    for topology in ("torus", "plane", "klein", "cross"):
        shape = random.integers(20, 150, 2)
        cells, food, crumbs = (random.random(shape) < random.uniform(0.1, 0.6) for _ in range(3))
        options = layering | {"food": food, "topology": topology}
        with (
            Life.from_array(cells, kernel=kernel, **options) as gpu,
            Life.from_array(cells, engine="numpy", **options) as reference,
        ):
            assert np.array_equal(gpu.food(), food)
            for edit, generations in zip((Life.add_food, Life.remove_food), random.integers(1, 150, 2), strict=True):
                for life in (gpu, reference):
                    edit(life, crumbs[:15, :15], 10, 12)
                    life.step(generations)
                assert contents(gpu) == contents(reference)


def test_a_lone_cell_lives_on_food_that_came_later_and_dies_without_it(engine):
    with Life(width=20, height=20, inactive_after=3, **engine) as life:
        life.stamp("block", 10, 10)
        life.step(5)
        assert (life.food_rule, life.food().any()) == (None, False)
        life[3, 4] = 1
        life.add_food([[1]], 3, 4)
        life.step(50)
        assert (life[3, 4], life.food_rule) == (1, Rule.parse("B3/S0123"))
        assert (life.ages()[4, 3], life.ages()[10, 10], life.ages()[0, 0]) == (50, 55, 0)
        assert life.last_active(2, 4, 2, 1).tolist() == [[-1, 5]]
        life.remove_food()
        life.step()
        assert life.population == 4


def test_a_block_that_expires_at_ten_is_gone_for_good_from_generation_eleven(engine):
    with old_block(10, expire=10, **{"engine": "gpu"} | engine) as life:
        assert (life.population, life.ages().max()) == (4, 10)
        for generations in (1, 100):
            life.step(generations)
            assert life.is_empty


def test_food_is_placed_as_a_pattern_is_and_outlasts_the_cells():
    with Life(food="glider", **SIZE) as life, Life.from_pattern("glider", **SIZE) as cells:
        life.randomize()
        life.clear()
        assert np.array_equal(life.food(), cells.to_array())


def test_scattered_food_follows_its_seed_and_not_the_soup(engine):
    with Life(food=0.5, food_seed=1, **SIZE) as reference, Life(width=40, height=30, **engine) as life:
        life.randomize(0.5, life.scatter_food(0.5, seed=1))
        assert np.array_equal(life.food(), reference.food())
        assert 0.4 < (life.food() == life.to_array()).mean() < 0.6


@pytest.mark.parametrize(
    ("message", "options"),
    [
        ("Food needs a bounded board, not the infinite plane", {"food": "glider"}),
        ("Expiry needs a bounded board", {"rule": "B3/S23:T0,30", "expire": 5}),
        ("Inactivity needs rules of two states", SIZE | {"rule": "345/2/4", "inactive_after": 5}),
        ("Food needs rules of two states", SIZE | {"rule": "B2-a/S1/3", "food": 0.1}),
        ("no default rule for food", SIZE | {"rule": "B3/S2-i34q", "food": 0.1}),
        ("cannot name a grid", SIZE | {"food_rule": "B3/S2:T9,9"}),
        ("The food is 41x2 and does not fit on a board of 40x30", SIZE | {"food": np.ones((2, 41))}),
        ("food's density", SIZE | {"food": 1.5}),
        ("food_seed has no effect", SIZE | {"food_seed": 1}),
        ("from 1 to 16,383", SIZE | {"expire": 0}),
        ("whole number", SIZE | {"expire": 1.5}),
    ],
)
def test_what_cannot_be_is_refused_by_name(message, options):
    with pytest.raises(InputError, match=message):
        Life(**options)


def test_a_plain_board_refuses_what_it_lacks_and_stays_as_it_was():
    with Life.from_pattern("glider", engine="numpy") as life:
        with pytest.raises(InputError, match="Food needs a bounded board"):
            life.add_food("block")
        with pytest.raises(InputError, match="keeps no ages"):
            life.ages()
        assert life.population == 5


@pytest.mark.parametrize("name", ["a.gol", "a.gol.gz"])
def test_a_checkpoint_goes_on_to_the_same_bits_and_ages(tmp_path, name):
    with Life(**SIZE | LAYERINGS | {"width": 150}) as life:
        life.randomize(0.15, 1)
        life.step(170)
        life.save(tmp_path / name)
        assert name == "a.gol" or gzip.decompress((tmp_path / name).read_bytes())
        with Life.load(tmp_path / name) as resumed:
            assert life.ages().max() > 127
            for each in (life, resumed):
                each.step(70)
            assert contents(resumed) == contents(life)
            assert (resumed.expire, resumed.inactive_after) == (200, 9)


@pytest.mark.parametrize(("expire", "age"), [(10, 15), (100, 127), (200, 255), (300, 300), (9000, 300)])
def test_options_override_the_file_and_ages_are_clamped(engine, expire, age):
    path = Path(__file__).parents[1] / "formats/checkpoints/v2-food-and-ages.gol"
    with Life.load(path, expire=expire, **engine) as life:
        assert (life.ages()[4, 3], life.ages().sum()) == (age, age)
        life.step()
        assert life.population == (expire > 300)


def test_food_and_ages_move_with_the_cells_and_the_default_food_rule_follows_the_rule(tmp_path):
    with old_block(7, expire=50) as life:
        life.add_food("block", 5, 5)
        life.save(tmp_path / "a.gol")
    with Life.load(tmp_path / "a.gol", width=99, height=77, rule="B36/S23", engine="numpy") as life:
        assert np.array_equal(life.food(), life.to_array())
        assert np.array_equal(life.ages(), 7 * life.to_array())
        assert str(life.food_rule) == "B36/S0123"
    with Life.load(tmp_path / "a.gol", food="glider", engine="numpy") as life:
        assert life.food().sum() == 5


def test_what_holds_only_cells_says_what_is_lost(tmp_path):
    with old_block(1, **LAYERINGS) as life:
        life.save(tmp_path / "a.gol")
        for lose in (
            life.to_pattern,
            lambda: life.save(tmp_path / "a.rle", lossy=True),
            lambda: Pattern.load(tmp_path / "a.gol"),
        ):
            with pytest.warns(GolWarning, match="the food and its rule B3/S0123, the cells' ages, expiry at 200"):
                lose()


def test_a_film_shows_the_food_and_leaves_the_board(tmp_path):
    pictures = []
    for food in (0, 0.5):
        with old_block(0, food=food, expire=6, engine="gpu") as life:
            life.render(tmp_path / "a.png", generations=9)
            pictures.append((tmp_path / "a.png").read_bytes())
            assert (life.population, life.ages().max()) == (4, 0)
    assert pictures[0] != pictures[1]
