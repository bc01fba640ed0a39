"""A review for a pull request's comment or a job's summary.

All that a user wrote stands in code spans. Escapes would not do: GitHub finds mentions and links after it undoes them.
"""

import re
from collections.abc import Iterator

from indexer.base.text import clip, inert, one_line
from indexer.secrets import mask
from recall.cli.reviews.text import body_of
from recall.project.wording import counted
from recall.review.results import Reviewed, ReviewedHit
from recall.review.wording import facts, summary

_ROOM = 55_000  # GitHub takes 65,536 characters in a comment.
_LONGEST_SPAN = 600
_WARNINGS = 10


def as_markdown(reviewed: Reviewed) -> Iterator[str]:
    yield from ["### Memory review", "", summary(reviewed), ""]
    room = _ROOM
    for shown, hit in enumerate(reviewed.results):
        item = "\n".join(_item(hit))
        room -= len(item) + 1
        if room < 0:
            yield f"- {counted(reviewed.count - shown, 'more entry', 'more entries')} did not fit. Run `mem review`."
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


def _literal(text: str) -> str:
    text = clip(inert(one_line(mask(text))), _LONGEST_SPAN)
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text or not text else f"`{text}`"
