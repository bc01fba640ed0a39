"""What the ledger asks of a source of receipts."""

from collections.abc import Iterable
from typing import Protocol

from indexer.base.data import Json
from indexer.entries import Entry
from recall.evidence.verdicts import Links, Receipt, Verdict


class ReceiptSource(Protocol):
    @property
    def receipts(self) -> list[Receipt]: ...

    @property
    def warnings(self) -> list[str]: ...

    def get(self, receipt_id: str) -> Receipt | None: ...

    def links(self) -> list[Links]:
        """Of every receipt that supersedes or contradicts another."""

    def at(self, places: Iterable[str]) -> list[Receipt]:
        """Those with one of these files or folders in their scope or among their guards."""

    def record(self, receipt: Receipt) -> Json:
        """The stored receipt. Raises `MemError` if it is damaged."""

    def judge(self, receipt: Receipt, entry: Entry | None) -> Verdict:
        """Whether the entry and the code are still as recorded. Raises `MemError` if that cannot be told."""
