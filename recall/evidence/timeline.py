"""What has happened to an entry: its proofs and rechecks, its corrections and its retirements."""

from collections.abc import Iterator
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.corpus import Corpus
from indexer.entries import Entry
from recall.entries.retirement import retirement_by
from recall.entries.supersession import UPKEEP
from recall.entries.view import undated
from recall.evidence.history import Step
from recall.evidence.kinds import Kind
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Receipt
from recall.project.wording import list_some


class Happening(StrEnum):
    WRITTEN = "written"
    CORRECTS = "corrects"
    PROOF = "proof"
    RENEWED = "renewed"
    REAFFIRMED = "reaffirmed"
    REFUTED = "refuted"
    CLEARED = "cleared"
    CORRECTED = "corrected"
    RETIRED = "retired"
    CONSOLIDATED = "consolidated"
    BROUGHT_BACK = "brought-back"


class Event(NamedTuple):
    what: Happening
    when: str  # A timestamp for a run, and for the rest a day, if the entry gives one.
    detail: str = ""
    entry_id: str = ""  # Of the other entry in a correction.
    receipt_id: str = ""


def timeline(corpus: Corpus, ledger: Ledger, entry: Entry) -> list[Event]:
    """Oldest first. Notes have a day and no time, so they come after that day's runs."""
    earlier = corpus.find("id", [link.partition(":")[0] for link in entry.supersedes])
    start = [Event(Happening.WRITTEN, entry.date)]
    start += [Event(Happening.CORRECTS, entry.date, undated(old.title), old.id) for old in earlier]
    runs = [run for receipt in ledger.receipts_of(entry) for run in _runs(ledger, receipt)]
    later = [*sorted(runs, key=lambda run: run.when), *_endings(corpus, entry)]
    return start + sorted(later, key=lambda event: (not event.when, event.when[:10]))


def _runs(ledger: Ledger, receipt: Receipt) -> Iterator[Event]:
    with suppress(MemError):  # The receipt's verdict says that it is damaged.
        if receipt.origin == LOCAL:
            yield from (_run(step)._replace(receipt_id=receipt.id) for step in ledger.local.history(receipt).steps)
        else:
            when = str(ledger.sources[receipt.origin].record(receipt).get("ts", ""))
            yield Event(Happening.PROOF, when, "BMAD+ ran its check.", receipt_id=receipt.id)


def _run(step: Step) -> Event:
    if step.kind is Kind.RECEIPT:
        return Event(Happening.PROOF, step.ts, f"Grade: {step.grade}")
    if step.kind is Kind.REFUTATION:
        failed = step.attempt.get("failed")
        return Event(Happening.REFUTED, step.ts, f"Failed: {list_some(failed)}" if failed else "Its check failed.")
    if step.kind is Kind.CLEARANCE:
        return Event(Happening.CLEARED, step.ts, "Its check no longer failed.")
    if step.reaffirmed_by:
        return Event(Happening.REAFFIRMED, step.ts, f"By {step.reaffirmed_by}.")
    return Event(Happening.RENEWED, step.ts)


def _endings(corpus: Corpus, entry: Entry) -> Iterator[Event]:
    for later in corpus.find("supersedes", [entry.id]):
        if later.type != UPKEEP:
            yield Event(Happening.CORRECTED, later.date, undated(later.title), later.id)
            continue
        if retirement := retirement_by(corpus, entry, [later.id]):
            yield Event(Happening.RETIRED, later.date, retirement.reason, retirement.successor)
        else:
            yield Event(Happening.CONSOLIDATED, later.date, undated(later.title))
        for undoing in corpus.find("supersedes", [later.id]):
            yield Event(Happening.BROUGHT_BACK, undoing.date)
