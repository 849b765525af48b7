"""What a soup of a search costs, in all and to the host."""

from collections import Counter
from collections.abc import Iterator

from gol_gpu.analysis.search.plan import LONGEST_LIFE
from gol_gpu.analysis.search.result import Search
from gol_gpu.api.life import Life
from gol_gpu.api.pattern import Pattern
from gol_gpu.api.search import search
from gol_gpu.bench.cases import Row
from gol_gpu.bench.figures import Figure
from gol_gpu.bench.traffic import counting
from gol_gpu.bench.verify import WrongCellsError
from gol_gpu.bench.workbench import Workbench

_SEED = "bench"
_CHECKED_SOUPS = 8


def soups(bench: Workbench) -> Iterator[Row]:
    torus, count = (
        bench.case(bench.who, bench.size(), most_seconds=1),
        bench.generations(1_000_000 if bench.has_card else 10_000),
    )
    yield from bench.time(torus)
    _verify(bench)
    found = _search(bench, count)
    yield Figure(f"speed of a search of {count:,} C1 soups of Life", [count / found.seconds], "soups a second")
    if torus.times:
        yield Figure(
            "time for a soup, census included", [found.seconds / count * torus.rate], "cell updates of the torus"
        )


def host(bench: Workbench) -> Iterator[Row]:
    count = bench.generations(1_000_000 if bench.has_card else 100_000)
    _verify(bench)
    with counting(f"a search of {count:,} soups") as traffic:
        _search(bench, count)
    yield traffic
    name = "host's time for a soup, with hashing and census and without the driver"
    yield Figure(name, [1e6 * (traffic.host_seconds - traffic.driver_seconds) / count], "microseconds")


def _search(bench: Workbench, count: int) -> Search:
    bench.tell(f"searching {count:,} soups")
    return search(count, seed=_SEED, device=bench.options["device"])


def _verify(bench: Workbench) -> None:
    expected: Counter[str] = Counter()
    for number in range(_CHECKED_SOUPS):
        with Life.from_pattern(Pattern.from_soup(f"{_SEED}{number}"), **bench.options) as life:
            life.run_until_stable(LONGEST_LIFE)
            expected.update(life.census().objects)
    if _search(bench, _CHECKED_SOUPS).objects != expected:
        raise WrongCellsError("the search")
