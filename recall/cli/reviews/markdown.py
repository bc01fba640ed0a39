"""A review for a pull request's comment or a job's summary.

All that a user wrote stands in code spans. Escapes would not do: GitHub finds mentions and links after it undoes them.
"""

import re
from collections.abc import Iterator

from indexer.base.text import clip, inert, one_line
from indexer.secrets import mask
from recall.cli.reviews.text import body_of
from recall.project.wording import counted
from recall.review.results import Reviewed, ReviewedFix, ReviewedHit
from recall.review.wording import PAST_FIX, facts, fix_facts, short_commit, summary

_ROOM = 55_000  # GitHub takes 65,536 characters in a comment.
_LONGEST_SPAN = 600
_WARNINGS = 10


def as_markdown(reviewed: Reviewed) -> Iterator[str]:
    yield from ["### Memory review", "", summary(reviewed), ""]
    room = _ROOM
    entries = ["\n".join(_item(hit)) for hit in reviewed.results]
    fixes = ["\n".join(_fix_item(fix)) for fix in reviewed.fixes]
    for items, names in [(entries, ("more entry", "more entries")), (fixes, ("more past fix", "more past fixes"))]:
        for shown, item in enumerate(items):
            room -= len(item) + 1
            if room < 0:
                yield f"- {counted(len(items) - shown, *names)} did not fit. Run `mem review`."
                break
            yield item
    for warning in reviewed.warnings[:_WARNINGS]:
        yield f"- **warning** {_literal(warning)}"
    if len(reviewed.warnings) > _WARNINGS:
        yield f"- {counted(len(reviewed.warnings) - _WARNINGS, 'more warning')} did not fit. Run `mem review`."


def _item(hit: ReviewedHit) -> Iterator[str]:
    grade = f"{hit.grade}, " if hit.grade else ""
    yield f"- **{hit.state}** {_literal(hit.ref)} ({grade}{_literal(f'{hit.source_file}:{hit.line}')})"
    for label, text in [("says", body_of(hit)), ("why", hit.detail), *facts(hit)]:
        if text:
            yield f"  - {label.capitalize()}: {_literal(text)}"


def _fix_item(fix: ReviewedFix) -> Iterator[str]:
    yield f"- **{PAST_FIX}** {_literal(fix.subject)} ({_literal(short_commit(fix))}, {_literal(fix.date)})"
    yield from (f"  - {label.capitalize()}: {_literal(text)}" for label, text in fix_facts(fix))


def _literal(text: str) -> str:
    text = clip(inert(one_line(mask(text))), _LONGEST_SPAN)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"
