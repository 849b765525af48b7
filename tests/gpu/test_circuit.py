from helpers import rule_text
from hypothesis import given, settings
from hypothesis import strategies as st

from gol_gpu import Rule
from gol_gpu.gpu.circuit import compile_rule


@settings(max_examples=300)
@given(st.sets(st.integers(1, 8)), st.sets(st.integers(0, 8)))
def test_the_expression_is_small_and_matches_the_rules_truth_table(births, survivals):
    formula = compile_rule(Rule.parse(rule_text(births, survivals)))
    assert sum(map(formula.text.count, "&|^")) == formula.gates <= 14
    for alive, counts in ((0, births), (1, survivals)):
        for neighbours in range(9):
            bits = {f"t{bit}": (alive + neighbours) >> bit & 1 for bit in range(4)}
            value = eval(formula.text.replace("uvec4(0u)", "0"), {"m": alive, **bits})
            assert value & 1 == (neighbours in counts)
