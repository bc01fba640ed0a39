"""Whether an entry is still as a person saw it, so that they never settle what they have not read."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from hashlib import sha256

from indexer.base.errors import MemError
from indexer.base.text import clip, one_line
from indexer.entries import Entry
from recall.code.checkout import Checkout
from recall.entries.view import View
from recall.evidence.ledger import Ledger

_LOOK_AGAIN = "Nothing was done. Read it as it is now, and try again."
# One for each part of a version.
_CHANGES = ("The text of {} was edited", "The code or the tests of {} changed", "The standing of {} changed")


def versions(view: View, ids: Iterable[str]) -> dict[str, str]:
    """Of those entries that exist."""
    ledger = Ledger(view)
    return {entry.id: ".".join(_parts(ledger, entry)) for entry in view.corpus.find("id", list(ids))}


def require_unchanged(view: View, seen: Mapping[str, str]) -> None:
    ledger = Ledger(view)
    entries = {entry.id: entry for entry in view.corpus.find("id", list(seen))}
    for entry_id, version in seen.items():
        if (entry := entries.get(entry_id)) is None:
            raise MemError(f"The entry {clip(entry_id, 40)} was removed or renamed meanwhile.", "Nothing was done.")
        before = dict(enumerate(version.split(".")))
        for position, part in enumerate(_parts(ledger, entry)):
            if before.get(position) != part:
                title = f"“{clip(one_line(entry.title), 80)}”"
                raise MemError(f"{_CHANGES[position].format(title)} meanwhile.", _LOOK_AGAIN)


def _parts(ledger: Ledger, entry: Entry) -> list[str]:
    receipts = ledger.receipts_of(entry)
    verdicts = [(receipt.id, ledger.verdict(receipt).full_reason) for receipt in receipts]
    targets = {target for receipt in receipts for target in receipt.scope}
    for receipt in receipts:
        with suppress(MemError):  # The verdict says that it is damaged.
            targets.update(ledger.sources[receipt.origin].record(receipt).get("guards", []))
    code = [_todays_hash(ledger.local.checkout, target) for target in sorted(targets)]
    standing = str(ledger.standings([entry])[0].status)
    return [sha256(ascii(part).encode()).hexdigest()[:12] for part in (entry.text, code, (standing, verdicts))]


def _todays_hash(checkout: Checkout, target: str) -> object:
    try:
        return checkout.hashes([target])
    except MemError as error:  # The receipt's verdict reports it.
        return error.cause
