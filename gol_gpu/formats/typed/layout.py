"""Works out how a picture is written from a sample of its lines: what parts its cells, and which marks it uses."""

import re
from collections import Counter
from itertools import islice
from typing import NamedTuple

from gol_gpu.formats.typed.lines import Line
from gol_gpu.formats.typed.marks import BLANK, NO_MARK, looks_dead, marks_in

SIZE = re.compile(r"\s*+[1-9]\d{0,6}(?:(?:\s*+[,;x\u00d7]\s*+|\s++)\d{1,7}){0,2}[\s,;]*+")
_SEPARATORS = (";", "\t", "|", ",", " ", "")
_NEVER_A_ROW = re.compile(r"\s*+(?:!.*|#[A-Z]|#\S*+ \w\w.*|//.*|[=~]{3,}|)\s*+")
_SAMPLE_LINES = 200


class Layout(NamedTuple):
    separator: str  # empty where each character is a cell
    marks: str  # one or two, beside blanks
    width: int  # of most rows

    def holds(self, cells: str) -> bool:
        """Whether these are a row. Between two marks that touch, a space could be a dead cell or none."""
        if len(self.marks) > 1 and not self.separator:
            return not cells.strip().strip(self.marks)
        return not cells.strip(self.marks + BLANK)


def layout_of(lines: list[Line]) -> Layout | None:
    distinct = dict.fromkeys(line.text for line in lines)
    return _layout(list(islice(filter(_may_be_a_row, distinct), _SAMPLE_LINES)))


def _may_be_a_row(line: str) -> bool:
    return not _NEVER_A_ROW.fullmatch(line) and (_is_binary(line) or not SIZE.fullmatch(line))


def _is_binary(line: str) -> bool:
    return not line.strip("01,; \t")


def _layout(sample: list[str]) -> Layout | None:
    rows = {separator: _rows(sample, separator) for separator in _SEPARATORS}
    weights = {sep: sum(len(line) for line in rows[sep] if sep in line) for sep in _SEPARATORS}
    if not (most := max(weights.values())):
        return None
    separator = next(separator for separator in _SEPARATORS if 2 * weights[separator] >= most)
    marks = _marks(rows[separator])
    if separator == " " and len(marks) == 1 and not (marks in "01" and weights[" "] >= most):
        separator, marks = "", _marks(rows[""])  # the spaces are the other mark
    widths = Counter(len(cells.strip()) for cells in rows[separator].values())
    return Layout(separator, marks, max(widths, key=lambda width: (widths[width], width))) if marks else None


def _rows(sample: list[str], separator: str) -> dict[str, str]:
    """The lines that have at most two marks, and their cells."""
    rows = {}
    for line in sample:
        cells = marks_in(line, separator)
        used = set(cells) - {BLANK} if separator else set(cells.strip())
        if 0 < len(used) <= 2 and NO_MARK not in used:
            rows[line] = cells
    return rows


def _marks(rows: dict[str, str]) -> str:
    """The commonest, leaving out what may be a size above other marks, or a comment such as a line of #."""
    if any(not _is_binary(line) for line in rows):
        rows = {line: cells for line, cells in rows.items() if not SIZE.fullmatch(line)}
    hashed = [cells for cells in rows.values() if cells.lstrip().startswith("#")]
    counts = Counter("".join(cells.strip() for cells in rows.values() if not cells.lstrip().startswith("#")))
    del counts[BLANK]
    if len(counts) < 2 and all(looks_dead(mark) or any(mark in cells for cells in hashed) for mark in counts):
        counts.update("".join(hashed).replace(BLANK, "").replace("\t", ""))
    return "".join(mark for mark, _ in counts.most_common(2))
