"""Arrays that machine code can work in."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_VECTOR_BYTES = 64  # of the widest, and of a line of the cache


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Returns zeros that start at a line of the cache, with a vector's worth of readable memory on each side.

    The system gives a page only when it is first written.
    """
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + 3 * _VECTOR_BYTES, np.uint8)
    start = _VECTOR_BYTES + -memory.ctypes.data % _VECTOR_BYTES
    return memory[start : start + size].view(dtype).reshape(shape)
