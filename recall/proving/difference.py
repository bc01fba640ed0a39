"""What has changed in an entry, its scope and its guards since a proof."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import unified_diff
from enum import StrEnum

from indexer.base.text import unify_newlines
from indexer.entries import Entry
from indexer.secrets import mask
from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.symbols.unread import unread_warnings
from recall.code.targets import join_target, split_target
from recall.evidence.history import Step
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Receipt
from recall.proving.sources import Recorded

MAX_COMPARED = 50  # Changed targets, for a receipt's scope and again for its guards. Each may need a search of history.
MAX_CHARACTERS = 500_000
_LOST = "Neither the receipt nor git's history holds it as it was."


class Part(StrEnum):
    ENTRY = "entry"
    SCOPE = "scope"
    GUARD = "guard"


class Change(StrEnum):
    EDITED = "edited"
    ADDED = "added"
    REMOVED = "removed"
    MOVED = "moved"  # And nothing else.


@dataclass
class Difference:
    receipt_id: str
    part: Part
    target: str  # As it was recorded. For the entry, its file.
    change: Change
    moved_to: str | None = None
    diff: str = ""  # Unified, with credentials masked.
    note: str | None = None  # Why there is no diff.

    @property
    def heading(self) -> str:
        place = f", now {self.moved_to}" if self.moved_to else ""
        return f"{self.part} {self.target}: {self.change} since {self.receipt_id[:8]}{place}"


def differences(ledger: Ledger, receipt: Receipt, entry: Entry) -> list[Difference]:
    """Since the proof, or since it was last reaffirmed. Raises `MemError` if its records are damaged."""
    if receipt.origin != LOCAL:
        changed = ledger.sources[receipt.origin].judge(receipt, entry).changed
        note = "BMAD+ records hashes, and no text."
        return [
            Difference(receipt.id, Part.ENTRY if path == entry.file else Part.SCOPE, path, Change.EDITED, note=note)
            for path in changed
        ]
    comparison = _Comparison(ledger.local.checkout, receipt, ledger.local.history(receipt).anchor(entry))
    return [*comparison.of_entry(entry), *comparison.of_code(Part.SCOPE), *comparison.of_code(Part.GUARD)]


class _Comparison:
    def __init__(self, checkout: Checkout, receipt: Receipt, anchor: Step) -> None:
        self._checkout = checkout
        self._receipt = receipt
        self._anchor = anchor
        self._recorded = Recorded(checkout, anchor)

    def of_entry(self, entry: Entry) -> Iterator[Difference]:
        if self._anchor.text_hash != entry.text_hash:
            found = Difference(self._receipt.id, Part.ENTRY, entry.file, Change.EDITED)
            yield _with_diff(found, self._recorded.entry(self._receipt.file), entry.text)

    def of_code(self, part: Part) -> Iterator[Difference]:
        drift, attempt = self._anchor.drift, self._anchor.attempt
        hashes = attempt["scopeHashes" if part is Part.SCOPE else "guardHashes"]
        for position, key in enumerate(drift.scope if part is Part.SCOPE else drift.guards):
            found = self._located(part, key, is_new=key not in hashes)
            if position < MAX_COMPARED:
                yield from self._compared(found, self._recorded.text(key, hashes[key]) if key in hashes else "")
            else:
                found.note = f"Only the first {MAX_COMPARED} are compared."
                yield found
        for key in sorted(hashes.keys() & drift.moved.keys()):
            yield Difference(self._receipt.id, part, key, Change.MOVED, drift.moved[key])

    def _located(self, part: Part, key: str, *, is_new: bool) -> Difference:
        found = Difference(self._receipt.id, part, key, Change.ADDED if is_new else Change.EDITED)
        if is_new or self._checkout.hashes([key]):
            return found
        namesakes = [] if key in self._anchor.attempt["twins"] else self._checkout.namesakes(key)
        if len(namesakes) == 1:
            found.moved_to = namesakes[0]
        else:
            found.change = Change.REMOVED
        return found

    def _compared(self, found: Difference, before: str | None) -> list[Difference]:
        path, symbol = split_target(found.moved_to or found.target)
        data = b"" if found.change is Change.REMOVED else self._checkout.read(path)
        if data is None or (not symbol and len(data) > MAX_CHARACTERS):
            found.note = "It is too large to compare, or cannot be read."
            return [found]
        today = Source(path, data)
        if before and not symbol and found.change is Change.EDITED:
            earlier = Source(path, before.encode(errors="replace"))
            if by_symbol := list(_by_symbol(found, earlier.pieces(), today.pieces())):
                return by_symbol
        _with_diff(found, before, today.text_of(symbol))
        if not found.diff and (unread := unread_warnings(self._checkout, [found.target])):
            found.note = unread[0]
        return [found]


def _by_symbol(file: Difference, before: dict[str, str], after: dict[str, str]) -> Iterator[Difference]:
    for name in before | after:
        if before.get(name, "").rstrip() != after.get(name, "").rstrip():
            change = Change.EDITED if name in before else Change.ADDED
            if name not in after:
                change = Change.REMOVED
            moved_to = file.moved_to and join_target(file.moved_to, name)
            found = Difference(file.receipt_id, file.part, join_target(file.target, name), change, moved_to)
            yield _with_diff(found, before.get(name, ""), after.get(name, ""))


def _with_diff(found: Difference, before: str | None, after: str) -> Difference:
    if before is None:
        found.note = _LOST
    elif "\0" in before + after or max(len(before), len(after)) > MAX_CHARACTERS:
        found.note = "It is no text, or too large to compare."
    else:
        lines = list(unified_diff(_lines(before), _lines(after), lineterm=""))[2:]  # The first two name files.
        found.diff = "\n".join(lines)
        found.note = None if lines else "What differs is masked, is blank space, or stands around it."
    return found


def _lines(text: str) -> list[str]:
    """Masked as a whole, since a key can span lines."""
    return mask(unify_newlines(text)).rstrip("\n").split("\n") if text else []
