"""The optimisers make small circuits, and keep their truth tables."""

import json
import runpy
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from families import random_rule
from graphs import evaluate
from hypothesis import given, settings
from hypothesis import strategies as st

from gol_gpu import Rule
from gol_gpu.circuits.table import table_circuit
from gol_gpu.circuits.totalistic import STORED, cost_of, counts_circuit, plain_circuit, search
from gol_gpu.model.rules.rule import transition_of
from gol_gpu.model.rules.table import MOORE, Table

ROOT = Path(__file__).parents[2]
CELLS = [np.arange(512) & 256 >> place > 0 for place in range(9)]
ROW_SUMS = np.reshape(CELLS, (3, 3, 512)).sum(axis=1)


def truth_table(circuit, arity, inputs):
    assert all(np.count_nonzero(gate[1:]) <= arity for gate in circuit.nodes)
    (result,) = evaluate(circuit, inputs)
    return result


def assert_runs(circuit, arity, counts):
    above, own, below = ROW_SUMS
    for rows in ((above, own, below), (below, above, own)):  # the upper row of a pair, and the lower
        sums = [row >> bit & 1 > 0 for row in rows for bit in (0, 1)]
        assert np.array_equal(truth_table(circuit, arity, [CELLS[4], *sums]), Table.counting(counts).lives)


@settings(max_examples=100)
@given(st.frozensets(st.integers(1, 8)), st.frozensets(st.integers(0, 8)))
def test_the_plain_circuit_is_small_and_matches_the_rules_truth_table(births, survivals):
    circuit = plain_circuit((births, survivals), 2)
    assert len(circuit.gates) <= 16 + 14  # for the total, and for its formula
    assert_runs(circuit, 2, (births, survivals))


def random_counts(seed):
    random = Random(seed)
    return tuple(frozenset(count for count in range(9) if random.random() < 0.5) for _ in "BS")


@pytest.mark.parametrize("arity", [2, 3])
@pytest.mark.parametrize("seed", range(10))
def test_the_search_beats_the_plain_circuit_and_keeps_its_truth_table(seed, arity):
    counts = random_counts(seed)
    found = search(counts, arity)
    assert_runs(found.graph, arity, counts)
    assert cost_of(found.graph) == found.halves / 2 < cost_of(plain_circuit(counts, arity))


@pytest.mark.parametrize("arity", [2, 3])
def test_rules_that_ignore_the_neighbours_need_no_gates(arity):
    for counts in product([frozenset(), frozenset(range(9))], repeat=2):
        assert not counts_circuit(counts, arity).gates
        assert_runs(counts_circuit(counts, arity), arity, counts)


@pytest.mark.parametrize(("arity", "cost"), [(2, 12), (3, 6)])
def test_lifes_own_circuits_are_right(arity, cost):
    counts = frozenset({3}), frozenset({2, 3})
    assert_runs(counts_circuit(counts, arity), arity, counts)
    assert cost_of(counts_circuit(counts, arity)) == cost


def test_the_stored_circuits_are_right_and_are_used():
    stored = json.loads(STORED.read_text())
    assert "B36/S23 in gates of 3" in stored
    for name, circuit in stored.items():
        counts, arity = transition_of(Rule.parse(name.split()[0])).counts_in(MOORE), int(name[-1])
        assert_runs(counts_circuit(counts, arity), arity, counts)
        assert [*map(list, counts_circuit(counts, arity).nodes)] == circuit["gates"]


@pytest.mark.parametrize(
    ("table", "most_gates"),
    [
        *[
            (transition_of(Rule.parse(random_rule(family, seed))), (160, 100))
            for family in ("MAP", "Hensel")
            for seed in range(3)
        ],
        (Table.of(np.random.default_rng(0).random(512) < 0.5), (170, 110)),
        (transition_of(Rule.parse("B3/S2-i34q")), (40, 23)),
        (transition_of(Rule.parse("B13/S024V")), (4, 2)),
        (Table.of(np.arange(512) == 300), (8, 4)),
        (Table.of(np.arange(512) & 1 == 0), (0, 0)),
        (Table.of(np.ones(512, bool)), (0, 0)),
    ],
)
def test_any_table_becomes_a_small_circuit(table, most_gates):
    for arity, most in zip((2, 3), most_gates, strict=True):
        circuit = table_circuit(table, arity)
        assert np.array_equal(truth_table(circuit, arity, CELLS), table.lives)
        assert len(circuit.gates) <= most


@pytest.mark.parametrize("name", ["HighLife", "Coral", "Amoeba", "tlife"])
def test_the_published_gate_counts_are_current(name):
    script = runpy.run_path(ROOT / "scripts" / "circuits.py")
    assert script["named_row"](name) in script["PAGE"].read_text().splitlines(), "run scripts/circuits.py"
