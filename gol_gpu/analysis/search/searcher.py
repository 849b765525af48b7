"""Follows soups on one device, a round of generations at a time, until each has settled.

Before each round a soup gets a slot that fits its cells with room to grow at the speed of light, so it runs just as it
would on the infinite plane. Ships that have left it behind are taken off, and followed by arithmetic.
"""

import time
from typing import NamedTuple

import numpy as np

from gol_gpu.analysis.objects.orbits import Orbit, Phase
from gol_gpu.analysis.search.alone import run_alone
from gol_gpu.analysis.search.ash import AshCounter, Reading
from gol_gpu.analysis.search.findings import Findings
from gol_gpu.analysis.search.growth import GrowthWatch
from gol_gpu.analysis.search.plan import LONGEST_LIFE, MOST_CELLS, ROUND, SearchPlan
from gol_gpu.analysis.search.ships import CLEARANCE, SPACING, Flights, ShipBook
from gol_gpu.engines.table import GPU, open_engine
from gol_gpu.model.packed import Flags, Ints, Words, pack, unpack
from gol_gpu.model.shelves import UNIT, Shelves

_LARGEST_SIDE = 3000  # cells
# The empty lines that must part ships from their soup. If it catches up with them, it is run again with the next.
_GAPS = np.array([ROUND + CLEARANCE + 12, 128])
_STEADY_ROUNDS = 4  # in which a side must have moved out alike, before ships are looked for there
_LENIENT_EVERY = 32  # such rounds
_WOBBLE = 4  # cells, by which the phases of a ship may differ in length
_HASHED_EVERY = 32 * ROUND  # generations; a period that does not divide a round shows when the hash comes back
_STILL_ROUNDS = 1000  # with no side moving out: the soup is likely to have settled, with a longer period still
_CELLS_PER_NEW_SOUP = 60_000  # that it is reckoned to need
_COUNTED_AT_ONCE = 4096
_OUTWARD = np.array([-1, -1, 1, 1])

# The columns of the table of soups. The box is in the field, and the origin is where the soup's own (0, 0) lies there.
_NUMBER, _ATTEMPT, _GENERATION, _POPULATION, _LIFESPAN, _STILL_FOR, _HASH = range(7)
_ORIGIN, _BOX, _ADVANCE, _STEADY_FOR = slice(7, 9), slice(9, 13), slice(13, 17), slice(17, 21)
_COLUMNS = 21


class Work(NamedTuple):
    findings: Findings
    finished: Ints  # the numbers of their soups
    appetite: int  # how many more soups will keep the searcher busy


