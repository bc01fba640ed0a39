import pytest

from indexer.markdown import split_frontmatter

AS_TYPED = ["no", "1.10", "0123456", "12:30", "Fix #12", "Fix: retries", "[WIP] retries", '"a" and "b"', '"open']
QUOTED = [("'it''s'", "it's"), (r'"a \"b\""', 'a "b"'), (r'"C:\temp\new"', r"C:\temp\new"), (r'"\\d"', r"\d")]


@pytest.mark.parametrize(("typed", "meant"), [*zip(AS_TYPED, AS_TYPED, strict=True), *QUOTED])
def test_a_value_is_read_as_it_was_meant_and_spoils_no_other(typed, meant):
    text = f"---\ntitle: {typed}\nstatus: 'accepted'\n---\nBody\n"
    assert split_frontmatter(text) == ({"title": meant, "status": "accepted"}, 4)
