"""What a source of receipts tells the ledger."""

from typing import NamedTuple, Protocol

from indexer.base.data import Json
from indexer.entries import Entry

NEXUS = "nexus"  # The origin of BMAD+'s receipts.

SUPERSEDED = "superseded"
CONTRADICTORY = "contradictory"
REFUTED = "refuted"
OUTSIDE_SCOPE = "outside-query-scope"
STALE_ENTRY = "stale-memory-section"
STALE_SOURCE = "stale-outcome-source"
UNAVAILABLE = "unavailable-or-ineligible-source"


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


class Verdict(NamedTuple):
    reason: str | None = None  # None means eligible.
    changed: tuple[str, ...] = ()
    remedy: str = ""


class ReceiptSource(Protocol):
    receipts: list[Receipt]
    warnings: list[str]

    def record(self, receipt: Receipt) -> Json:
        """The stored receipt. Raises `MemError` if it is damaged."""

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        """Whether the entry and the code are still as recorded. Raises `MemError` if that cannot be told."""


def unavailable(cause: str, changed: tuple[str, ...] = (), remedy: str = "") -> Verdict:
    return Verdict(f"{UNAVAILABLE}: {cause}", changed, remedy)
