"""A review for a terminal."""

from collections.abc import Iterator

from indexer.base.text import clip, one_line
from indexer.secrets import mask
from recall.cli.reply import Line
from recall.cli.shared import end_of_output
from recall.review.results import Reviewed, ReviewedHit, State
from recall.review.wording import PAST_FIX, facts, fix_facts, short_commit, summary

_STYLES = {State.FAILING: "red", State.HOLDS: "green", State.TOUCHED: "dim"}
_LONGEST_BODY = 400


def as_text(reviewed: Reviewed) -> Iterator[Line]:
    for hit in reviewed.results:
        place = ", ".join(filter(None, [hit.grade, f"{hit.source_file}:{hit.line}"]))
        state = (f"[{hit.state}]", _STYLES.get(hit.state, "yellow"))
        yield [state, " ", (hit.id, "cyan"), " ", (hit.ref, "bold"), (f"  ({place})", "dim")]
        yield from (f"    {one_line(text)}" for text in (body_of(hit), hit.detail) if text)
        yield from end_of_output(hit.output)
        for label, text in facts(hit):
            yield [f"    {label}: ", (mask(text), "cyan")]
    for fix in reviewed.fixes:
        subject = (clip(one_line(fix.subject), _LONGEST_BODY), "bold")
        yield [(f"[{PAST_FIX}]", "dim"), " ", (short_commit(fix), "cyan"), " ", subject, (f"  ({fix.date})", "dim")]
        for label, text in fix_facts(fix):
            yield [f"    {label}: ", (one_line(text), "cyan")]
    yield summary(reviewed)


def body_of(hit: ReviewedHit) -> str:
    """The start of the entry's text, on one line and without its title."""
    return clip(one_line(hit.text.removeprefix(hit.ref)), _LONGEST_BODY)
