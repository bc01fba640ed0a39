"""Reading the notes that `mem retire` wrote."""

import re
from typing import NamedTuple

from indexer.base.text import one_line
from indexer.corpus import Corpus
from indexer.entries import Entry, former_ids
from recall.entries.supersession import links_to, successors


class Retirement(NamedTuple):
    entry_id: str
    reason: str
    successor: str

    @property
    def remedy(self) -> str:
        why = f": {self.reason}" if self.reason else ""
        if self.successor:
            return f"mem show {self.successor} (it was retired in favour of that entry{why})"
        return f"Don't follow it (it was retired{why}). If it holds after all: mem retire --undo {self.entry_id}"


def retiring_notes(corpus: Corpus, entry: Entry) -> list[Entry]:
    """Those that have not been undone."""
    return _notes_among(corpus, successors(corpus, [entry]).get(entry.id, []))


def own_notes(notes: list[Entry], entry: Entry) -> list[Entry]:
    """A note that reaches it by its body alone may be that of another entry, which is only out of sight for now."""
    ids = {entry.id, *former_ids(entry)}
    return [note for note in notes if links_to(note, ids)]


def retirement_by(corpus: Corpus, entry: Entry, replaced_by: list[str]) -> Retirement | None:
    """What the latest note says, if a note is among what has replaced an entry."""
    if not (notes := _notes_among(corpus, replaced_by)):
        return None
    latest = (own_notes(notes, entry) or notes)[-1]
    fields = dict(re.findall(r"(?m)^[-*+] +\*\*(.+?)\*\*: +(.*(?:\n  +\S.*)*)", latest.text))
    entry_id, reason, successor = (one_line(fields.get(name, "")) for name in ("Retires", "Reason", "In favour of"))
    return Retirement(entry_id, reason.replace("\\<!--", "<!--"), successor)


def _notes_among(corpus: Corpus, ids: list[str]) -> list[Entry]:
    return [note for note in corpus.find("id", ids) if note.retires]
