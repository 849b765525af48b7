"""`gol-gpu patterns`: lists the library."""

from typing import Annotated

import typer

from gol_gpu import library
from gol_gpu.api.pattern import Pattern
from gol_gpu.cli.board import JsonFlag
from gol_gpu.cli.output import print_json, print_table, say
from gol_gpu.model.errors import quoted

_COLUMNS = ("name", "category", "rule", "width", "height", "population")


def patterns(
    query: Annotated[str, typer.Argument(metavar="[QUERY]", help="Part of a name or a category.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """List the patterns that can be opened by name."""
    rows = []
    for name in library.search(query):
        path = library.entries()[name]
        pattern = Pattern.load(path)
        rows.append((name, path.parent.name, str(pattern.rule), pattern.width, pattern.height, pattern.population))
    if as_json:
        print_json({"patterns": [dict(zip(_COLUMNS, row, strict=True)) for row in rows]})
    elif rows:
        print_table(_COLUMNS, [list(map(str, row)) for row in rows], right=(3, 4, 5))
    else:
        say(f"No pattern matches {quoted(query)}.")
