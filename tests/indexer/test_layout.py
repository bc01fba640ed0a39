import pytest

from indexer.markdown.layout import differ_only_in_layout, earlier_layouts

# What was typed, and what prettier or mdformat makes of it.
FORMATTED = [
    ("Text.\n- **Why**: x", "Text.\n\n- **Why**: x"),
    ("Steps:\n* one\n* two", "Steps:\n\n- one\n- two"),
    ("Use *this* one", "Use _this_ one"),
    ("Take a * b", "Take a \\* b"),
    ("A long line", "A long\nline"),
    ("1. a\n2. b", "1. a\n1. b"),
    ("* one\n- **Why**: x", "- one\n\n* **Why**: x"),
    ("| a | b |\n|---|---|\n| 1 | 2 |", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
    ("|a|b|\n|-|-|\n|1|2|", "| a   | b   |\n| --- | --- |\n| 1   | 2   |"),
    ("~~~\nx\n~~~", "```\nx\n```"),
    ("Run:\n\n    x = 1", "Run:\n\n```\nx = 1\n```"),
]


@pytest.mark.parametrize(("typed", "formatted"), FORMATTED)
def test_layout_is_no_change(typed, formatted):
    assert differ_only_in_layout(f"T\n{typed}", f"T\n{formatted}")


@pytest.mark.parametrize(("typed", "formatted"), FORMATTED[:8])
def test_common_formatting_can_be_undone(typed, formatted):
    assert f"T\n{typed}" in earlier_layouts(f"T\n{formatted}")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Wait 5 s", "Wait 6 s"),
        ("a < b", "a > b"),
        ("a * b", "a - b"),
        ("2*3*4", "234"),
        ("-1", "1"),
        ("now here", "nowhere"),
        ("max_size", "maxsize"),
        ("Do it", "~~Do it~~"),
        ("`a  b`", "`a b`"),
        ("`*a*`", "`_a_`"),
        ("```\nif a:\n  b\n```", "```\nif a:\nb\n```"),
        ("- a\n- b", "- a\n  - b"),
        ("[a](/v1)", "[a](/v2)"),
        ("[a]: /v1", "[a]: /v2"),
        ("404. Gone", "410. Gone"),
        ("|a|\n|-|\n|1|2|", "|a|\n|-|\n|1|3|"),
    ],
)
def test_what_it_says_is_a_change(before, after):
    assert not differ_only_in_layout(f"T\n{before}", f"T\n{after}")
