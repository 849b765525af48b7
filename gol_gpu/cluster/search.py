"""Gives each rank a searcher on its own device."""

from collections.abc import Sequence

from gol_gpu.analysis.search.plan import SearchPlan
from gol_gpu.analysis.search.searcher import Searcher, Work
from gol_gpu.cluster.team import Each, Team
from gol_gpu.model.packed import Ints


class SpreadSearchers:
    def __init__(self, team: Team, plan: SearchPlan) -> None:
        self._team, self.size = team, team.size
        self._searchers = team.make(Searcher, plan)
        self.description = (
            " and ".join(dict.fromkeys(team.call(_description, self._searchers))) + f", {team.size} ranks"
        )

    def work(self, hands: Sequence[Ints], seconds: float | None) -> list[Work]:
        return self._team.call(Searcher.work, self._searchers, Each(hands), seconds)

    def close(self) -> None:
        self._team.drop(self._searchers)


def _description(searcher: Searcher) -> str:
    return searcher.description
