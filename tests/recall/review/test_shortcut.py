from unittest import mock

from hypothesis import example, given
from hypothesis import strategies as st

from recall.cli.app import run
from recall.cli.commands import review
from recall.cli.reply import Reply
from recall.cli.reviews.shortcut import read_plain_review
from recall.cli.session import Session

WORDS = ["main", "", "--run", "--run=1", "--strict", "--json", "--format", "github", "--format=markdown", "-d", "--"]
DEFAULTS = {"ref": None, "run": False, "strict": False, "format": "text"}


@given(st.lists(st.sampled_from(WORDS), max_size=4))
@example(["main", "--run", "--strict", "--format", "github", "-d", "there"])
def test_the_short_cut_reads_a_line_as_typer_does(words):
    if plain := read_plain_review(words):
        session = Session(as_json=False)
        with mock.patch.object(review, "review_reply", return_value=Reply(None)) as reply:
            run(session, ["review", *words])

        assert (reply.call_args.kwargs, session.directory) == (DEFAULTS | plain.options, plain.directory)


def test_the_usual_lines_take_the_short_cut():
    assert read_plain_review(["main", "--strict"]).options == {"ref": "main", "strict": True}
    assert read_plain_review(["--help"]) is None
