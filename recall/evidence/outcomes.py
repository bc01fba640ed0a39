"""Every receipt, with its verdict."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Receipt, Verdict

_BULKY = ("attempt", "sources")


def outcomes(ledger: Ledger) -> list[Json]:
    """Each stored receipt, oldest first, followed by `eligible`, `reason` and what explains them."""
    return [
        {
            **{key: value for key, value in record.items() if key not in _BULKY},
            "grade": verdict.grade or record.get("grade", Grade.CHECKED),
            "eligible": verdict.reason is None,
            "reason": verdict.full_reason,
            "changed": list(verdict.changed),
            "remedy": verdict.remedy or None,
        }
        for record, verdict in judged_receipts(ledger)
    ]


def judged_receipts(ledger: Ledger) -> list[tuple[Json, Verdict]]:
    """Each stored receipt with its verdict, oldest first."""
    ledger.local.index.confirm_all()
    receipts = list(ledger.receipts.values())
    judged = zip([_record(ledger, receipt) for receipt in receipts], ledger.verdicts(receipts), strict=True)
    return sorted(judged, key=lambda pair: str(pair[0].get("ts", "")))


def _record(ledger: Ledger, receipt: Receipt) -> Json:
    try:
        return ledger.sources[receipt.origin].record(receipt)
    except MemError:
        return {"id": receipt.id, "memory": {"file": receipt.file, "heading": receipt.heading}, "scope": []}