class Searcher:
    def __init__(self, plan: SearchPlan) -> None:
        self._plan = plan
        self._engine = open_engine(plan.setup._replace(engine=GPU))
        self._field = self._engine.open_field(plan.setup, plan.soup_count)
        self.description = f"{self._engine.device_name}, {self._field.kernel_name} kernel"
        self._ships, self._growth = ShipBook(plan.setup.rule), GrowthWatch()
        self._ash = AshCounter(plan.setup.rule, self._ships.shapes)
        self._waiting = np.zeros((0, 2), np.int64)  # numbers, and attempts so far
        self._soups = np.zeros((_COLUMNS, 0), np.int64)  # in the order of their numbers
        self._flights, self._readings, self._cells = Flights.none(), list[Reading](), 0
        self._settled = 0  # soups in the readings
        self._left_alone: list[int] = []
        self._found, self._finished = Findings(), list[Ints]()

    def work(self, numbers: Ints, seconds: float | None) -> Work:
        """Takes more soups, and works for about that long. With None, it only counts those that have settled."""
        self._engine.activate()
        self._waiting = np.concatenate([self._waiting, np.column_stack([numbers, numbers * 0])])
        if seconds is None and self._readings:
            self._count()
        deadline = time.perf_counter() + (seconds or 0)
        while time.perf_counter() < deadline:
            is_busy = bool(len(self._waiting) or self._soups.size)
            if self._left_alone:
                self._note(run_alone(self._plan, self._left_alone[-1]), np.array([self._left_alone.pop()]))
            elif self._readings and (not is_busy or self._settled >= _COUNTED_AT_ONCE):
                self._count()
            elif is_busy:
                self._admit()
                self._run_round()
            else:
                break
        found, finished, self._found, self._finished = self._found, self._finished, Findings(), []
        appetite = max(4 * self._field.comfortable_cells // _CELLS_PER_NEW_SOUP - len(self._waiting), 0)
        return Work(found, np.concatenate([numbers[:0], *finished]), appetite)

    def _note(self, found: Findings, numbers: Ints) -> None:
        self._found.add(found)
        self._finished.append(numbers)

    def _count(self) -> None:
        found, doubtful = self._ash.count(self._readings)
        self._note(found, np.setdiff1d(np.concatenate([each.soups for each in self._readings]), doubtful, True))
        self._left_alone += doubtful.tolist()
        self._readings, self._settled = [], 0

    def _admit(self) -> None:
        room = (self._field.comfortable_cells - self._cells) // _CELLS_PER_NEW_SOUP
        if len(arriving := self._waiting[: max(room, not self._soups.size)]):
            boxes = self._field.add(pack(self._plan.soups(arriving[:, 0]))[..., 0])
            soups = np.zeros((_COLUMNS, len(boxes)), np.int64)
            soups[[_NUMBER, _ATTEMPT]], soups[_BOX], soups[_ORIGIN] = arriving[: len(boxes)].T, boxes.T, boxes.T[:2]
            self._soups, self._waiting = np.hstack([self._soups, soups]), self._waiting[len(boxes) :]
            if (np.diff(self._soups[_NUMBER]) < 0).any():
                self._soups = self._soups.take(np.argsort(self._soups[_NUMBER], kind="stable"), axis=1)

    def _run_round(self) -> None:
        width, height = self._field.size
        while (shelves := Shelves.of(self._soups[_BOX].T, ROUND + 1, width)).size[1] > height:
            self._put_back(np.arange(self._soups.shape[1]) >= self._soups.shape[1] * 7 // 8)
        soups, self._cells = self._soups, int(np.prod(shelves.size) * UNIT.prod())
        boxes, populations, has_changed, hashes = self._field.advance(soups[_BOX].T, shelves, ROUND)
        moves = (shelves.moves * UNIT).T
        advance = (boxes.T - soups[_BOX] - np.vstack([moves, moves])) * _OUTWARD[:, None]
        is_steady = (advance > 0) & (abs(advance - soups[_ADVANCE]) <= _WOBBLE)
        soups[_STEADY_FOR] = (soups[_STEADY_FOR] + 1) * is_steady
        soups[_STILL_FOR] = (soups[_STILL_FOR] + 1) * ~(soups[_STEADY_FOR] >= _STEADY_ROUNDS).any(axis=0)
        soups[_GENERATION] += ROUND
        soups[_LIFESPAN] = np.where(populations == soups[_POPULATION], soups[_LIFESPAN], soups[_GENERATION])
        soups[_ORIGIN] += moves
        soups[_BOX], soups[_ADVANCE], soups[_POPULATION] = boxes.T, advance, populations
        self._take_ships()

        is_over = ~has_changed | (soups[_POPULATION] == 0)
        is_over |= self._has_long_period(hashes, ~is_over)
        is_growing = ~is_over & (
            (soups[_POPULATION] > MOST_CELLS)
            | self._growth.note(soups[_NUMBER], soups[_GENERATION], soups[_POPULATION])
        )
        side = np.maximum(*(soups[_BOX][2:] - soups[_BOX][:2]))
        is_lost = (side > _LARGEST_SIDE) | (soups[_STILL_FOR] > _STILL_ROUNDS) | (soups[_GENERATION] >= LONGEST_LIFE)
        is_lost &= ~is_over & ~is_growing
        is_unsure = self._may_meet_ships(is_over) & ~is_lost & ~is_growing
        is_lost |= is_unsure & (soups[_ATTEMPT] == len(_GAPS) - 1)
        self._left_alone += soups[_NUMBER, is_lost].tolist()
        self._waiting = np.concatenate([soups[:2, is_unsure & ~is_lost].T + np.array([0, 1]), self._waiting])
        if len(growing := soups[_NUMBER, is_growing]):
            self._note(Findings(soups=len(growing), unsettled=growing.tolist()), growing)
        self._read(is_over & ~is_unsure)
        self._keep(~(is_over | is_growing | is_lost | is_unsure))

    def _has_long_period(self, hashes: Ints, is_going: Flags) -> Flags:
        soups, is_periodic = self._soups, np.zeros(len(hashes), bool)
        since = (soups[_GENERATION] - 1) % _HASHED_EVERY + 1
        for place in np.flatnonzero((hashes == soups[_HASH]) & is_going & (soups[_STILL_FOR] * ROUND >= since)):
            box = soups[None, _BOX, place]
            cells = Phase.of(unpack(self._field.read(box, Shelves.of(box, 0, self._field.size[0])))).cells
            orbit = Orbit.of(cells, self._plan.setup.rule, int(since[place]))
            if orbit and not any(orbit.shift) and orbit.stays_within(ROUND):
                is_periodic[place] = True
                soups[_LIFESPAN, place] = min(soups[_LIFESPAN, place], soups[_GENERATION, place] - since[place])
        soups[_HASH] = np.where(since == _HASHED_EVERY, hashes, soups[_HASH])
        return is_periodic

    def _put_back(self, is_chosen: Flags) -> None:
        self._waiting = np.concatenate([self._soups[:2, is_chosen].T, self._waiting])
        self._keep(~is_chosen)

    def _keep(self, is_kept: Flags) -> None:
        self._flights = self._flights.only(is_kept[self._owners_of_flights()])
        self._soups = self._soups.compress(is_kept, axis=1)

    def _owners_of_flights(self) -> Ints:
        return np.asarray(self._soups[_NUMBER].searchsorted(self._flights.soups))

    def _take_ships(self) -> None:
        """Where all that lies beyond a gap is ships that are leaving, the soup's box shrinks to leave them out."""
        soups = self._soups
        is_steady = soups[_STEADY_FOR] >= _STEADY_ROUNDS
        if not len(asked := np.flatnonzero(is_steady.any(axis=0) & (soups[_POPULATION] > 0))):
            return
        # One side of a soup in a round, in turn.
        turns = (np.arange(4)[:, None] + soups[_GENERATION, asked] // ROUND) % 4
        sides = (is_steady[:, asked] * (1 + turns)).argmax(axis=0)
        # A ship can hide by flying where another has just been.
        is_lenient = soups[_STEADY_FOR][sides, asked] % _LENIENT_EVERY >= _LENIENT_EVERY - 4
        gaps = self._field.gaps(soups[_BOX][:, asked].T, sides, _GAPS[soups[_ATTEMPT, asked]], is_lenient)
        found = np.flatnonzero(gaps.starts)
        if not len(found):
            return
        asked, sides, each = asked[found], sides[found], np.arange(len(found))
        outer, outward = soups[_BOX][:, asked].T, _OUTWARD[sides]
        outer[each, sides ^ 2] = outer[each, sides] - outward * gaps.starts[found]
        shelves = Shelves.of(outer, SPACING // 2 + 1, self._field.size[0])
        points = _points_in(self._field.read(outer, shelves))
        slots = shelves.slots_of(points)
        flights = self._ships.flights_in(points, slots, len(asked))
        is_leaving = (
            flights.velocities[np.arange(len(flights.soups)), sides[flights.soups] & 1] * outward[flights.soups] > 0
        )
        is_taken = np.bincount(flights.soups, ~is_leaving, len(asked)) == 0
        is_taken[flights.only(is_taken[flights.soups]).soups_with_meetings()] = False

        flights = flights.only(is_taken[flights.soups])
        owners = asked[flights.soups]
        since = soups[_GENERATION, owners]
        offsets = (
            (shelves.moves * UNIT)[flights.soups] + soups[_ORIGIN][:, owners].T + flights.velocities * since[:, None]
        )
        flights = flights._replace(soups=soups[_NUMBER, owners], boxes=flights.boxes - np.tile(offsets, 2), since=since)
        self._flights = self._flights.joined(flights)
        asked, sides = asked[is_taken], sides[is_taken]
        soups[_BOX][sides, asked] -= (outward * gaps.ends[found])[is_taken]
        soups[_POPULATION, asked] -= np.bincount(slots)[is_taken]

    def _may_meet_ships(self, is_over: Flags) -> Flags:
        """In the next round; or for a soup that is over, in its later phases, or the ships among themselves."""
        soups, flights, owners = self._soups, self._flights, self._owners_of_flights()
        reach = soups[_BOX] - np.vstack([soups[_ORIGIN]] * 2) + ROUND * _OUTWARD[:, None]
        is_near = ~flights.are_clear_of(reach.take(owners, axis=1).T, soups[_GENERATION, owners])
        may_meet = np.zeros(len(is_over), bool)
        may_meet[owners[is_near]] = True
        may_meet &= soups[_POPULATION] > 0
        may_meet[soups[_NUMBER].searchsorted(flights.only(is_over[owners]).soups_with_meetings())] = True
        return may_meet

    def _read(self, is_chosen: Flags) -> None:
        if is_chosen.any():
            soups = self._soups.compress(is_chosen, axis=1)
            boxes = soups[_BOX].T * (soups[_POPULATION, :, None] > 0)
            self._settled += len(boxes)
            shelves = Shelves.of(boxes, 1, self._field.size[0])
            flights = self._flights.only(is_chosen[self._owners_of_flights()])
            self._readings.append(
                Reading(soups[_NUMBER], soups[_LIFESPAN], flights, self._field.read(boxes, shelves), shelves)
            )

    def close(self) -> None:
        self._engine.activate()
        self._field.close()


def _points_in(rows: Words) -> Ints:
    places = np.flatnonzero(rows)
    word, bit = np.nonzero(unpack(rows.reshape(-1)[places, None]))
    y, column = np.divmod(places[word], rows.shape[1])
    return np.column_stack([column * 32 + bit, y])
