"""What a pattern file holds."""

from dataclasses import dataclass

from gol_gpu.model.cellset import CellSet
from gol_gpu.model.rule import LIFE, Rule


@dataclass(frozen=True)
class PatternData:
    """On a bounded grid, which the rule names, cells count from the grid's top-left corner."""

    cells: CellSet
    rule: Rule = LIFE
    generation: int = 0
    name: str = ""
    author: str = ""
    comments: tuple[str, ...] = ()
