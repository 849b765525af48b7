"""Plaintext patterns (`.cells`): a picture of `.` and `O`, with `!` comments."""

import re
from collections.abc import Iterator

import numpy as np

from gol_gpu.formats.files import MAX_FILE_BYTES
from gol_gpu.formats.text import Text, comment_text
from gol_gpu.model.cellset import CellSet
from gol_gpu.model.errors import InputError
from gol_gpu.model.pattern import PatternData
from gol_gpu.model.rect import Rect

_ROW = rb"[ \t]*[.Oo*]+[ \t]*"
_START = re.compile(rb"\s*(?:#.*\s*)*+(?:!|" + _ROW + rb"(?:\n|\Z))")
_PROSE = re.compile(rb"(?=[^#.*])(?=.*[ac-np-zA-NP-Z]{2})[^$=]*")
_RLE_SIGN = re.compile(rb"^[ \t]*(?:[xX][ \t]*=|[\dbo.]*[$]|[\dbo]+!)", re.MULTILINE)
_LINES = re.compile(rb"[ \t]*(.*)\n?")
_NOT_A_CELL = re.compile(rb"[^.Oo*]")
_CHUNK = 1 << 20


def sniff(text: Text) -> bool:
    head = text.data[:4096]
    return bool(_START.match(text.data) or _title_end(head)) and not _RLE_SIGN.search(text.data)


def _title_end(head: bytes) -> int:
    """Where the prose that was pasted above a picture ends; 0 if there is none."""
    for line in _LINES.finditer(head):
        if _START.match(line[0]):
            return line.start()
        if line[1].strip() and not _PROSE.fullmatch(line[1]):
            break
    return 0


def read(text: Text) -> PatternData:
    fields, comments, parts = {"name": "", "author": ""}, [], []
    rows: list[bytes] = []
    first_row, held, started = 0, 0, False
    for line in _LINES.finditer(text.data, _title_end(text.data[:4096])):
        row = line[1].rstrip()
        if row.startswith((b"!", b"#")):
            comment = comment_text(row[1:])
            key, colon, value = comment.partition(":")
            if colon and fields.get(key.lower()) == "":
                fields[key.lower()] = value.strip()
            else:
                comments.append(comment)
        elif bad := _NOT_A_CELL.search(row):
            offset = line.start(1) + bad.start()
            raise text.error(f"{text.character(offset)} is not a cell; plaintext has . and O", offset)
        elif row or started:
            started = True
            rows.append(row)
            held += len(row) + 1
            if held > _CHUNK:
                parts.append(_cells(rows, first_row))
                rows, first_row, held = [], first_row + len(rows), 0
    cells = CellSet.union([*parts, _cells(rows, first_row)])
    return PatternData(cells, name=fields["name"], author=fields["author"], comments=tuple(comments))


def _cells(rows: list[bytes], first_row: int) -> CellSet:
    starts = np.cumsum([0, *map(len, rows)])
    live = np.flatnonzero(np.frombuffer(b"".join(rows), np.uint8) != ord("."))
    row = np.searchsorted(starts, live, side="right") - 1
    return CellSet.from_runs(live - starts[row], row + first_row, np.ones(len(live), np.int64))


def write(pattern: PatternData) -> Iterator[bytes]:
    area = pattern.cells.bounds or Rect(0, 0, 1, 1)
    if (area.width + 1) * area.height > MAX_FILE_BYTES:
        raise InputError(f"{area.width}x{area.height} cells are too many for plaintext; save them as .rle.")
    lines = [f"{key}: {value}" for key, value in (("Name", pattern.name), ("Author", pattern.author)) if value]
    yield "".join(f"!{line}\n" for line in [*lines, *pattern.comments]).encode()
    yield from picture(pattern.cells, area)


def picture(cells: CellSet, area: Rect) -> Iterator[bytes]:
    """Rows of `.` and `O`."""
    for band in area.split(area.width, max(1, 16 * _CHUNK // area.width)):
        rows = np.full((band.height, band.width + 1), ord("\n"), np.uint8)
        rows[:, :-1] = cells.to_array(band) * (ord("O") - ord(".")) + ord(".")
        yield rows.tobytes()
