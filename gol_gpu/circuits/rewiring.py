"""Shrinks a circuit by resubstitution, under simulated annealing.

A set of cases is a number with a bit for each; case 0 has every input false. A move takes one gate, finds the
cases in which the result depends on it, and makes it anew from other signals, right in just those cases. Gates
that nothing needs any more drop out. Most moves save nothing, but open the way for one that does.
"""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import NamedTuple

from gol_gpu.circuits.gates import operation
from gol_gpu.circuits.graph import Gate, Graph, needed

_WARMTH = 0.4  # in half gates
_MOST_TRIED = 24  # first inputs that a move tries for its gate
Sources = tuple[int, ...]
Gates = dict[int, Gate]


class Problem(NamedTuple):
    inputs: Sequence[int]  # the cases in which each is true
    possible: int  # the cases that can occur
    shared_inputs: frozenset[int] = frozenset()  # a gate that depends on only these signals costs half,
    shared_values: frozenset[int] = frozenset()  # as does one that is true in one of these sets of cases


class Found(NamedTuple):
    halves: int  # the cost, in half gates
    graph: Graph


def rewire(start: Graph, problem: Problem, arity: int, moves: int, seed: int = 0) -> Found:
    """The cheapest circuit met in so many moves, of gates with at most `arity` inputs. It has one output."""
    search = _Search(start, problem, arity, Random(seed))
    best = search.found()
    for _ in range(moves):
        if search.gates and search.move() and search.halves < best.halves:
            best = search.found()
    return best


