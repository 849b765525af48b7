"""Rules, and their spellings."""

import re
from dataclasses import dataclass

from gol_gpu.model.errors import InputError, quoted
from gol_gpu.model.topology import Topology

_NAMES = {"life": "b3/s23", "conway": "b3/s23", "highlife": "b36/s23", "seeds": "b2/s"}
_SPELLINGS = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        r"b(?P<born>\d*)(?:[/_]?s(?P<stay>\d*)|/(?P<bare>\d*))?",
        r"s(?P<stay>\d*)(?:[/_]?b(?P<born>\d*))?",
        r"(?P<stay>\d*)/(?P<born>\d*)",
    )
]


@dataclass(frozen=True, repr=False, init=False)
class Rule:
    """What a cell becomes, given its neighbours. Make one with `Rule.parse`; `str` is its canonical name."""

    _births: frozenset[int]
    _survivals: frozenset[int]
    _grid: Topology

    def __init__(self, *arguments: object) -> None:
        raise InputError("Make a rule with Rule.parse('B3/S23').")

    @classmethod
    def parse(cls, text: "str | Rule") -> "Rule":
        """Reads `B3/S23`, `b3s23`, `23/3` and the like, with or without a grid such as `:T100,80`."""
        if isinstance(text, Rule):
            return text
        if not isinstance(text, str):
            raise InputError(f"A rule is text such as 'B3/S23', not {quoted(text)}.")
        name, colon, suffix = text.partition(":")
        spelled = "".join(name.lower().split())
        spelled = _NAMES.get(spelled, spelled)
        match = next(filter(None, (spelling.fullmatch(spelled) for spelling in _SPELLINGS)), None)
        if not match:
            raise InputError(
                f"{quoted(text)} is not a rule that gol-gpu runs: give birth and survival counts, as in B3/S23 or 23/3."
            )
        counts = match.groupdict("")
        births = frozenset(map(int, counts["born"]))
        survivals = frozenset(map(int, counts["stay"] + counts.get("bare", "")))
        if 9 in births | survivals:
            raise InputError(f"The rule {quoted(text)} counts 9 neighbours, but a cell has only 8.")
        if 0 in births:
            raise InputError(f"The rule {quoted(text)} has B0 (birth from nothing), which gol-gpu does not run.")
        return _rule(births, survivals, Topology.parse(suffix) if colon else Topology())

    @property
    def states(self) -> int:
        return 2

    def __str__(self) -> str:
        births, survivals = ("".join(map(str, sorted(counts))) for counts in (self._births, self._survivals))
        return f"B{births}/S{survivals}{self._grid.suffix}"

    def __repr__(self) -> str:
        return f"Rule.parse({str(self)!r})"


# Functions rather than methods: Rule is public, and these are not.


def _rule(births: frozenset[int], survivals: frozenset[int], grid: Topology) -> Rule:
    rule = object.__new__(Rule)
    vars(rule).update(_births=births, _survivals=survivals, _grid=grid)
    return rule


def lives(rule: Rule, alive: bool, neighbours: int) -> bool:
    """Whether a cell is alive in the next generation."""
    return neighbours in (rule._survivals if alive else rule._births)


def grid_of(rule: Rule) -> Topology:
    return rule._grid


def on_grid(rule: Rule, grid: Topology) -> Rule:
    return _rule(rule._births, rule._survivals, grid)


def without_grid(rule: Rule) -> Rule:
    return on_grid(rule, Topology())


LIFE = Rule.parse("B3/S23")
