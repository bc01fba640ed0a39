import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from indexer.entries import markdown_entries
from indexer.mentions import GLOB, PATH, SYMBOL, mention_keys
from recall.code.globs import matches


@pytest.mark.parametrize(
    ("glob", "path", "fits"),
    [
        ("*.py", "src/deep/a.py", True),
        ("src/*.py", "src/deep/a.py", False),
        ("src/**/*.py", "src/a.py", True),
        ("src/**", "lib/src/a.py", False),
        ("{src,lib/{x,y}}/*.{ts,tsx}", "lib/y/a.tsx", True),
        ("app/[id]/*.ts", "app/[id]/page.ts", True),
        ("**/" * 200 + "x", "a/" * 50 + "y", False),
        ("{a,b}" * 200, "c", False),
    ],
)
def test_a_glob_fits_as_in_rule_files(glob, path, fits):
    assert matches(glob, path) is fits


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"`*?{},[]()./\\ \n@#$é", "::", "About: ", "ab", "a.py"]), max_size=20).map("".join))
def test_any_text_gives_keys_and_globs_that_can_be_used(text):
    for entry in markdown_entries("rules.md", f"---\nglobs: {text}\n---\n### A rule\nIt is {text}\n", "note"):
        for key in mention_keys(entry):
            assert key.startswith((PATH, SYMBOL, GLOB))
            assert not key.startswith(GLOB) or matches(key, key) or "{" in key
