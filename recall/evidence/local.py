"""Receipts of attempts that `mem` ran itself."""

from collections import defaultdict
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.evidence.kinds import Kind
from recall.evidence.records import Records
from recall.evidence.verdicts import Reason, Receipt, Verdict, unavailable
from recall.project.root import EVIDENCE, Project

if TYPE_CHECKING:
    from recall.code.checkout import Checkout
    from recall.evidence.history import History

LOCAL = "local"


class LocalReceipts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.records = Records(project)
        self.warnings: list[str] = []
        self._rechecks: dict[str, list[str]] = defaultdict(list)
        self._damaged_refutations: dict[str, str] = {}
        receipts: dict[str, Receipt] = {}
        reaffirmed = []
        for record_id, kind, subject, facts, problem in self.records.headings:
            if kind == Kind.DAMAGED:
                self.warnings.append(f"{problem} It gives no boost. Restore it from git, or delete it.")
                self._damaged_refutations[subject] = record_id
            elif kind in (Kind.RENEWAL, Kind.REFUTATION, Kind.CLEARANCE):
                self._rechecks[subject].append(record_id)
            if facts is None:
                continue
            entry_id, file, heading, body, supersedes, contradicts, scope = facts
            if kind == Kind.RENEWAL:
                reaffirmed.append((subject, entry_id, body))
            else:
                receipts[record_id] = Receipt(
                    record_id, LOCAL, file, heading, supersedes, contradicts, scope, (entry_id,), (body,)
                )
        for receipt_id, entry_id, body in reaffirmed:  # The entry may have been reworded since the receipt.
            if (was := receipts.get(receipt_id)) and not (entry_id in was.entry_ids and body in was.body_hashes):
                ids, bodies = (*was.entry_ids, entry_id), (*was.body_hashes, body)
                receipts[receipt_id] = was._replace(entry_ids=ids, body_hashes=bodies)
        self.receipts = list(receipts.values())

    @cached_property
    def checkout(self) -> "Checkout":
        from recall.code.checkout import Checkout

        return Checkout(self._project)

    def record(self, receipt: Receipt) -> Json:
        return self.records.read(receipt.id, Kind.RECEIPT)

    def history(self, receipt: Receipt) -> "History":
        from recall.evidence.history import History

        if damaged := self._damaged_refutations.get(receipt.id):
            raise MemError(f"A refutation of it is damaged: {EVIDENCE}/{damaged}.json")
        return History.read(self.records, self.checkout, self.record(receipt), self._rechecks[receipt.id])

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        history = self.history(receipt)
        if entry is None:
            return unavailable(f"Its entry is no longer in {receipt.file}.", remedy="Restore the entry.")
        basis = history.basis(entry)
        changed = tuple(basis.drift.changed)
        recheck, reaffirm = f"mem recheck {receipt.id[:8]}", f"mem recheck --reaffirm {receipt.id[:8]}"
        if history.is_refuted:
            return Verdict(Reason.REFUTED, changed, recheck)
        if basis.text_hash != entry.text_hash:
            return Verdict(Reason.STALE_ENTRY, (entry.file,), reaffirm)
        if changed:
            can_renew = basis.attempt["guards"] and not basis.drift.guards
            return Verdict(Reason.STALE_SOURCE, changed, recheck if can_renew else reaffirm)
        return Verdict()
