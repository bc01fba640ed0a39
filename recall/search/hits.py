"""Scored entries as results."""

import json
from typing import TYPE_CHECKING, Any

from indexer.entries import Entry
from indexer.mentions import declared_targets
from indexer.passages import split_passages
from indexer.scoring import Scored
from recall.entries.lines import failing_guards
from recall.evidence.advice import CAUTIONED, UNDONE, caution, caution_of
from recall.evidence.verdicts import Status, Verdict
from recall.search.results import Evidence, Failing, Hit, Withheld

if TYPE_CHECKING:
    from recall.evidence.ledger import Standing

LONG_ENTRY = 4000


def to_hit(scored: Scored, standing: "Standing | None", *, explain: bool) -> Hit:
    """`standing` is None in lexical ranking, where it changes no score."""
    entry = scored.entry
    boost = standing.boost if standing else 0
    hit = Hit(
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
        text=_shown_text(entry, scored.passage),
        date=entry.date or None,
        status=entry.status or None,
        by=author_of(entry),
        event=json.loads(entry.details) if entry.is_event else None,
        about=declared_targets(entry) or None,
        explain=_explanation(scored, boost) if explain else None,
    )
    if standing:
        label(hit, standing)
        hit.evidence = to_evidence(standing)
    return hit


def author_of(entry: Entry) -> str | None:
    return entry.context if entry.context and entry.file.endswith("/.memlog.md") else None


def label(hit: Hit, standing: "Standing") -> None:
    """Mark a hit with its entry's evidence, whatever the ranking."""
    hit.standing, hit.grade, hit.failing = standing.status, standing.grade, to_failing(standing)
    hit.caution = caution_of(standing)


def to_evidence(standing: "Standing") -> Evidence:
    if not standing.eligible:
        return Evidence(status=Status.UNVERIFIED, receipt_ids=[], boost=0)
    return Evidence(
        status=Status.ACCEPTED_CURRENT,
        grade=standing.grade,
        receipt_ids=list(standing.eligible),
        boost=standing.boost,
        reward=1,
        lesson_causality="unmeasured",
    )


def to_failing(standing: "Standing") -> list[Failing] | None:
    return [
        Failing(guards=list(verdict.failed), changed=list(verdict.changed), remedy=verdict.remedy)
        for verdict in standing.failing
    ] or None


def failing_warnings(entry_id: str, failing: list[Failing] | None) -> list[str]:
    return [
        f"The entry {entry_id} may hold only in part: one of its receipts is refuted. "
        f"Failing: {failing_guards(refuted.guards)}, so {UNDONE}. Next: {refuted.remedy}"
        for refuted in failing or ()
    ]


def to_withheld(entry: Entry, verdict: Verdict, passage: int = 0) -> Withheld:
    withheld = Withheld(
        id=entry.id,
        ref=entry.title,
        source_file=entry.file,
        line=entry.line,
        reason=str(verdict.full_reason),
        changed=list(verdict.changed),
        remedy=verdict.remedy,
    )
    if verdict.reason in CAUTIONED:
        withheld.text = _shown_text(entry, passage)
        withheld.caution = caution(withheld.reason, verdict.changed, verdict.remedy)
    return withheld


def _shown_text(entry: Entry, passage: int) -> str:
    return split_passages(entry.text)[passage].strip() if len(entry.text) > LONG_ENTRY else entry.text


def _explanation(scored: Scored, boost: float) -> dict[str, Any]:
    return {"parts": scored.parts, "terms": scored.terms, "fade": scored.fade, "boost": boost}
