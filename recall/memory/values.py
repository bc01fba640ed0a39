"""What `Memory` returns, where the layer that did the work has no value of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from indexer.base.data import Json
from recall.evidence.grades import Grade
from recall.evidence.verdicts import Reason, Status, split_reason

if TYPE_CHECKING:
    from recall.entries.other_memory import OtherMemory
    from recall.entries.remember import EntrySummary
    from recall.project.budget import Briefing
    from recall.upkeep import consolidate
    from scanner.portfolio import Proposal


@dataclass
class Initialised:
    root: str
    created: list[str]
    brain: str
    brain_created: bool
    guidance: list[str]  # The files that it was added to, or updated in.
    has_guidance: bool
    outdated_guidance: list[str]  # The files that still hold the guidance of 1.0.
    check: list[str] | None  # The command that suits the stack, unless the settings named a check already.
    check_added: bool
    found: "list[OtherMemory]"
    warnings: list[str]
    layout: str
    suggested_layout: str | None  # The one that would merge better on the project's host.
    fixes: int = 0  # How many past fixes were found in git's history that no entry names.
    has_unread_commits: bool = False  # If so, there may be more.


@dataclass
class AddedSource:
    path: str
    external: bool
    entries: int
    warnings: list[str]


@dataclass
class Recorded:
    """An attempt, an acceptance, a receipt or an event that was just stored."""

    id: str
    scope: list[str]
    guards: list[str]
    ref: str | None  # The heading of a receipt's entry.
    record: Json  # As it is stored.
    warnings: list[str]
    grade: str | None = None  # Of a receipt that `prove` wrote, with what was seen.
    grade_reason: str | None = None

    @classmethod
    def of(cls, record: Json, warnings: Sequence[str] = ()) -> "Recorded":
        return cls(
            id=record["id"],
            scope=record.get("scope", []),
            guards=record.get("guards", []),
            ref=record.get("memory", {}).get("heading"),
            record=record,
            warnings=list(warnings),
            grade=record.get("grade"),
            grade_reason=record.get("gradeReason"),
        )


@dataclass
class Outcome:
    """A receipt, and its verdict in this checkout."""

    id: str
    entry_id: str | None  # BMAD+'s receipts know only the heading.
    ref: str
    scope: list[str]
    guards: list[str]
    eligible: bool
    reason: str | None
    changed: list[str]
    remedy: str | None
    record: Json  # Its row in `mem outcomes --json`.
    grade: Grade = Grade.CHECKED

    @property
    def status(self) -> Status | Reason:
        return split_reason(self.reason)[0] if self.reason else Status.ACCEPTED_CURRENT

    @property
    def detail(self) -> str:
        return split_reason(self.reason)[1] if self.reason else ""

    @classmethod
    def of(cls, row: Json) -> "Outcome":
        return cls(
            id=row["id"],
            entry_id=row["memory"].get("entryId"),
            ref=row["memory"]["heading"],
            scope=row["scope"],
            guards=row.get("guards", []),
            eligible=row["eligible"],
            reason=row["reason"],
            changed=row["changed"],
            remedy=row["remedy"],
            record=row,
            grade=Grade(row["grade"]),
        )


@dataclass
class Brief:
    text: str
    sections: dict[str, list[str]]
    left_out: dict[str, int]
    warnings: list[str]

    @classmethod
    def of(cls, briefing: "Briefing", warnings: Sequence[str]) -> "Brief":
        return cls(briefing.text, briefing.shown, briefing.left_out, list(warnings))


@dataclass
class HandedOff:
    id: str
    source_file: str
    changed_files: list[str]


@dataclass
class Suggestion:
    """Something that `consolidate` proposes."""

    id: str
    action: str
    exact: bool
    why: str
    entries: "list[EntrySummary]"  # A merge keeps the first.
    texts: list[str]  # Of those entries, each on one line.

    @classmethod
    def of(cls, proposal: "consolidate.Proposal") -> "Suggestion":
        from recall.entries.lines import flattened
        from recall.entries.remember import summarise

        texts = [flattened(entry.title, entry.text) for entry in proposal.entries]
        entries = [summarise(entry) for entry in proposal.entries]
        return cls(proposal.id, proposal.action, proposal.is_exact, proposal.why, entries, texts)


@dataclass
class Consolidation:
    proposals: list[Suggestion]  # Those that were not applied.
    applied: "list[consolidate.Applied]"
    warnings: list[str]


@dataclass(kw_only=True)
class Scanned:
    root: str
    found: "list[Proposal]"  # Each has its `card`, and its `change`: new, changed or same.
    gone: "list[Proposal]"
    folders_too_deep: int
    index_file: str
    stored: int = 0
    not_stored: int = 0  # Cards that were chosen, but could not be written. The warnings say why.
    warnings: list[str]
