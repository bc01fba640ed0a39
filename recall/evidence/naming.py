"""An entry's id and its receipt's both serve, wherever it is plain what is meant."""

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Receipt


def entry_named(view: View, ledger: Ledger, reference: str) -> Entry:
    """The entry with this id, prefix or heading, or else the entry of the receipt with this id or prefix."""
    try:
        return view.entry(reference)
    except MemError:
        prefix = reference.strip().lower()
        is_receipt = prefix and any(receipt_id.startswith(prefix) for receipt_id in ledger.receipts)
        if not is_receipt or view.corpus.with_id_prefix(prefix):
            raise
    receipt = ledger.receipt(reference)
    if proved := ledger.entry_of(receipt):
        return proved
    raise MemError(
        f"The entry of the receipt {receipt.id[:8]}, {receipt.heading!r}, is no longer in {receipt.file}.",
        "Restore it from git, or see the receipt with: mem outcomes",
    )


def receipts_named(view: View, ledger: Ledger, reference: str) -> list[Receipt]:
    """As `Ledger.named`, but an entry's heading will do too."""
    try:
        return ledger.named(reference)
    except MemError as unknown:
        try:
            entry = view.entry(reference)
        except MemError:
            raise unknown from None
        return ledger.named(entry.id)
