"""What a change does to the memory itself. Deleting a lesson's proof must not be a quiet way past a review."""

from collections.abc import Iterator
from typing import NamedTuple

from indexer.base.text import well_formed
from indexer.entries import Entry
from indexer.selection import is_document
from recall.code.edits import Edit
from recall.code.hunks import hunks_of
from recall.code.symbols.cache import as_utf8
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.salvage import salvage
from recall.project.root import EVIDENCE, is_under
from recall.project.wording import counted, list_some
from recall.review.change import ChangeUnderReview


class MemoryEdits(NamedTuple):
    edited: list[Entry]  # Those with a receipt, whose lines have changed.
    deleted_receipts: dict[Entry, list[str]]  # The records' paths, by the entry that they proved.
    warnings: list[str]


def memory_edits(change: ChangeUnderReview, view: View, ledger: Ledger) -> MemoryEdits:
    deleted: dict[Entry, list[str]] = {}
    others = []
    for edit in change.edits.values():
        if is_under(edit.path, EVIDENCE) and edit.before:
            entry_id = salvage(as_utf8(edit.before.data).decode()).entry_id
            if entry_id and (entries := view.corpus.find("id", [entry_id])):
                deleted.setdefault(entries[0], []).append(edit.path)
            else:
                others.append(edit.path)
    pages = [edit for edit in change.edits.values() if is_document(edit.path) and edit.before]
    warnings = list(_deleted_entries(pages, ledger))
    if others:
        warnings.append(f"The change deletes {counted(len(others), 'evidence record')}: {list_some(others, 3)}")
    return MemoryEdits(list(_edited_entries(pages, view, ledger)), deleted, warnings)


def _edited_entries(pages: list[Edit], view: View, ledger: Ledger) -> Iterator[Entry]:
    for page in pages:
        if entries := view.corpus.find("file", [well_formed(page.path)]):
            lines = {line for hunk in hunks_of(page) for line in hunk.lines}
            edited = (entry for entry in entries if not lines.isdisjoint(range(entry.line, entry.end_line + 2)))
            yield from filter(ledger.receipts_of, edited)


def _deleted_entries(pages: list[Edit], ledger: Ledger) -> Iterator[str]:
    for page in pages:
        removed = b"\n".join(line for hunk in hunks_of(page) for line in hunk.removed).decode()
        for receipt in ledger.receipts.values() if removed else ():
            if receipt.file == page.path and receipt.heading in removed and ledger.entry_of(receipt) is None:
                yield f'The change removes the proved entry "{receipt.heading}" from {page.path}.'
