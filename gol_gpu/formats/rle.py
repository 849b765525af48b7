"""Run-length encoded patterns: the header, the comments and the place on the grid."""

import re
from collections.abc import Iterator

from gol_gpu.formats.rle_cells import decode_cells, encode_cells
from gol_gpu.formats.text import Text, comment_text
from gol_gpu.model.errors import InputError
from gol_gpu.model.pattern import PatternData
from gol_gpu.model.rect import WORLD, Rect
from gol_gpu.model.rule import LIFE, Rule, grid_of
from gol_gpu.model.topology import Topology

_HEADER = re.compile(rb"^[ \t]*(?:x|rule)[ \t]*=.*", re.MULTILINE | re.IGNORECASE)
_HEADER_FIELDS = re.compile(
    rb"\s*(?:x\s*=\s*(?P<width>-?\d{1,30})[\s,;]*(?:y\s*=\s*(?P<height>-?\d{1,30})[\s,;]*)?)?"
    rb"(?:rule\s*=(?P<rule>.*))?",
    re.IGNORECASE,
)
_COMMENT = re.compile(rb"^[ \t]*#(.?)(.*)", re.MULTILINE)
_FIRST_CELLS = re.compile(rb"^[ \t]*[^#\s].*", re.MULTILINE)
_LOOKS_LIKE_CELLS = re.compile(rb"[ \t]*(?:[\dbo \t]+$|[\dboxyA-X. \t]*[$!]|\d*[bo]\d+[bo])", re.IGNORECASE)
_POSITION = re.compile(rb"\s*(-?\d{1,30})[\s,]+(-?\d{1,30})\s*")
_EXTENDED_FIELD = re.compile(rb"(pos|gen)\s*=\s*(\S*(?:(?<=,)\s*\S*)?)", re.IGNORECASE)


def sniff(text: Text) -> bool:
    first = _FIRST_CELLS.search(text.data)
    return bool(first and (_LOOKS_LIKE_CELLS.match(first[0]) or _HEADER.search(text.data)))


def read(text: Text) -> PatternData:
    header = _HEADER.search(text.data)
    first = header or _FIRST_CELLS.search(text.data)
    cells_start = header.end() if header else first.start() if first else 0
    next_line = _FIRST_CELLS.search(text.data, cells_start)
    rule, generation, name, author, comments = LIFE, 0, "", "", []
    position: tuple[int, int] | None = None
    for line in _COMMENT.finditer(text.data, 0, next_line.start() if next_line else len(text.data)):
        letter, rest = line.groups()
        if (letter + rest).upper().startswith(b"CXRLE"):
            position, generation = _extended_fields(text, line, position, generation)
        elif letter in (b"N", b"n") and not name:
            name = comment_text(rest)
        elif letter in (b"O", b"o") and not author:
            author = comment_text(rest)
        elif letter in (b"P", b"R", b"p") and (place := _POSITION.fullmatch(rest)):
            position = position or (int(place[1]), int(place[2]))
        elif letter in (b"r", b"R"):
            rule = _rule(text, rest, line.start())
        else:
            comments.append(comment_text(rest if letter in b"CcDdNnOo" else letter + rest))

    size = 0, 0
    if header:
        fields = _HEADER_FIELDS.fullmatch(header[0])
        if not fields:
            raise text.error("the header should read like 'x = 3, y = 3, rule = B3/S23'", header.start())
        size = int(fields["width"] or 0), int(fields["height"] or 0)
        if spelled := (fields["rule"] or b"").strip(b" \t,;"):
            rule = _rule(text, spelled, header.start())

    grid = grid_of(rule)
    cells = decode_cells(text, cells_start, *_origin(text, grid, position, size))
    if cells.bounds and not grid.rect.covers(cells.bounds):
        x, y, width, height = cells.bounds
        raise text.error(f"its {width}x{height} cells at ({x}, {y}) do not fit on its own grid, a {grid}")
    return PatternData(cells, rule, generation, name, author, tuple(comments))


def _rule(text: Text, spelled: bytes, offset: int) -> Rule:
    try:
        return Rule.parse(spelled.decode().strip())
    except InputError as error:
        raise text.error(str(error), offset) from None


def _extended_fields(
    text: Text, line: re.Match[bytes], position: tuple[int, int] | None, generation: int
) -> tuple[tuple[int, int] | None, int]:
    for key, value in _EXTENDED_FIELD.findall(line[0]):
        if key.lower() == b"pos" and (place := _POSITION.fullmatch(value)):
            position = int(place[1]), int(place[2])
        elif key.lower() == b"gen" and re.fullmatch(rb"\d[\d,]{0,99}", value):
            generation = int(value.replace(b",", b""))
        else:
            raise text.error("this line should read like '#CXRLE Pos=-5,7 Gen=100'", line.start())
    return position, generation


def _origin(text: Text, grid: Topology, position: tuple[int, int] | None, size: tuple[int, int]) -> tuple[int, int]:
    """Where Golly puts the first cell, counted from the grid's top-left corner."""
    if position is None:
        fits = 0 < size[0] <= grid.rect.width and 0 < size[1] <= grid.rect.height
        if grid.kind == "infinite" or not fits:
            return 0, 0
        position = -(size[0] // 2), -(size[1] // 2)
    if not WORLD.covers(Rect(*position, 1, 1)):
        raise text.error("its position lies beyond 10^18, the largest coordinate")
    return position[0] + grid.centre[0], position[1] + grid.centre[1]


def write(pattern: PatternData) -> Iterator[bytes]:
    grid = grid_of(pattern.rule)
    x, y, width, height = pattern.cells.bounds or Rect(*grid.centre, 0, 0)
    if not WORLD.covers(Rect(x, y, width, height)):
        raise InputError("The cells have moved beyond 10^18, the largest coordinate that a file can hold.")
    lines = []
    if x or y or pattern.generation or grid.kind != "infinite":
        generation = f" Gen={pattern.generation}" if pattern.generation else ""
        # Golly honours this line only as the first.
        lines.append(f"#CXRLE Pos={x - grid.centre[0]},{y - grid.centre[1]}{generation}")
    lines += [f"#{letter} {value}" for letter, value in (("N", pattern.name), ("O", pattern.author)) if value]
    lines += [f"#C {comment}".rstrip() for comment in pattern.comments]
    lines.append(f"x = {width}, y = {height}, rule = {pattern.rule}\n")
    yield "\n".join(lines).encode()
    yield from encode_cells(pattern.cells)
