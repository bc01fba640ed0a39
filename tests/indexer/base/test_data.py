"""The readers of TOML and YAML."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.base.data import parse_toml, parse_yaml
from indexer.base.errors import MemError


def test_toml_1_1_is_read():
    assert parse_toml('tool = {\n  name = "\\x41",\n}\n', "It") == {"tool": {"name": "A"}}


@pytest.mark.parametrize("typed", ["no", "1.10", "0123456", "12:30", "null", "2026-13-45"])
def test_a_yaml_value_stays_as_typed(typed):
    assert parse_yaml(f"key: {typed}", "It") == {"key": typed}


def test_yaml_merges_ignores_tags_and_stops_at_the_first_document():
    text = "base: &base {a: 1, b: 2}\nown: !custom {<<: *base, b: 3}\n---\n[unclosed"
    assert parse_yaml(text, "It")["own"] == {"a": "1", "b": "3"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[" * 100_000, "nested deeper|nesting depth"),
        ("- &a x\n" + "- *a\n" * 1001, "more than 1,000 aliases"),
        ("a: 1\nb: c: d", r"not valid YAML: .* \(line 2\)"),
    ],
    ids=["deep", "aliases", "broken"],
)
def test_bad_yaml_is_refused_with_its_cause(text, cause):
    with pytest.raises(MemError, match=cause):
        parse_yaml(text, "It")


@given(st.text("ab:-[]{}&*!<|>\"'#%?, \n\t\0\ud800"))
def test_any_text_is_yaml_or_refused(text):
    with suppress(MemError):
        assert isinstance(parse_yaml(text, "It"), str | list | dict | None)
