"""Steps the 32 x 32 cells in the planes' registers by a decision diagram.

Most of a machine is wire or space. So after the first generation, only the cells beside a change are looked up.
"""

import numpy as np

from gol_gpu.engines.hashlife import layout
from gol_gpu.engines.hashlife.layout import CHANGED_REGISTERS, FIRST_PLANE, STATE_REGISTERS
from gol_gpu.engines.hashlife.native.intrinsics import Pointer, advanced, inlined, lowest_bit, pointer_to

_SIDE, _MARGIN, _REGISTER_BYTES = 32, 8, 128


@inlined
def _row(plane: int, y: int) -> int:
    """Where `vectors` puts it."""
    return plane * _SIDE + (y & 3) * 8 + (y >> 2)


@inlined
def _unpack(rows: Pointer, planes: int, states: Pointer, occupied: Pointer) -> None:
    for cell in range(_SIDE * _SIDE):
        states[cell] = 0
    for y in range(_SIDE):
        occupied[y] = 0
        for plane in range(planes):
            bits = np.int64(rows[_row(plane, y)])
            occupied[y] |= bits
            while bits:
                states[y * _SIDE + lowest_bit(bits)] |= 1 << plane
                bits &= bits - 1


@inlined
def _find_changes(header: Pointer, states: Pointer, changed: Pointer, margin: int, changes: Pointer) -> int:
    """Lists each as its cell, above its new state. Returns how many there are."""
    offsets, steps = pointer_to(np.int32, header[layout.PROGRAM]), header[layout.PROGRAM_STEPS]
    entries, count = advanced(offsets, steps), 0
    for y in range(margin, _SIDE - margin):
        near = np.int64(changed[y - 1] | changed[y] | changed[y + 1])
        near = (near | near << 1 | near >> 1) & (1 << _SIDE - margin) - (1 << margin)
        while near:
            cell, entry = y * _SIDE + lowest_bit(near), 0
            for step in range(steps):
                entry = entries[entry + states[cell + offsets[step]]]
            changes[count] = cell << 8 | entry
            count += entry != states[cell]
            near &= near - 1
    return count


@inlined
def walk_diagram(header: Pointer, generations: int) -> None:
    planes, first = header[layout.PLANES], header[layout.REGISTERS] + FIRST_PLANE * _REGISTER_BYTES
    rows, states = pointer_to(np.uint32, first), pointer_to(np.uint8, first + planes * _REGISTER_BYTES)
    changed = advanced(rows, (planes + STATE_REGISTERS) * _SIDE)
    changes = advanced(changed, CHANGED_REGISTERS * _SIDE)
    _unpack(rows, planes, states, changed)
    for margin in range(_MARGIN - generations + 1, _MARGIN + 1):
        count = _find_changes(header, states, changed, margin, changes)
        for y in range(_SIDE):
            changed[y] = 0
        for index in range(count):
            cell, state = int(np.int64(changes[index])) >> 8, int(np.int64(changes[index])) & 0xFF
            y, x, flipped = cell >> 5, cell & _SIDE - 1, state ^ states[cell]
            states[cell] = state
            changed[y] |= 1 << x
            for plane in range(planes):
                rows[_row(plane, y)] ^= (flipped >> plane & 1) << x
