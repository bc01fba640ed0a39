"""Every receipt, with its verdict."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Receipt


def outcomes(ledger: Ledger) -> list[Json]:
    """Each stored receipt, oldest first, followed by `eligible`, `reason` and what explains them."""
    rows = [_row(ledger, receipt) for receipt in ledger.receipts.values()]
    return sorted(rows, key=lambda row: str(row.get("ts", "")))


def _row(ledger: Ledger, receipt: Receipt) -> Json:
    try:
        record = ledger.sources[receipt.origin].record(receipt)
    except MemError:
        record = {"id": receipt.id, "memory": {"file": receipt.file, "heading": receipt.heading}, "scope": []}
    verdict = ledger.verdict(receipt)
    return {
        **record,
        "eligible": verdict.reason is None,
        "reason": verdict.reason,
        "changed": list(verdict.changed),
        "remedy": verdict.remedy or None,
    }
