"""What holds for any text: safe appends, agreement with CommonMark, and linear time."""

import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from indexer.markdown import blocks, cut, inert_body

HOSTILE_LINES = [
    *("", "", "Some text.", "word", "# One", "## Two", "### Three", "  ### Indented", "###", "#### Four"),
    *(
        "```",
        "```py",
        "````",
        "~~~",
        "  ```",
        "     ```",
        "- ```",
        "---",
        "===",
        "-",
        "<!--",
        "-->",
        "a --> b",
    ),
    *("<!-- note -->", "<!-- mem:id 0a -->", " <!-- mem:id 0b -->", "- An item.", "  - child", "key: value"),
    *("- **Status**: old", "| a | b |", "|---|---|", "## Decision", "## Context", "[2026-01-05] | a | b"),
]
hostile = st.lists(st.sampled_from(HOSTILE_LINES), max_size=12).map("\n".join)
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=500)


def written(title, body, payload):
    return f"\n### {title}\n{inert_body(body)}\n- **Source**: test\n<!-- mem:id {payload} -->\n"


@seeded
@given(hostile, hostile, hostile, st.sampled_from(["Title", "Context", "<title>", "<!--"]), st.booleans())
def test_appending_adds_one_entry_and_changes_no_other(earlier, first, second, title, h3_entries):
    for body, payload in ((first, "aa"), (second, "bb more words")):
        before = cut(earlier, name="notes.md", h3_entries=h3_entries)
        earlier += written(title, body, payload)
        *others, added = cut(earlier, name="notes.md", h3_entries=h3_entries)
        assert others == before
        assert (added.title, added.marker) == (title, payload)
        assert added.body == f"{inert_body(body)}\n- **Source**: test".lstrip("\n")


@seeded
@given(hostile)
def test_an_inert_body_opens_no_section_and_needs_no_more_escaping(body):
    inert = inert_body(body)
    assert not re.search(r"(?m)^###\s", inert)
    assert inert_body(inert) == inert


@seeded
@given(hostile, st.booleans())
def test_entries_lie_in_order_within_the_file(text, h3_entries):
    found = cut(text, name="notes.md", h3_entries=h3_entries)
    assert all(1 <= entry.line <= entry.end_line <= text.count("\n") + 1 for entry in found)
    assert [entry.line for entry in found] == sorted({entry.line for entry in found})


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Plain.\n\n---\n#### Deep\n<!-- ok -->", "Plain.\n\n---\n#### Deep\n<!-- ok -->"),
        ("## Two\nText\n---", "\\## Two\nText\n\\---"),
        ("<!-- open\n<!-- mem:id 1 -->", "\\<!-- open\n\\<!-- mem:id 1 -->"),
        ("````sh\n# comment\n### x", "````sh\n# comment\n ### x\n````"),
    ],
)
def test_inert_body(body, expected):
    assert inert_body(body) == expected


def test_the_last_marker_counts_and_none_is_text():
    [entry] = cut("### A\n<!-- mem:id 1 -->\nText.\n<!-- mem:id 2 -->\n")
    assert (entry.text, entry.marker, entry.end_line) == ("A\nText.", "2", 4)


def test_a_list_carries_on_below_a_marked_entry():
    text = "- First.\n" + written("Ours", "Text.", "1") + "- Second.\n"
    assert [entry.title for entry in cut(text)] == ["First.", "Ours", "Second."]


WELL_FORMED = [
    *("# One", "## Two", "  ### Three", "###### Six", "####### Seven", "#tag", "Text\nmore", "Title\n====="),
    *(
        "Title\n-----",
        "***",
        "- item\n- item",
        "```\n### in\n\n## in\n```",
        "~~~\n```\n# in\n~~~",
        "``` a ` b",
    ),
    *(
        "````md\n```\n## in\n```\n````",
        "```py\n    ```\n# in\n```",
        "<!--\n## in\n```\n-->",
        "Text\n\n    # code",
    ),
    "1. step\n   ```\n   # in\n   ```",
]


@seeded
@given(st.lists(st.sampled_from(WELL_FORMED), max_size=10).map("\n\n".join))
def test_headings_and_fences_agree_with_commonmark(text):
    lines = text.split("\n")
    kinds = blocks.scan(lines)
    tokens = MarkdownIt().parse(text)
    headings = {token.map[0]: int(token.tag[1]) for token in tokens if token.type == "heading_open"}
    fenced = {i for token in tokens if token.type == "fence" for i in range(*token.map) if lines[i]}
    assert {i: kind for i, kind in enumerate(kinds) if kind <= blocks.H6} == headings
    assert {i for i, kind in enumerate(kinds) if kind == blocks.CODE} == fenced


LARGE = {
    "deep list": lambda: "".join("\t" * depth + "- x\n" for depth in range(10_000)),
    "deep list on one line": lambda: "- " * 10_000 + "x",
    "open fences": lambda: "```a\n## b\n" * 20_000,
    "open comments": lambda: "<!--\n## b\n" * 20_000,
    "distinct parts": lambda: "".join(f"## Context and a{n}b\nx\n" for n in range(20_000)),
    **{
        f"line of {start + piece!r}": lambda start=start, piece=piece: start + piece * (5_000_000 // len(piece))
        for start, piece in [("", "a "), ("### ", "1"), ("- ", "*"), ("", "`"), ("- ", "["), ("a: ", " ")]
    },
}


@pytest.mark.parametrize("shape", LARGE)
def test_large_input_takes_linear_time(shape):
    text = LARGE[shape]()
    started = time.process_time()
    cut(text)
    inert_body(text)
    assert time.process_time() - started < 10  # Quadratic work would take minutes.
