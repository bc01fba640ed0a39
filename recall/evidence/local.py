"""Receipts of attempts that `mem` ran itself."""

from functools import cached_property

from indexer.entries import Entry
from indexer.errors import MemError
from recall.evidence.checkout import Checkout
from recall.evidence.records import DAMAGED, Records
from recall.evidence.verdicts import STALE_ENTRY, STALE_SOURCE, Receipt, Verdict, unavailable
from recall.formats import Json
from recall.project.root import Project

LOCAL = "local"


class LocalReceipts:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.records = Records(project)
        self.receipts: list[Receipt] = []
        self.warnings: list[str] = []
        for record_id, kind, _, facts, problem in self.records.headings:
            if kind == DAMAGED:
                self.warnings.append(f"{problem} It gives no boost. Restore it from git, or delete it.")
            if facts:
                entry_id, file, heading, body_hash, supersedes, contradicts = facts
                self.receipts.append(
                    Receipt(
                        record_id, LOCAL, file, heading, supersedes, contradicts, (entry_id,), (body_hash,)
                    )
                )

    @cached_property
    def checkout(self) -> Checkout:
        return Checkout(self._project)

    def record(self, receipt: Receipt) -> Json:
        return self.records.read(receipt.id, "receipt")

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        record = self.record(receipt)
        attempt = self.records.read(record["attemptId"], "attempt")
        acceptance = self.records.read(record["acceptanceId"], "acceptance")
        if attempt["status"] != "passed" or acceptance["attemptId"] != attempt["id"]:
            raise MemError("Its attempt did not pass, or was not accepted.")
        if entry is None:
            return unavailable(f"Its entry is no longer in {receipt.file}.", remedy="Restore the entry.")
        remedy = f"mem prove {entry.id} --scope PATH -- COMMAND"
        if entry.text_hash != record["memory"]["textSha256"]:
            return Verdict(STALE_ENTRY, (entry.file,), remedy)
        if changed := self.checkout.drift(attempt).changed:
            return Verdict(STALE_SOURCE, tuple(changed), remedy)
        return Verdict()