class _Search:
    def __init__(self, start: Graph, problem: Problem, arity: int, random: Random) -> None:
        self._start, self._problem, self._arity, self._random = start, problem, arity, random
        self._settle(start.gates, start.outputs[0] // 2)

    def found(self) -> Found:
        output = 2 * self._result + self._start.outputs[0] % 2
        return Found(self.halves, Graph.of(self._start.inputs, self.gates, [output]))

    def _settle(self, gates: Gates, result: int) -> None:
        """Works out each signal's cases, and its cone: a number with a bit for each half gate that it needs."""
        self.gates = {signal: gates[signal] for signal in needed(gates, [result])}
        self._result = result
        values = self._values = dict(enumerate([0, *self._problem.inputs]))
        cones = self._cones = dict.fromkeys(values, 0)
        shared = self._shared = {0, *self._problem.shared_inputs}
        self._own, self._unused = {}, max([*values, *self.gates]) + 1
        for place, (signal, (code, x, y, z)) in enumerate(self.gates.items()):
            value = values[signal] = operation(code)(values[x], values[y], values[z])
            if x in shared and y in shared and z in shared:
                shared.add(signal)
            own = self._own[signal] = (
                1 if signal in shared or value in self._problem.shared_values else 3
            ) << 2 * place
            cones[signal] = own | cones[x] | cones[y] | cones[z]
        self.halves = cones[result].bit_count()

    def move(self) -> bool:
        """Returns whether the circuit changed."""
        random, values, gates = self._random, self._values, self.gates
        target = random.choice(list(gates))
        # With the target negated: the signals that follow from it, and the cones that stay whatever it is made of.
        flipped, after, kept = values | {target: ~values[target]}, {target}, 0
        for signal, (code, x, y, z) in gates.items():
            if x in after or y in after or z in after:
                after.add(signal)
                flipped[signal] = operation(code)(flipped[x], flipped[y], flipped[z])
                kept |= self._own[signal]
                for source in (x, y, z):
                    if source not in after:
                        kept |= self._cones[source]
        cared = (flipped[self._result] ^ values[self._result]) & self._problem.possible | 1
        on, off = values[target] & cared, ~values[target] & cared
        usable = [(signal, value) for signal, value in values.items() if signal not in after]
        if same := [signal for signal, value in usable if value & cared == on]:
            self._bypass(target, min(same, key=lambda signal: (kept | self._cones[signal]).bit_count()))
            return True
        near = [source for source in gates[target][1:] if source]
        near += [far for source in near if source in gates for far in gates[source][1:] if far]
        allowed = self.halves - _WARMTH * math.log(1 - random.random())
        if random.random() < 0.5:
            return self._as_one_gate(target, on, off, usable, near, kept, allowed)
        return self._as_two_gates(target, on, off, usable, near, kept, allowed)

    def _bypass(self, target: int, signal: int) -> None:
        def moved(source: int) -> int:
            return signal if source == target else source

        gates = {key: Gate(code, moved(x), moved(y), moved(z)) for key, (code, x, y, z) in self.gates.items()}
        self._settle(gates, moved(self._result))

    def _as_one_gate(
        self, target: int, on: int, off: int, usable: list[tuple[int, int]], near: list[int], kept: int, allowed: float
    ) -> bool:
        if sources := self._cheapest(on, off, usable, near, kept, allowed, self.gates[target][1:]):
            self._settle(self.gates | {target: self._gate(sources, on)}, self._result)
        return bool(sources)

    def _as_two_gates(
        self, target: int, on: int, off: int, usable: list[tuple[int, int]], near: list[int], kept: int, allowed: float
    ) -> bool:
        """Picks all inputs but one, and looks for a new gate that tells apart what they leave mixed."""
        random, parts, outer = self._random, [on | off], []
        for _ in range(self._arity - 1):
            outer.append(random.choice(near) if near and random.random() < 0.7 else random.choice(usable)[0])
            kept |= self._cones[outer[-1]]
            parts = [part & side for part in parts for side in (self._values[outer[-1]], ~self._values[outer[-1]])]
        inner_on, inner_off = 0, 1
        for part in parts:
            if part & on and part & off:
                true = on if part & 1 or random.random() < 0.5 else off
                inner_on, inner_off = inner_on | part & true, inner_off | part & ~true
        if sources := self._cheapest(inner_on, inner_off, usable, near, kept, allowed - 2, ()):
            inner = code, x, y, z = self._gate(sources, inner_on)
            self._values[self._unused] = operation(code)(self._values[x], self._values[y], self._values[z])
            new = {self._unused: inner, target: self._gate((self._unused, *outer), on)}
            self._settle(self.gates | new, self._result)
        return bool(sources)

    def _cheapest(
        self,
        on: int,
        off: int,
        usable: list[tuple[int, int]],
        near: list[int],
        kept: int,
        allowed: float,
        present: Sources,
    ) -> Sources | None:
        """Inputs for a gate, other than the present ones, that keep the circuit within the cost allowed."""
        cones, best, old = self._cones, None, {0, *present}
        usable = [entry for entry in usable if (kept | cones[entry[0]]).bit_count() + 1 <= allowed]
        for sources in self._deciding(on, off, usable, near):
            x, y, z = sources
            halves = (kept | cones[x] | cones[y] | cones[z]).bit_count() + 2 - self._shared.issuperset(sources)
            if halves <= allowed and {0, x, y, z} != old:
                rank = halves + 2 * self._random.random()
                if best is None or rank < best[0]:
                    best = rank, sources
        return best[1] if best else None

    def _deciding(self, on: int, off: int, usable: list[tuple[int, int]], near: list[int]) -> Iterator[Sources]:
        """Some sets of signals that tell the cases `on` from the cases `off`."""
        third = self._random.choice(near) if self._arity == 3 and near else 0
        sides = self._values[third], ~self._values[third]
        halves = [(on & side, off & side) for side in sides if on & side and off & side]
        if not halves:
            yield third, 0, 0
            return
        # One of the two other inputs must tell apart any two cases that the third does not.
        a, b = (1 << cases.bit_length() - 1 for cases in halves[0])
        both = a | b
        firsts = [entry for entry in usable if entry[1] & both in (a, b)]
        for first, value in firsts if len(firsts) <= _MOST_TRIED else self._random.sample(firsts, _MOST_TRIED):
            seconds = usable
            for some_on, some_off in halves:
                with_on, with_off = some_on & value, some_off & value
                for true, false in ((with_on, with_off), (some_on ^ with_on, some_off ^ with_off)):
                    if seconds and true and false:
                        part, either = true | false, (true, false)
                        seconds = [entry for entry in seconds if entry[1] & part in either]
            for second, _ in seconds[:1] if seconds is usable else seconds:
                yield first, second, third

    def _gate(self, sources: Sources, on: int) -> Gate:
        """True for just those values of its inputs that some case of `on` has."""
        x, y, z = [*sorted(set(sources) - {0}), 0, 0, 0][:3]
        parts = [on]
        for source in (x, y, z):
            value = self._values[source]
            parts = [part & side for side in (~value, value if source else ~value) for part in parts]
        return Gate(sum(bool(part) << place for place, part in enumerate(parts)), x, y, z)
