"""When to try the other engine, and whether it has won. This is arithmetic on times, and touches no board.

A trial does real work. It is won as soon as it is ahead of where the old engine would have been, and lost when it
falls behind by its stake. All the stakes that are lost stay within a small share of the job.
"""

import math
from dataclasses import dataclass

LOST_SHARE = 0.06
_FIRST_TRIAL_SECONDS = 0.04
_LEAST_SPACING, _MOST_SPACING = 1.3, 3  # between the times of two trials, as a ratio
_SHORTEST_SLICE = 0.02
_LEAST_STAKE = 6  # in the time of one move: HashLife starts by learning the commonest squares
_CLOSE = 1 / 3  # of the other's speed
_WORK_PER_MOVE = 20  # before the first trial, in the time of one move; unless the job is that many times longer still
_MOST_COUNTED = 1 << 900  # generations: within a float


@dataclass
class _Speed:
    """Of an engine's last quarter or so. One gets faster as a soup cools, and HashLife moves in leaps."""

    generations: float = 0
    seconds: float = 0
    total_seconds: float = 0

    def note(self, generations: int, seconds: float) -> None:
        self.total_seconds += seconds
        kept = math.exp(-seconds / max(self.total_seconds / 4, _SHORTEST_SLICE))
        self.generations = self.generations * kept + min(generations, _MOST_COUNTED)
        self.seconds = self.seconds * kept + seconds

    def seconds_for(self, generations: int) -> float:
        return min(generations, _MOST_COUNTED) * self.seconds / self.generations if self.generations else math.inf


@dataclass
class _Trial:
    stake: float
    most_stake: float  # for an engine that is nearly as fast: HashLife gains speed as it learns
    behind: float  # in seconds


class Race:
    def __init__(self) -> None:
        self.seconds = 0.0  # of all the work
        self._has_begun = False
        self._lost = 0.0
        self._pace_when_lost = 0.0  # seconds per generation, of the engine that won
        self._looked_at, self._has_just_won = 0.0, False
        self._speed, self._rival = _Speed(), _Speed()  # the second is the other engine's, when it last ran
        self._trial: _Trial | None = None

    @property
    def slice_seconds(self) -> float:
        """How long to work before the next decision. It also limits HashLife's steps, which count only when done."""
        return max(self._trial.stake / 4 if self._trial else self.seconds / 4, _SHORTEST_SLICE)

    def forecast(self, generations: int) -> float:
        """The seconds that so many would take the present engine."""
        return self._speed.seconds_for(generations)

    def note(self, generations: int, seconds: float) -> None:
        """Takes a slice of work. The race begins after the first generation, whose time is mostly a compiler's."""
        if not self._has_begun:
            self._has_begun = generations > 0
            return
        self.seconds += seconds
        self._speed.note(generations, seconds)
        if not self._trial and 2 * self._speed.seconds_for(1) < self._pace_when_lost:
            # The board has changed so much that what was learnt of it no longer holds.
            self._lost, self._pace_when_lost, self._rival = 0.0, 0.0, _Speed()
        if trial := self._trial:
            trial.behind += seconds - (self._rival.seconds_for(generations) if generations else 0)
            if trial.behind < 0:
                self.end_trial()

    @property
    def _lead(self) -> float:
        """How many times as fast as the other the present engine is."""
        return self._rival.seconds_for(1) / self._speed.seconds_for(1) if self._speed.generations else 0

    @property
    def is_trial_due(self) -> bool:
        """The slower the other engine was, the longer the board will take to come to suit it."""
        spacing = min(max(math.sqrt(self._lead), _LEAST_SPACING), _MOST_SPACING)
        if not self._rival.seconds:
            spacing = _LEAST_SPACING
        elif self._has_just_won and self._lead > _CLOSE:
            spacing = _MOST_SPACING  # or two engines that are level would take turns, and HashLife never get going
        has_a_speed = self._speed.generations > 0 or self._rival.seconds > 0
        return (
            self._trial is None and has_a_speed and self.seconds >= max(self._looked_at * spacing, _FIRST_TRIAL_SECONDS)
        )

    def _budget(self, generations: int) -> float:
        return LOST_SHARE * (self.seconds + self.forecast(generations)) - self._lost

    def can_afford_trial(self, generations: int, moving_seconds: float) -> bool:
        """With so many generations to go."""
        budget, least = self._budget(generations), (_LEAST_STAKE + 1) * moving_seconds
        return budget >= least * (1 if self.seconds >= _WORK_PER_MOVE * moving_seconds else _WORK_PER_MOVE)

    def begin_trial(self, generations: int, moving_seconds: float) -> None:
        """However long the job looks, the stakes grow only as it goes on."""
        most_stake = min(self._budget(generations) - moving_seconds, self.seconds) / 2
        stake = max(most_stake / 2, _LEAST_STAKE * moving_seconds)
        self._trial = _Trial(stake, max(stake, most_stake), moving_seconds)
        self._rival, self._speed = self._speed, _Speed()

    @property
    def is_trial_lost(self) -> bool:
        """Never while it is catching up."""
        trial, lead = self._trial, self._lead
        return trial is not None and lead < 1 and trial.behind > (trial.most_stake if lead > _CLOSE else trial.stake)

    def end_trial(self, moving_seconds: float | None = None) -> None:
        """With the time that it took to move back, if the board did. A trial that cannot begin ends so, too."""
        if self._trial and moving_seconds is not None:
            self._lost += self._trial.behind + moving_seconds
            self._speed, self._rival = self._rival, self._speed
            self._pace_when_lost = self._speed.seconds_for(1)
        self._has_just_won = self._trial is not None and moving_seconds is None
        self._trial, self._looked_at = None, self.seconds
