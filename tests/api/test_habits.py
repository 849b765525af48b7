"""Boards and patterns as ordinary Python values."""

import copy
import pickle
import sys
import types

import numpy as np
import pytest
from helpers import python

from gol_gpu import Batch, InputError, Life, Pattern, Rule
from gol_gpu.support import progress

SOUP = np.random.default_rng(0).integers(0, 2, (21, 37), np.uint8)
GLIDER = Pattern.load("glider")
_S = np.s_


@pytest.mark.parametrize("index", [_S[3:9, 2:4], _S[:, :], _S[-5:, :-3], _S[30:99, 5], _S[7, :], _S[9:3, :]], ids=str)
def test_slices_are_numpys_with_x_first(index, engine):
    expected = SOUP.copy()
    with Life.from_array(SOUP, **engine) as life:
        assert np.array_equal(life[index], expected[index[::-1]])
        for value in (1 - expected[index[::-1]], 1, False):
            life[index] = expected[index[::-1]] = value
            assert np.array_equal(life, expected)


@pytest.mark.parametrize(("name", "far"), [("gpu", -(10**15)), ("numpy", -40), ("hashlife", 10**30)])
def test_slices_of_the_infinite_plane_are_coordinates(name, far):
    with Life(engine=name, rule="Star Wars") as life:
        life[far : far + 3, -2:1] = np.full((3, 3), 2)
        life[far : far + 3, -2:1] = GLIDER
        life[far + 1, -1:0] = 3
        assert life.bbox == (far, -2, 3, 3)
        assert life[:, -1:].tolist() == [[0, 3, 1], [1, 1, 1]]
        life[far - 10**9 : far + 2, -(10**9) : 10**9] = 0
        assert life.population == 2


@pytest.mark.parametrize(
    ("index", "value", "kind"),
    [
        ((37, 0), 1, IndexError),
        (_S[:, -1], 1, IndexError),
        (_S[::2, :], 1, InputError),
        (_S[0.5:, :], 1, InputError),
        (_S[:], 1, InputError),
        (_S[:3, :2], np.ones((3, 2)), InputError),
        (_S[:2, :1], [[1, 2]], InputError),
        (_S[:2, :1], "glider", InputError),
        (_S[:2, :2], 0.5, InputError),
        (_S[:2, :2], None, InputError),
    ],
    ids=str,
)
def test_a_wrong_write_changes_nothing(index, value, kind):
    with Life.from_array(SOUP, engine="numpy") as life:
        with pytest.raises(kind) as refusal:
            life[index] = value
        assert isinstance(refusal.value, InputError)
        assert np.array_equal(life, SOUP)


