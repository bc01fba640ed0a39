"""What forgetting an entry would remove, and what else it would change. Nothing here writes."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry
from indexer.selection import MARKDOWN
from indexer.sources import SourceFile, is_inside
from recall.entries.remember import Destination, EntrySummary, summarise
from recall.entries.retirement import retiring_notes
from recall.entries.supersession import UPKEEP, link_to, links_to, successors
from recall.entries.upkeep_notes import refuse_note
from recall.entries.view import View, undated
from recall.evidence.ledger import Ledger
from recall.evidence.verdicts import Receipt
from recall.project.root import BMAD_MEMORY
from recall.upkeep.forget.excision import Excision, plan_excision


@dataclass
class Forgotten:
    id: str
    ref: str
    source_file: str
    text: str | None  # None if the entry was gone already, and only its receipts were left.
    receipts: list[str]
    superseded: list[EntrySummary]  # What it had replaced. These are retired, so that they stay withheld.
    warnings: list[str]
    forgotten: bool = False


class Plan(NamedTuple):
    summary: Forgotten
    receipts: list[Receipt]
    unbacked: Sequence[Entry] = ()  # Those that nothing else would withhold.
    excisions: Sequence[Excision] = ()  # The entry's own file comes last.


def plan_entry(destination: Destination, entry: Entry) -> Plan:
    view = destination.view
    refuse_note(entry)
    ledger = Ledger(view)
    receipts = [r for r in ledger.receipts_of(entry) if (proved := ledger.entry_of(r)) and proved.id == entry.id]
    notes = [note for note in _linking_to(view, entry) if note.type == UPKEEP and note.retires]
    copies = view.corpus.find("id", [entry.id])
    excisions = []
    for label in dict.fromkeys(other.file for other in (*notes, *copies)):
        ids = {other.id for other in (*notes, *copies) if other.file == label}
        excisions.append(plan_excision(_writable_file(destination, label, entry), ids))
    warnings = [w for excision in excisions for w in _shifts(view, ledger, excision, entry)]
    warnings += _freed_receipts(ledger, receipts)
    replaced = _replaced_by(view, entry)
    summary = Forgotten(
        entry.id, entry.title, entry.file, entry.text, [r.id for r in receipts], [*map(summarise, replaced)], warnings
    )
    unbacked = [
        old
        for old in replaced
        if set(successors(view.corpus, [old])[old.id]) <= {entry.id} and not retiring_notes(view.corpus, old)
    ]
    return Plan(summary, receipts, unbacked, excisions)


def plan_leftovers(view: View, reference: str) -> Plan | None:
    """For the receipts of an entry that was deleted by hand, named by its id, its heading or one of their ids."""
    ledger, name = Ledger(view), reference.strip()
    orphans = [receipt for receipt in ledger.receipts.values() if ledger.entry_of(receipt) is None]
    named = {
        _owner(receipt)
        for receipt in orphans
        if name in (receipt.heading, undated(receipt.heading))
        or any(known.startswith(name.lower()) for known in (receipt.id, *receipt.entry_ids))
    }
    if not name or not named:
        return None
    if len(named) > 1:
        raise MemError(f"{reference!r} fits the receipts of {len(named)} entries.", "See their ids with: mem outcomes")
    receipts = [receipt for receipt in orphans if _owner(receipt) in named]
    first, ids = receipts[0], [receipt.id for receipt in receipts]
    warnings = list(_freed_receipts(ledger, receipts))
    return Plan(
        Forgotten((*first.entry_ids, first.id)[0], first.heading, first.file, None, ids, [], warnings), receipts
    )


def _owner(receipt: Receipt) -> tuple[str, ...]:
    return receipt.entry_ids[:1] or (receipt.file, receipt.heading)


def _writable_file(destination: Destination, label: str, entry: Entry) -> SourceFile:
    view = destination.view
    file = next(file for file in view.files if file.label == label)
    homes = (os.path.realpath(destination.folder), str(view.project.root / BMAD_MEMORY))
    is_ours = destination.is_private or any(is_inside(file.path, home) for home in homes)
    if not is_ours or not label.lower().endswith(MARKDOWN) or entry.details:
        raise MemError(
            f"{entry.id} is in {label}, which mem only reads.",
            f"Delete it there yourself, or withhold it with: mem retire {entry.id}",
        )
    return file


def _linking_to(view: View, entry: Entry) -> list[Entry]:
    found = view.corpus.find("supersedes", [entry.id])
    return [other for other in found if links_to(other, [entry.id])]


def _replaced_by(view: View, entry: Entry) -> list[Entry]:
    keys = [part for link in entry.supersedes for part in link.split(":")]
    named = list({e.id: e for e in view.corpus.find("id", keys) + view.corpus.find("body_hash", keys)}.values())
    replaced = successors(view.corpus, named)
    return [old for old in named if entry.id in replaced.get(old.id, ())]


def _shifts(view: View, ledger: Ledger, excision: Excision, entry: Entry) -> Iterator[str]:
    """A hand-written entry's id rests on its heading's place among equal ones, and its cut on the file's shape."""
    after = {other.id: other for other in excision.neighbours_after}
    if entry.id in after:  # The same command, given twice, would remove that one too.
        raise MemError(
            f"Another entry in {entry.file} has the same heading, and would take over the id {entry.id}. "
            "So nothing was removed.",
            f"Delete lines {entry.line} to {entry.end_line} by hand, or first reword the same heading further down.",
        )
    for old in excision.neighbours:
        if old.id in after and after[old.id].text_hash == old.text_hash:
            continue
        new = next((other for other in after.values() if other.text_hash == old.text_hash), None)
        links = [link for other in _linking_to(view, old) for link in other.supersedes if link.startswith(old.id)]
        # Receipts and links find an entry by its body once no entry has its id.
        is_followed = new and old.body_hash and old.id not in after and set(links) <= {link_to(old)}
        if (links or ledger.receipts_of(old)) and not is_followed:
            raise MemError(
                f"Removing it would change the verdict of {old.id} ({old.title}), so nothing was removed.",
                f"Withhold it with `mem retire {entry.id}`, or edit {old.file} by hand and then see `mem health`.",
            )
        change = f"gets the id {new.id}, since its heading is not the only one" if new else "is cut differently"
        yield f"Without it, the entry {old.id} ({old.title}) {change}."


def _freed_receipts(ledger: Ledger, receipts: Sequence[Receipt]) -> Iterator[str]:
    going = {receipt.id for receipt in receipts}
    for other in ledger.receipts.values():
        is_named = any(other.id in receipt.supersedes + receipt.contradicts for receipt in receipts)
        if other.id not in going and (is_named or going.intersection(other.contradicts)):
            yield f"The receipt {other.id[:8]} ({other.heading}) was overruled by one of its own, and can count again."
