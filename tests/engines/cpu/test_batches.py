"""The cpu engine's batches against the reference's, on every processor and with every team of threads."""

import numpy as np
import pytest

from gol_gpu import Batch

RULES = {
    "one rule": "B36/S23",
    "four states": "345/2/4",
    "counts": ["B3/S23", "B017/S1", "B0123478/S01234678", "B2/S"] * 10,
    "tables": ["B2-a/S12", "B3/S23", "B01e/S2-k", "B2/S34H"] * 10,
}


def assert_as_the_reference(rule, width, height, topology):
    options = {"width": width, "height": height, "topology": topology, "rule": rule, "true_cells": False}
    with (
        Batch.from_seeds(range(40), engine="cpu", **options) as batch,
        Batch.from_seeds(range(40), engine="numpy", **options) as reference,
    ):
        for generations in (0, 1, 6):
            for each in (batch, reference):
                each.step(generations)
            assert np.array_equal(batch, reference)


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_each_kind_of_rule_on_each_processor(processor, rule, topology):
    for width, height in (1, 1), (2, 3), (31, 8), (32, 7), (33, 2), (64, 5), (97, 12):
        assert_as_the_reference(rule, width, height, topology)


@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
def test_threads_share_the_boards(threads, rule):
    assert_as_the_reference(rule, 70, 30, "torus")


@pytest.mark.parametrize("topology", ["torus", "plane"])
@pytest.mark.parametrize("rule", RULES.values(), ids=RULES)
@pytest.mark.parametrize("height", [128, 331])
def test_a_few_tall_boards_are_stepped_in_strips(rule, topology, height):
    options = {"width": 40, "height": height, "topology": topology, "true_cells": False}
    options["rule"] = rule if isinstance(rule, str) else rule[:3]
    boards = [Batch.from_seeds(range(3), engine=name, **options) for name in ("cpu", "numpy")]
    for generations in (1, 35):
        for batch in boards:
            batch.step(generations)
        assert np.array_equal(*boards)
