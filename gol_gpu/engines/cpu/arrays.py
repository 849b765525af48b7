"""Arrays that routines can work in."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from gol_gpu.engines.cpu.native.rows import Rows
from gol_gpu.model.packed import Words

_VECTOR_BYTES = 64  # of the widest, and of a line of the cache


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Starts at a line of the cache, and has a vector's worth of memory before and after it that may be read."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 3 * _VECTOR_BYTES, np.uint8)
    start = _VECTOR_BYTES + -memory.ctypes.data % _VECTOR_BYTES
    return memory[start : start + size].view(dtype).reshape(shape)


def described(rows: Words) -> Rows:
    """For a routine, (planes, height, words) packed rows that are part of an array from `aligned_zeros`."""
    planes, height, words = rows.shape
    plane_bytes, pitch, _ = rows.strides
    return Rows(start=rows.ctypes.data, planes=planes, height=height, words=words, plane_bytes=plane_bytes, pitch=pitch)
