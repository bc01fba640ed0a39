"""The receipts that wait for a person, and what can be done about each."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import ENDED, Reason, Receipt, Verdict
from recall.proving.difference import Difference, differences
from recall.proving.recheck_plan import Job, plan


class Need(StrEnum):
    FAILING = "failing"
    REVIEW = "review"  # A pass of today's tests would not be enough.
    STALE = "stale"


class Troubled(NamedTuple):
    receipt: Receipt
    verdict: Verdict
    need: Need


@dataclass(frozen=True)
class WaitingProof:
    id: str  # The receipt's.
    title: str
    entry: Entry | None
    verdict: Verdict
    differences: list[Difference]
    doubt: str | None  # Why a person has to read the change.
    obstacle: str | None  # Why its check cannot be run from here.
    remedy: str


def troubled_receipts(ledger: Ledger) -> list[Troubled]:
    """Without the contradicted ones, which are settled in pairs."""
    receipts = list(ledger.receipts.values())
    return [
        Troubled(receipt, verdict, _need(ledger, receipt, verdict))
        for receipt, verdict in zip(receipts, ledger.verdicts(receipts), strict=True)
        if verdict.reason not in (None, Reason.CONTRADICTORY, *ENDED)
    ]


def describe(ledger: Ledger, troubled: Troubled) -> WaitingProof:
    """It may search git's history, so it is for the few that are shown."""
    receipt, verdict, _ = troubled
    entry = ledger.entry_of(receipt)
    planned = plan(ledger, receipt, verdict, named=True, everything=False, timeout=None)
    doubt, obstacle, remedy = None, None, verdict.remedy
    if isinstance(planned, Job):
        doubt = planned.doubt
    elif planned:
        obstacle, remedy = verdict.detail or planned.detail, planned.remedy
    try:
        changes = differences(ledger, receipt, entry) if entry else []
    except MemError as error:
        changes, obstacle = [], obstacle or error.cause
    title = entry.title if entry else receipt.heading
    return WaitingProof(receipt.id, title, entry, verdict, changes, doubt, obstacle, remedy)


def _need(ledger: Ledger, receipt: Receipt, verdict: Verdict) -> Need:
    if verdict.reason is Reason.REFUTED:
        return Need.FAILING
    entry = ledger.entry_of(receipt)
    if verdict.reason is not Reason.STALE_SOURCE or receipt.origin != LOCAL or entry is None:
        return Need.REVIEW
    anchor = ledger.local.history(receipt).anchor(entry)
    return Need.STALE if anchor.attempt["guards"] and not anchor.drift.guards else Need.REVIEW
