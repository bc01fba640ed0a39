"""One entry in full: its text, its receipts, and what has changed since each."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING

from indexer.base.errors import BusyError, MemError
from indexer.entries import Entry
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.naming import entry_named
from recall.evidence.verdicts import ENDED, Receipt, Status, split_reason
from recall.project.wording import list_some
from recall.search.about import Subjects
from recall.search.details import EntryDetails, describe_entries

if TYPE_CHECKING:
    from recall.proving.difference import Difference
    from recall.search.portfolio import Portfolio

_MAX_FIX_DIFF = 20_000


@dataclass
class ShownReceipt:
    id: str
    grade: str | None
    eligible: bool
    reason: str | None
    scope: list[str]
    guards: list[str]

    @property
    def summary(self) -> str:
        grade = f" [{self.grade}]" if self.grade else ""
        return f"{self.id[:8]}{grade} {split_reason(self.reason)[0] if self.reason else 'eligible'}"

    @property
    def target_lines(self) -> list[str]:
        return [f"scope: {list_some(self.scope) or 'none'}", f"guards: {list_some(self.guards) or 'none'}"]


@dataclass(kw_only=True)
class ShownEntry(EntryDetails):
    receipts: list[ShownReceipt]
    about: list[str]  # Its targets as they are today, and its globs.
    differences: "list[Difference] | None" = None  # Only if asked for.

    @property
    def why_no_differences(self) -> str:
        return "No change was found since its proof." if self.receipts else "It has no proof to compare with."


def show(view: View, reference: str, *, diff: bool) -> ShownEntry:
    ledger = Ledger(view)
    entry, receipts = _named(view, ledger, reference)
    (details,), warnings = describe_entries(view, [entry])
    details.warnings = warnings
    about = Subjects(view, ledger).of_entry(entry) if view.name == "memory" else []  # Not another project's.
    shown = ShownEntry(
        **vars(details), about=about, receipts=[_described(ledger, r) for r in ledger.receipts_of(entry)]
    )
    if diff:
        from recall.proving.difference import differences

        shown.differences = []
        for receipt in receipts:
            try:
                shown.differences += differences(ledger, receipt, entry)
            except MemError as error:
                warnings.append(f"The receipt {receipt.id[:8]} cannot be compared. {error.cause}")
    return shown


def show_fix(view: View, reference: str, *, diff: bool) -> ShownEntry | None:
    """The past fix with this commit, unless an entry has such an id. It never reads many commits."""
    if not re.fullmatch(r"[0-9a-f]{7,64}", reference) or view.corpus.with_id_prefix(reference):
        return None
    from recall.code.history import FixHistory
    from recall.search.history import as_entry

    try:
        history = FixHistory(view.project, hurried=True)
    except BusyError:
        return None
    fixes = [fix for fix in history.fixes if fix.commit.startswith(reference)]
    if len(fixes) != 1:
        return None
    (details,), _ = describe_entries(view, [as_entry(history, fixes[0])])
    if diff:
        details.text += f"\n\n{history.diff(fixes[0], _MAX_FIX_DIFF)}"
    return ShownEntry(**vars(details), about=history.today(fixes[0])[0], receipts=[])


def show_from(portfolio: "Portfolio", reference: str, *, diff: bool) -> ShownEntry:
    shown = show(portfolio.view, reference, diff=diff)
    if shown.standing is Status.UNVERIFIED and portfolio.is_of_another_project(shown.source_file):
        shown.standing = Status.ELSEWHERE
    return shown


def _named(view: View, ledger: Ledger, reference: str) -> tuple[Entry, list[Receipt]]:
    """The entry, and the receipts to compare: the one named, or else the entry's, but for those that were replaced."""
    entry, prefix = entry_named(view, ledger, reference), reference.strip().lower()
    receipts = ledger.receipts_of(entry)
    if not entry.id.startswith(prefix) and (named := [r for r in receipts if r.id.startswith(prefix)]):
        return entry, named
    return entry, [r for r in receipts if ledger.verdict(r).reason not in ENDED] or receipts


def _described(ledger: Ledger, receipt: Receipt) -> ShownReceipt:
    verdict = ledger.verdict(receipt)
    try:
        guards = ledger.sources[receipt.origin].record(receipt).get("guards", [])
    except MemError:  # The verdict says that it is damaged.
        guards = []
    return ShownReceipt(receipt.id, verdict.grade, not verdict.reason, verdict.full_reason, list(receipt.scope), guards)
