"""Scored entries as results."""

import json
from typing import TYPE_CHECKING, Any

from indexer.entries import Entry
from indexer.passages import split_passages
from indexer.scoring import BOOST, Scored
from recall.search.results import Evidence, Hit, Withheld

if TYPE_CHECKING:
    from recall.evidence.verdicts import Verdict

LONG_ENTRY = 4000


def to_hit(scored: Scored, eligible: tuple[str, ...] | None, *, explain: bool) -> Hit:
    """`eligible` holds the entry's eligible receipts, or is None in lexical ranking."""
    entry = scored.entry
    boost = BOOST if eligible else 0
    is_long = len(entry.text) > LONG_ENTRY
    return Hit(
        id=entry.id,
        score=scored.score * (1 + boost),
        lexical_score=scored.score,
        kind="event" if entry.is_event else "note",
        type=entry.type,
        source=entry.file.rpartition("/")[2],
        source_file=entry.file,
        line=entry.line,
        end_line=entry.end_line,
        ref=entry.title,
        text=split_passages(entry.text)[scored.passage].strip() if is_long else entry.text,
        standing="accepted-current" if eligible else "unverified",
        date=entry.date or None,
        by=author_of(entry),
        event=json.loads(entry.details) if entry.is_event else None,
        evidence=None if eligible is None else to_evidence(eligible),
        explain=_explanation(scored, boost) if explain else None,
    )


def author_of(entry: Entry) -> str | None:
    return entry.context if entry.context and entry.file.endswith("/.memlog.md") else None


def to_evidence(eligible: tuple[str, ...]) -> Evidence:
    if not eligible:
        return Evidence(status="unverified", receipt_ids=[], boost=0)
    return Evidence(
        status="accepted-current",
        receipt_ids=list(eligible),
        boost=BOOST,
        reward=1,
        lesson_causality="unmeasured",
    )


def to_withheld(entry: Entry, verdict: "Verdict") -> Withheld:
    return Withheld(
        id=entry.id,
        ref=entry.title,
        source_file=entry.file,
        line=entry.line,
        reason=str(verdict.full_reason),
        changed=list(verdict.changed),
        remedy=verdict.remedy,
    )


def _explanation(scored: Scored, boost: float) -> dict[str, Any]:
    return {"parts": scored.parts, "terms": scored.terms, "fade": scored.fade, "boost": boost}
