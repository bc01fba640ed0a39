"""Which receipts a recheck runs, and what a pass would mean for each."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.evidence.grades import Grade
from recall.evidence.history import History, Step
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import ENDED, Reason, Receipt, Verdict
from recall.project.wording import list_some
from recall.proving.attempts import Snapshot, Task, take_snapshot
from recall.proving.following import todays_task
from recall.proving.trust import UntrustedError

_A_RUN_CAN_MEND = (Reason.STALE_SOURCE, Reason.STALE_ENTRY, Reason.REFUTED)


class Result(StrEnum):
    RENEWED = "renewed"
    CURRENT = "current"
    REFUTED = "refuted"
    NEEDS_REVIEW = "needs-review"
    UNTRUSTED = "untrusted"
    NOT_RUN = "not-run"
    SKIPPED = "skipped"
    WOULD_RUN = "would-run"


@dataclass
class Rechecked:
    id: str
    ref: str
    result: Result
    detail: str = ""
    remedy: str = ""
    changed: list[str] = field(default_factory=list)
    output: str | None = None
    holds: bool = False  # Whether the receipt counts now, or has been replaced and need not.
    grade: str | None = None  # Of a receipt that counts.
    command: list[str] | None = None  # Only in a dry run.

    @property
    def is_failure(self) -> bool:
        return self.result in (Result.REFUTED, Result.UNTRUSTED, Result.NOT_RUN)


class Job(NamedTuple):
    """A receipt that is to be run."""

    receipt: Receipt
    entry: Entry
    history: History
    basis: Step  # The pass that is closest to today's code.
    anchor: Step  # The last one that a person stood behind. Its guards are the test as recorded.
    task: Task
    before: Snapshot
    gone_guards: list[str]
    failed_without: list[str]  # The tests that the grade `proved` rests on, if it has that grade.

    @property
    def is_entry_edited(self) -> bool:
        return not self.history.vouches_for(self.basis, self.entry)

    @property
    def edited_guards(self) -> list[str]:
        """Since the anchor. Measured from a later renewal, a test that was weakened would count as unchanged."""
        return self.anchor.drift.guards

    @property
    def is_current(self) -> bool:
        return not (self.is_entry_edited or self.basis.drift.changed or self.history.is_refuted)

    @property
    def has_passed_here_as_recorded(self) -> bool:
        """Whether the anchor's guards were seen to pass on this very code."""
        return not self.basis.drift.changed and self.basis.sequence > self.anchor.sequence

    @property
    def task_as_it_stands(self) -> Task:
        return self.task._replace(guards=[guard for guard in self.task.guards if guard not in self.gone_guards])

    @property
    def doubt(self) -> str | None:
        """Why a pass of today's tests would show nothing."""
        if self.is_entry_edited:
            return f"the entry has been edited, in {self.entry.file}:{self.entry.line}"
        if self.edited_guards:
            return f"its guard has changed: {list_some(self.edited_guards)}"
        if self.basis.drift.scope and not self.task.guards:
            return "it has no guard, so nothing shows that the check still tests the entry"
        return None

    def row(self, result: Result, detail: str = "", remedy: str = "", output: str | None = None) -> Rechecked:
        changed = self.basis.drift.changed
        return Rechecked(self.receipt.id, self.entry.title, result, detail, remedy, changed, output)


def plan(
    ledger: Ledger, receipt: Receipt, verdict: Verdict, *, named: bool, everything: bool, timeout: float | None
) -> Job | Rechecked | None:
    """What to run, or why nothing can be, or None if the receipt needs no mention."""
    holds = verdict.reason in (None, *ENDED)
    can_be_run = receipt.origin == LOCAL and verdict.reason in (None, *_A_RUN_CAN_MEND)
    if holds and not (named or (everything and can_be_run)):
        return None
    entry = ledger.entry_of(receipt)
    if entry is None or not can_be_run:
        detail = str(verdict.full_reason) if receipt.origin == LOCAL else "Nexus ran its check."
        return Rechecked(receipt.id, receipt.heading, Result.SKIPPED, detail, verdict.remedy, holds=holds)
    history, checkout = ledger.local.history(receipt), ledger.local.checkout
    basis = history.basis(entry)
    try:
        task = todays_task(checkout, receipt.id, basis, timeout)
    except MemError as error:
        result = Result.UNTRUSTED if isinstance(error, UntrustedError) else Result.NOT_RUN
        return Rechecked(receipt.id, entry.title, result, error.cause, error.remedy, basis.drift.changed)
    gone = [guard for guard in task.guards if not checkout.hashes([guard])]
    # After a revert, tests that were reaffirmed for later code say nothing of this code.
    is_anchor_as_it_is = basis.can_anchor and not basis.drift.changed
    anchor = basis if is_anchor_as_it_is else history.anchor(entry)
    failed_without = ledger.local.record(receipt).get("failedWithout", []) if anchor.grade == Grade.PROVED else []
    return Job(receipt, entry, history, basis, anchor, task, take_snapshot(checkout, task), gone, failed_without)
