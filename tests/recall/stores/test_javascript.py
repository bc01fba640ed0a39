import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall.stores.bmad.javascript import has_hash, json_hash, sections, stringify

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**53), 2**53) | st.floats(-1e15, 1e15) | st.text(max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("01ab", max_size=2), inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1.0, "1"),
        (-0.0, "0"),
        (1e-5, "0.00001"),
        (1e-6, "0.000001"),
        (-1.5e-7, "-1.5e-7"),
        (1e20, "100000000000000000000"),
        (1.5e21, "1.5e+21"),
        (120.25, "120.25"),
        (float("nan"), "null"),
        (2**53 + 1, "9007199254740992"),
        ("\ud800é\x7f\x01/", '"\\ud800é\x7f\\u0001/"'),
        ({"b": True, "404": [], "01": {}, "7": None}, '{"7":null,"404":[],"b":true,"01":{}}'),
    ],
    ids=ascii,
)
def test_values_are_spelled_as_in_javascript(value, text):
    assert stringify(value) == text


@given(VALUES)
def test_what_is_printed_reads_back_and_has_its_hash(value):
    assert json.loads(stringify(value)) == json.loads(stringify(value, "  ")) == value
    assert has_hash(value, json_hash(value))
    assert not has_hash([value], json_hash(value))


def test_only_a_level_three_line_opens_a_section():
    found = sections("intro\n###\xa0 One \r\nbody\r\n#### Deeper\n###tight\n```\n### Two\n```")

    assert found == [(2, "One", "body\r\n#### Deeper\n###tight\n```"), (7, "Two", "```")]
    assert sections("\ufeff### Hidden\n") == []
