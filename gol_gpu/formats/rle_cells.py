"""The cells of an RLE file (`bo$2bo$3o!`), read and written with numpy, a chunk at a time."""

import re
from collections.abc import Iterator

import numpy as np

from gol_gpu.formats.text import Text
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.memory import require_host_memory
from gol_gpu.model.packed import WORD, Ints
from gol_gpu.model.rect import MAX_COORDINATE

MAX_LIVE_CELLS = 1 << 32
MAX_RUN = 1 << 27  # a run fills one row of each block it crosses, so it costs 4.5 bytes a cell
LINE_LENGTH = 70
_CHUNK = 1 << 18
_MAX_DIGITS = 19
_POWERS = 10 ** np.arange(_MAX_DIGITS, dtype=np.int64)

_BAD, _SPACE, _DIGIT, _DEAD, _LIVE, _ROW = range(6)
_KINDS = np.full(256, _BAD, np.uint8)
for _kind, _letters in enumerate([b"", b" \t\n", b"0123456789", b"b.", b"oAxy", b"$"]):
    _KINDS[list(_letters)] = _kind

_COMMENT_LINE = re.compile(rb"^[ \t]*#.*", re.MULTILINE)
_END_OF_RUN = re.compile(rb"[^\d\s]")
_HIGHER_STATE = re.compile(rb"[B-X]|[p-y][A-X]")
_LINE = re.compile(rb".{0,%d}\D" % (LINE_LENGTH - 1))


def decode_cells(text: Text, start: int, left: int, top: int) -> CellSet:
    """The cells from offset `start` on, with the first at (left, top)."""
    data = text.data
    end = data.find(b"!", start)
    if data.find(b"#", start, end if end >= 0 else None) >= 0:
        data = _COMMENT_LINE.sub(lambda comment: b" " * len(comment[0]), data)
        end = data.find(b"!", start)
    end = end if end >= 0 else len(data)
    if data.find(b"o", start, end) < 0 <= data.find(b"O", start, end) and data.find(b".", start, end) < 0:
        data = data.lower()  # typed in capitals; B and O cannot be states without '.' for the dead ones
    if state := _HIGHER_STATE.search(data, start, end) if not data[start:end].islower() else None:
        raise text.error(f"'{state[0].decode()}' is a cell state that a two-state rule lacks", state.start())

    parts, x, y, population = [], left, top, 0
    while start < end:
        boundary = _END_OF_RUN.search(data, min(start + _CHUNK, end), end)
        stop = boundary.end() if boundary else end
        kinds, counts, offsets = _runs(text, np.frombuffer(data, np.uint8, stop - start, start), start)
        start = stop
        if not len(kinds):
            continue
        is_row, is_live = kinds == _ROW, kinds == _LIVE
        # Sums may wrap around in 64 bits, but not before one of them has left the allowed range.
        travelled = np.cumsum(np.where(is_row, 0, counts))
        last_row = np.maximum.accumulate(np.where(is_row, np.arange(len(kinds)), -1))
        ends = np.where(last_row < 0, x + travelled, left + travelled - travelled[last_row])
        rows = y + np.cumsum(np.where(is_row, counts, 0))
        if (beyond := (ends > MAX_COORDINATE + 1) | (rows > MAX_COORDINATE)).any():
            raise text.error("the cells reach beyond 10^18, the largest coordinate", offsets[beyond][0])
        x, y, lengths = int(ends[-1]), int(rows[-1]), counts[is_live]
        if (too_long := lengths > MAX_RUN).any():
            problem = f"a run of {lengths[too_long][0]:,} live cells is past the limit of {MAX_RUN:,}"
            raise text.error(problem, offsets[is_live][too_long][0])
        population += int(lengths.sum())
        if population > MAX_LIVE_CELLS:
            raise text.error(f"it holds more than {MAX_LIVE_CELLS:,} live cells, the limit for a file")
        require_host_memory(int(lengths.sum()) // WORD * 100, f"Reading {text.source}")
        parts.append(CellSet.from_runs(ends[is_live] - lengths, rows[is_live], lengths))
    return CellSet.union(parts)


def _runs(text: Text, chunk: np.ndarray, start: int) -> tuple[np.ndarray, Ints, Ints]:
    """Each run's kind, count and offset in the file."""
    kinds = _KINDS[chunk]
    if (kinds == _BAD).any():
        offset = start + int(np.argmax(kinds == _BAD))
        raise text.error(f"{text.character(offset)} is not part of RLE, which has b, o, $, ! and counts", offset)
    offsets = np.flatnonzero(kinds != _SPACE)
    letters, kinds, offsets = chunk[offsets], kinds[offsets], offsets + start
    # A stray count before the '!' is harmless, and some well-known files have one.
    if len(kinds) and kinds[-1] == _DIGIT and start + len(chunk) == len(text.data):
        raise text.error("the cells break off in the middle of a count", offsets[-1])
    tags = np.flatnonzero(kinds != _DIGIT)
    digits = np.diff(tags, prepend=-1) - 1
    counts = np.zeros(len(tags), np.uint64)
    for place in range(min(int(digits.max(initial=0)), _MAX_DIGITS)):
        longer = np.flatnonzero(digits > place)
        counts[longer] += (letters[tags[longer] - 1 - place] - ord("0")).astype(np.uint64) * 10**place
    if (huge := (digits > _MAX_DIGITS) | (counts > 2 * MAX_COORDINATE)).any():
        raise text.error("a count reaches beyond 10^18, the largest coordinate", offsets[tags[huge][0]])
    # Golly reads a count of 0 as 1.
    return kinds[tags], np.maximum(counts, 1).astype(np.int64), offsets[tags]


def encode_cells(cells: CellSet) -> Iterator[bytes]:
    """Lines of at most 70 characters, from the bounding box's corner to the closing `!`."""
    line = b""
    for tokens in _tokens(cells):
        *whole, line = _LINE.findall(line + tokens)
        yield b"\n".join([*whole, b""])
    yield line + b"\n"


def _tokens(cells: CellSet) -> Iterator[bytes]:
    if cells.bounds:
        left, x, y = cells.bounds.x, cells.bounds.x, cells.bounds.y
        for points in cells.points():
            xs, ys = points[:, 0], points[:, 1]
            heads = np.flatnonzero(np.concatenate([[True], (xs[1:] != xs[:-1] + 1) | (ys[1:] != ys[:-1])]))
            starts, rows, lengths = xs[heads], ys[heads], np.diff(heads, append=len(xs))
            drops = np.diff(rows, prepend=y)
            gaps = starts - np.where(drops > 0, left, np.concatenate([[x], (starts + lengths)[:-1]]))
            counts = np.column_stack([drops, gaps, lengths]).reshape(-1)
            letters = np.tile(np.frombuffer(b"$bo", np.uint8), len(heads))
            yield _spell(counts[counts > 0], letters[counts > 0])
            x, y = int(xs[-1]) + 1, int(ys[-1])
    yield b"!"


def _spell(counts: Ints, letters: np.ndarray) -> bytes:
    digits = np.where(counts > 1, np.searchsorted(_POWERS, counts, side="right"), 0)
    ends = np.cumsum(digits + 1) - 1
    spelled = np.empty(ends[-1] + 1, np.uint8)
    spelled[ends] = letters
    for place in range(int(digits.max())):
        longer = np.flatnonzero(digits > place)
        spelled[ends[longer] - 1 - place] = counts[longer] // _POWERS[place] % 10 + ord("0")
    return spelled.tobytes()
