"""Arrays to and from bounded boards, in many bands, chunks and threads."""

import numpy as np
import pytest
from helpers import board_of

from gol_gpu import InputError, Life
from gol_gpu.engines.gpu.bounded import transfer
from gol_gpu.support import threads


@pytest.fixture(autouse=True)
def _small_pieces(monkeypatch):
    monkeypatch.setattr(transfer, "_BITS_PER_READ", 100_000)
    monkeypatch.setattr(transfer, "_BITS_PER_WRITE", 20_000)
    monkeypatch.setattr(threads, "CHUNK_BYTES", 3000)
    monkeypatch.setattr(threads.os, "cpu_count", lambda: 3)


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize(("rule", "states"), [("B3/S23", 2), ("/2/3", 3), ("345/2/200", 200)])
@pytest.mark.parametrize("shape", [(1, 1), (7, 33), (64, 128), (151, 1101)])
def test_arrays_come_back_whole_or_in_part_and_step_rightly(device, monkeypatch, shape, rule, states, topology):
    monkeypatch.setattr(device, "max_texture_side", 32)
    random = np.random.default_rng(1)
    cells = np.where(random.random(shape) < 0.7, random.integers(2, size=shape), random.integers(states, size=shape))
    options = {"rule": rule, "topology": topology}
    with Life.from_array(cells, **options) as life, Life.from_array(cells, engine="numpy", **options) as reference:
        assert (len(board_of(life).slabs) > 2) == (shape[1] > 1024)
        assert np.array_equal(life.to_array(), cells)
        assert life.population == np.count_nonzero(cells)
        for _ in range(10):
            (top, bottom), (left, right) = (sorted(random.integers(side + 1, size=2).tolist()) for side in shape)
            assert np.array_equal(life.to_array(left, top, right - left, bottom - top), cells[top:bottom, left:right])
        life.step(5)
        reference.step(5)
        assert np.array_equal(life.to_array(), reference.to_array())


@pytest.mark.parametrize("dtype", [bool, np.uint8, np.int16, ">u4", np.float32])
def test_any_type_and_order_of_array(dtype):
    cells = np.random.default_rng(2).integers(2, size=(300, 500)).astype(dtype)
    for view in (cells, cells.T, cells[::-2, ::3]):
        with Life.from_array(view) as life:
            assert np.array_equal(life.to_array(), view)


@pytest.mark.parametrize(("dtype", "bad"), [(np.uint8, 2), (np.int16, -1), (np.int16, 256), (float, 0.5)])
def test_the_first_bad_cell_is_named(dtype, bad):
    cells = np.zeros((300, 500), dtype)
    cells[190, 7] = cells[191, 2] = cells[201, 0] = bad
    with pytest.raises(InputError, match=rf"Cells must be 0 or 1, but the array holds {bad} at \[190, 7\]\."):
        Life.from_array(cells)
