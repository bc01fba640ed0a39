"""What a source of receipts tells the ledger."""

from enum import StrEnum
from typing import NamedTuple

from recall.evidence.grades import Grade

NEXUS = "nexus"  # The origin of BMAD+'s receipts.


class Status(StrEnum):
    """The evidence of an entry that is not withheld."""

    ACCEPTED_CURRENT = "accepted-current"
    UNVERIFIED = "unverified"
    ELSEWHERE = "not checked here"  # Another project's entry. Its `evidence.status` is `unverified`.


class Reason(StrEnum):
    """Why a receipt is not eligible. If none of an entry's is, the first of these that applies is shown."""

    CONTRADICTORY = "contradictory"
    REFUTED = "refuted"
    STALE_SOURCE = "stale-outcome-source"
    STALE_ENTRY = "stale-memory-section"
    UNAVAILABLE = "unavailable-or-ineligible-source"
    OUTSIDE_SCOPE = "outside-query-scope"
    SUPERSEDED = "superseded"
    RETIRED = "retired"


ENDED = (Reason.SUPERSEDED, Reason.RETIRED)  # Nothing is wrong with these, and no check brings them back.


class Receipt(NamedTuple):
    id: str
    origin: str
    file: str
    heading: str
    supersedes: tuple[str, ...]
    contradicts: tuple[str, ...]
    scope: tuple[str, ...]
    # Its entry is known by id, failing that by body, or else by the line on which it now starts.
    entry_ids: tuple[str, ...] = ()
    body_hashes: tuple[str, ...] = ()
    lines: tuple[int, ...] = ()
    guards: tuple[str, ...] = ()


class Links(NamedTuple):
    receipt_id: str
    supersedes: tuple[str, ...]
    contradicts: tuple[str, ...]


class Verdict(NamedTuple):
    reason: Reason | None = None  # None means eligible.
    changed: tuple[str, ...] = ()
    remedy: str = ""
    detail: str = ""  # What exactly is unavailable.
    grade: Grade | None = None  # None if the receipt could not be judged by its own records.
    boost: float = 0.0  # Only an eligible receipt has one.
    failed: tuple[str, ...] = ()  # The guards that refuted it.

    @property
    def full_reason(self) -> str | None:
        """The `reason` of our JSON, which has the detail after a colon."""
        return f"{self.reason}: {self.detail}" if self.detail else self.reason


def split_reason(full_reason: str) -> tuple[Reason, str]:
    """The reason and the detail of a verdict's `full_reason`."""
    reason, _, detail = full_reason.partition(": ")
    return Reason(reason), detail


def unavailable(cause: str, changed: tuple[str, ...] = (), remedy: str = "") -> Verdict:
    return Verdict(Reason.UNAVAILABLE, changed, remedy, cause)
