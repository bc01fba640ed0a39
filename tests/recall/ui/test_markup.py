from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recall.ui.markup import markdown
from recall.ui.rendering import TEMPLATES

KEY = "ghp_" + "a1" * 15
PIECES = ["<b onclick=x>", "<script>", "![", "[", "](", ")", "javascript:", "https://a.invalid/", '"', "<", ">", "\n"]
PIECES += ["```", "|a|\n|:-:|\n", " ", "a", "&#x202e;", "\x1b", "[a]: ", "data:image/png;", "/recheck", "\ud800"]


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<img src=x onerror=alert(1)>", "&lt;img src=x onerror=alert(1)&gt;"),
        ("[a](javascript:alert(1))", "[a](javascript:alert(1))"),
        ("![a <b>](https://a.invalid/b.png)", '<span class="image">[image: a &lt;b&gt;]</span>'),
        ("Range.__getitem__ is __very slow__", "Range.__getitem__ is <strong>very slow</strong>"),
        ("[a](docs/a.md)", '<a title="docs/a.md">a</a>'),
        ("[a](https://a.invalid/)", '<a href="https://a.invalid/" rel="noopener noreferrer">a</a>'),
        ("a\x1b[2J \u202e &#x202e;", r"a\x1b[2J \u202e \u202e"),
        (f"Use `{KEY}`", "Use <code>[masked]</code>"),
    ],
)
def test_markdown_is_shown_inert(source, shown):
    assert markdown(source) == f"<p>{shown}</p>\n"


@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_no_markdown_runs_fetches_or_hides_anything(source):
    class Checker(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag not in ("script", "img", "b")
            assert {name for name, _ in attributes} <= {"href", "rel", "title", "class"}
            assert dict(attributes).get("href", "https://").startswith("https://")

    html = markdown(source)
    Checker().feed(html)
    assert html.replace("\n", "").isprintable()


def test_whatever_a_template_prints_is_escaped_masked_and_spelled_out():
    printed = TEMPLATES.from_string("{{ value }}").render(value=f"<b>{KEY}\x07")

    assert printed == r"&lt;b&gt;[masked]\x07"