@pytest.mark.parametrize("duplicate", [Life.copy, copy.copy, copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize(
    "options", [{"food": 0.3, "expire": 9}, {"rule": "B01/S2", "topology": "infinite"}, {"engine": "numpy"}], ids=str
)
def test_a_copy_is_independent_and_goes_on_alike(duplicate, options):
    with Life.from_array(SOUP, **options) as life:
        life.step(3)
        with duplicate(life) as twin:
            twin.step(8)
            assert (life.generation, twin.generation, twin.engine) == (3, 11, life.engine)
            life.step(8)
            assert np.array_equal(life, twin)
            assert twin.randomize(seed=1) == life.randomize(seed=1)
            assert np.array_equal(life, twin)


def test_a_tree_is_pickled_as_a_tree():
    with Life.from_pattern("gosper-glider-gun", engine="hashlife") as life:
        life.step(30 * 10**30)
        with pickle.loads(pickle.dumps(life)) as twin:
            assert twin.population == 36 + 5 * 10**30


@pytest.mark.parametrize("rule", ["HighLife", "Star Wars", "R12,C0,S200-400,B300-330", "WireWorld"])
def test_a_new_rule_keeps_the_cells(rule):
    with Life.from_array(SOUP) as life, Life.from_array(SOUP, engine="numpy") as first:
        life.step(2)
        first.step(2)
        life.rule = rule
        with Life.from_array(first, rule=rule, engine="numpy") as expected:
            life.step(3)
            expected.step(3)
            assert np.array_equal(life, expected)
        assert (life.rule, life.generation) == (Rule.parse(rule), 5)


@pytest.mark.parametrize("rule", ["Life", "345/2/4:T9,9", "nonsense", 3])
def test_a_rule_that_cannot_be_set_changes_nothing(rule):
    with Life.from_array([[3, 1]], rule="Star Wars") as life:
        with pytest.raises(InputError):
            life.rule = rule
        assert (str(life.rule), life.to_array().tolist()) == ("345/2/4", [[3, 1]])


def test_packed_arrays_are_those_of_packbits(engine):
    packed = np.packbits(SOUP, axis=-1)
    untidy = packed | np.array([0, 0, 0, 0, 7], np.uint8)  # beyond the width
    with Life.from_array(untidy, packed=True, width=37, **engine) as life:
        assert (life.population, life.width) == (SOUP.sum(), 37)
        assert np.array_equal(life.to_array(packed=True), packed)
        assert np.array_equal(life.to_array(3, 1, 30, 5, packed=True), np.packbits(SOUP[1:6, 3:33], axis=-1))
    assert np.array_equal(Pattern.from_array(untidy, packed=True, width=37).to_array(packed=True), packed)
    with Batch.from_array([untidy], packed=True, width=37, **engine) as batch:
        assert np.array_equal(batch, [SOUP])
        assert np.array_equal(batch.to_array(packed=True), [packed])
    for wrong, width in (packed, 41), (packed, 32), (packed.astype(int), 37):
        with pytest.raises(InputError, match=r"[Pp]acked"):
            Life.from_array(wrong, packed=True, width=width, **engine)


class OnlyDlpack:
    def __init__(self, array):
        self.__dlpack__, self.__dlpack_device__ = array.__dlpack__, array.__dlpack_device__


class NeedsGradients:
    def __array__(self, dtype=None, copy=None):
        raise RuntimeError("detach it first")


def test_arrays_come_from_any_library():
    assert Pattern.from_array(OnlyDlpack(SOUP)) == Pattern.from_array(memoryview(SOUP)) == Pattern.from_array(SOUP)
    with Batch.from_array(OnlyDlpack(SOUP[None]), engine="numpy") as batch:
        assert np.array_equal(np.asarray(batch, dtype=float), [SOUP])
        with pytest.raises(ValueError, match="without a copy"):
            np.asarray(batch, copy=False)
    with pytest.raises(InputError, match="NeedsGradients: detach it first"):
        Life.from_array(NeedsGradients())


@pytest.mark.parametrize("topology", ["torus", "infinite"])
def test_a_trajectory_starts_with_the_present(topology, engine):
    with Life.from_pattern(GLIDER, width=9, height=8, topology=topology, **engine) as life:
        start, frames = life.to_pattern(), life.trajectory(3, every=4)
        assert life.generation == 8
    expected = [start.translated(step, step).cells().tolist() for step in range(3)]
    assert [Pattern.from_array(frame).cells().tolist() for frame in frames] == expected


def test_the_background_gives_the_true_cells():
    with Life.from_array(SOUP, rule="B01/S2", true_cells=False) as life, Batch.from_array([SOUP], "B01/S2") as batch:
        for background in (1, 0, 1):
            life.step()
            batch.step()
            assert life.background == background
            assert np.array_equal(life.to_array() ^ life.background, batch[0])


def test_patterns_combine_as_sets_do():
    random = np.random.default_rng(1)
    one, other = ({*map(tuple, random.integers(-40, 40, (900, 2)).tolist())} for _ in range(2))
    for far in (0, 10**25):
        a, b = (Pattern.from_cells(cells).translated(far, 0) for cells in (one, other))
        for combine in ("__or__", "__and__", "__xor__", "__sub__"):
            assert getattr(a, combine)(b) == Pattern.from_cells(getattr(one, combine)(other)).translated(far, 0)
    assert (GLIDER | GLIDER.translated(10**25, 0)).population == 10
    assert Pattern.parse(a.translated(-far, 0).to_rle()) == Pattern.from_cells(one)


def test_what_combining_keeps_and_refuses():
    a, b = (
        Pattern.from_array([[1, 2, 0]], "Star Wars:T5,5"),
        Pattern.from_cells([(1, 0), (2, 0)], "Star Wars", states=3),
    )
    assert [each.states().tolist() for each in (a | b, a & b, a ^ b, a - b)] == [[1, 3, 3], [2], [1, 3], [1]]
    assert (b | a).rule == a.rule
    assert a.translated(4, 0).cells().tolist() == [[0, 0], [4, 0]]
    for wrong in (lambda: a | GLIDER, lambda: a | b.translated(9, 0), lambda: Pattern.from_cells([(0.5, 1)])):
        with pytest.raises(InputError):
            wrong()
    with pytest.raises(TypeError):
        GLIDER | 1


def test_a_pattern_evolves_far_or_without_opengl():
    assert GLIDER.evolved(4 * 10**20) == GLIDER.translated(10**20, 10**20)
    code = "import sys, gol_gpu; print(gol_gpu.Pattern.load('glider').evolved(8).generation, 'moderngl' in sys.modules)"
    assert python(code) == "8 False"


def test_boards_work_from_any_thread():
    """In a process of its own, since the tests keep the context on their thread."""
    assert (
        python("""
import threading, numpy as np
from concurrent.futures import ThreadPoolExecutor
from gol_gpu import Batch, Life
made = []
first = threading.Thread(target=lambda: made.append(Life.from_pattern("glider")))
first.start(), first.join()

def work(seed):
    with Life(width=64, height=64) as life, Batch.from_seeds([seed], width=64, height=64) as batch:
        life.randomize(seed=seed)
        for _ in range(10):
            life.step(3), batch.step(3), made[0].step(4)
        return np.array_equal(life, batch[0]) and life.population > 0

with ThreadPoolExecutor(4) as pool:
    print(all(pool.map(work, range(8))), made[0].bbox)
""")
        == "True (80, 80, 3, 3)"
    )


def test_what_a_notebook_shows(home):
    with Life.from_pattern(Pattern.parse('#N <b onload="x">\nbo$2bo$3o9$2o$2o!')) as life:
        movie, table = life.animate(4, pixels=(32, 32))._repr_html_(), life.census()._repr_html_()
        assert life.record(4)._repr_png_().startswith(b"\x89PNG")
    assert ("data:image/gif" in movie, "<b" in movie, "&lt;b onload=&quot;x" in movie) == (True, False, True)
    assert (table.count("<img"), "<td>Glider</td>" in table) == (2, True)


def test_long_work_shows_progress_in_a_notebook(monkeypatch):
    shown = []

    def display(bundle, **options):
        shown.append(bundle["text/plain"])
        return types.SimpleNamespace(update=display)

    kernel = types.SimpleNamespace(get_ipython=lambda: types.SimpleNamespace(kernel=None))
    monkeypatch.setitem(sys.modules, "IPython", kernel)
    monkeypatch.setitem(sys.modules, "IPython.display", types.SimpleNamespace(display=display))
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    for board in (Life.from_array(SOUP), Batch.from_array([SOUP])):
        shown.clear()
        with board:
            board.step(50)
        assert (" of 50 generations" in shown[0], shown[-1]) == (True, "")
