import pytest
from helpers import rules
from hypothesis import given

from gol_gpu import InputError, Rule


@pytest.mark.parametrize(
    ("spelling", "canonical"),
    [
        *[(text, "B3/S23") for text in ("B3/S23", "b3s23", "23/3", "S23/B3", "B3_S23", "Life", " b3 / s32 ", "B3/23")],
        ("B63/S32", "B36/S23"),
        ("B2/S", "B2/S"),
        ("/2", "B2/S"),
        ("B234", "B234/S"),
        ("B/S012345678", "B/S012345678"),
        ("b3/s23:t100,80", "B3/S23:T100,80"),
        ("Life:T64", "B3/S23:T64,64"),
        ("B3/S23:T30+35,20", "B3/S23:T30+5,20"),
        ("B3/S23:T30,20-2", "B3/S23:T30,20-2"),
        ("B3/S23:K30,20", "B3/S23:K30,20*"),
        ("B3/S23:K30*+7,20", "B3/S23:K30*+1,20"),
        ("B3/S23:K31*+1,20", "B3/S23:K31*,20"),
        ("B3/S23:S30", "B3/S23:S30"),
        ("B3/S23:P0,7", "B3/S23:P0,7"),
        ("B3/S23:T0,0", "B3/S23"),
    ],
)
def test_every_spelling_has_one_name(spelling, canonical):
    assert str(Rule.parse(spelling)) == canonical
    assert Rule.parse(spelling) == Rule.parse(canonical)


@given(rules)
def test_canonical_names_read_back(text):
    assert (str(Rule.parse(text)), Rule.parse(text).states) == (text, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("B9/S23", "only 8"),
        ("B03/S23", "B0"),
        *[(text, "not a rule") for text in ("", "3", "B3/S23/4", "B2-a/S12", "B2/S34H", "WireWorld", "B\u0663/S23")],
        ("B3/S23:", "not a grid"),
        ("B3/S23:Q5,5", "not a grid"),
        ("B3/S23:T5*,5", "Klein"),
        ("B3/S23:K5*,5*", "one side"),
        ("B3/S23:T5+1,5+1", "not on both"),
        ("B3/S23:K6+1,6*", "twisted"),
        ("B3/S23:P5+1,5", "shifted"),
        ("B3/S23:T0,5+1", "infinite"),
        ("B3/S23:C0,5", "infinite"),
        ("B3/S23:S5,6", "square"),
        ("B3/S23:T2000000001,5", "at most"),
        (None, "text"),
    ],
)
def test_bad_rules_name_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Rule.parse(text)
