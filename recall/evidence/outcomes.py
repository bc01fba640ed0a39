"""Every receipt, with its verdict."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Receipt, Verdict


def outcomes(ledger: Ledger) -> list[Json]:
    """Each stored receipt, oldest first, followed by `eligible`, `reason` and what explains them."""
    return [
        {
            **record,
            "eligible": verdict.reason is None,
            "reason": verdict.full_reason,
            "changed": list(verdict.changed),
            "remedy": verdict.remedy or None,
        }
        for record, verdict in judged_receipts(ledger)
    ]


def judged_receipts(ledger: Ledger) -> list[tuple[Json, Verdict]]:
    """Each stored receipt with its verdict, oldest first."""
    judged = [(_record(ledger, receipt), ledger.verdict(receipt)) for receipt in ledger.receipts.values()]
    return sorted(judged, key=lambda pair: str(pair[0].get("ts", "")))


def _record(ledger: Ledger, receipt: Receipt) -> Json:
    try:
        return ledger.sources[receipt.origin].record(receipt)
    except MemError:
        return {"id": receipt.id, "memory": {"file": receipt.file, "heading": receipt.heading}, "scope": []}
