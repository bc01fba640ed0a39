"""Whole entries with their evidence, as `list` and `show` give them."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.entries import Entry
from recall.entries.view import View
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Reason, Status
from recall.search.hits import author_of, failing_warnings, to_evidence, to_failing, to_withheld
from recall.search.results import Evidence, Failing, Withheld


@dataclass(kw_only=True)
class EntryDetails:
    id: str
    type: str
    source_file: str
    line: int
    end_line: int
    ref: str
    text: str
    date: str | None
    status: str | None  # What the entry says of itself.
    standing: Status | Reason
    grade: Grade | None = None  # That of its best eligible receipt.
    failing: list[Failing] | None = None
    evidence: Evidence
    withheld: Withheld | None
    by: str | None = None  # The author of a room's entry.
    warnings: list[str] | None = None  # Only from `show`.


def describe_entries(view: View, entries: Sequence[Entry]) -> tuple[list[EntryDetails], list[str]]:
    """The entries, and warnings."""
    ledger = Ledger(view)
    described = [
        EntryDetails(
            id=entry.id,
            type=entry.type,
            source_file=entry.file,
            line=entry.line,
            end_line=entry.end_line,
            ref=entry.title,
            text=entry.text,
            date=entry.date or None,
            status=entry.status or None,
            standing=standing.status,
            grade=standing.grade,
            failing=to_failing(standing),
            by=author_of(entry),
            evidence=to_evidence(standing),
            withheld=to_withheld(entry, standing.withheld) if standing.withheld else None,
        )
        for entry, standing in zip(entries, ledger.standings(entries), strict=True)
    ]
    failing = [warning for entry in described for warning in failing_warnings(entry.id, entry.failing)]
    return described, view.warnings + ledger.warnings + failing
