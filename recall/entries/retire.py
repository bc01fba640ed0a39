"""Withholding an entry by a note, and bringing it back by another."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.base.errors import MemError
from indexer.base.text import one_line
from indexer.entries import Entry
from indexer.secrets import refuse_secrets
from recall.entries.remember import Destination, EntrySummary, new_id, summarise
from recall.entries.retirement import own_notes, retiring_notes
from recall.entries.supersession import link_to, successors
from recall.entries.upkeep_notes import append_notes, refuse_note, undoing_note
from recall.project.times import today

MAX_REASON = 500


@dataclass
class Retired:
    entries: list[EntrySummary]  # Those that were retired, or brought back.
    unchanged: list[EntrySummary]  # Those that were retired in this way already.
    undone: bool
    reason: str | None
    replaced_by: str | None
    warnings: list[str]


def checked_reason(reason: str) -> str:
    reason = one_line(reason)
    if len(reason) > MAX_REASON or "\0" in reason:
        raise MemError(
            f"A reason holds up to {MAX_REASON} characters, and no NUL.",
            "Remember the details as an entry, and name it with --for.",
        )
    refuse_secrets(reason)
    return reason


def retirement_note(entry: Entry, reason: str, successor: Entry | None = None, author: str = "") -> str:
    """It names the entry by its id alone, so that forgetting the entry leaves no copy of its words."""
    fields = {"Retires": entry.id, "Reason": reason, "In favour of": successor.id if successor else "", "By": author}
    lines = "".join(f"- **{name}**: {value}\n" for name, value in fields.items() if value).replace("<!--", "\\<!--")
    return f"\n### {today()} — Retired {entry.id}\n\n{lines}\n<!-- mem:id {new_id()} retires:{link_to(entry)} -->\n"


def retire(
    found: Sequence[tuple[Destination, Entry]], reason: str, successor: Entry | None, author: str = ""
) -> Retired:
    retired = Retired([], [], False, reason or None, successor.id if successor else None, [])
    notes = []
    for destination, entry in found:
        refuse_note(entry)
        if successor and successor.id == entry.id:
            raise MemError(f"{entry.id} cannot be retired in favour of itself.", "Name another entry.")
        note = retirement_note(entry, reason, successor, author)
        earlier = own_notes(retiring_notes(destination.view.corpus, entry), entry)
        if earlier and (not (reason or successor) or any(_says_the_same(old, note) for old in earlier)):
            retired.unchanged.append(summarise(entry))
        else:
            retired.entries.append(summarise(entry))
            # The new reason stands alone. Its note comes first, so the entry is never live in between.
            notes += [(destination, text) for text in (note, *map(_undoing, earlier))]
    _append(notes)
    return retired


def bring_back(found: Sequence[tuple[Destination, Entry]]) -> Retired:
    notes, warnings = [], []
    for destination, entry in found:
        earlier = retiring_notes(destination.view.corpus, entry)
        replaced = successors(destination.view.corpus, [entry]).get(entry.id)
        others = [other for other in replaced or () if other not in {note.id for note in earlier}]
        if not earlier:
            raise MemError(f"{entry.id} was not retired with `mem retire`.", _why_withheld(entry, replaced))
        if others:
            warnings.append(f"{entry.id} stays withheld. {_why_withheld(entry, others)}")
        notes += [(destination, _undoing(note)) for note in earlier]
    _append(notes)
    return Retired([summarise(entry) for _, entry in found], [], True, None, None, warnings)


def _why_withheld(entry: Entry, replaced: Sequence[str] | None) -> str:
    if replaced is None:
        return "There is nothing to undo."
    if replaced:
        return f"It is superseded. See: mem show {replaced[-1]}"
    return f"Its own status withholds it. Change that in {entry.file}."


def _says_the_same(old: Entry, note: str) -> bool:
    return one_line(old.text.partition("\n")[2]) == one_line(" ".join(note.strip().split("\n")[1:-1]))


def _undoing(note: Entry) -> str:
    return undoing_note(new_id(), note)


def _append(notes: Sequence[tuple[Destination, str]]) -> None:
    """One write for each place, so that a log gets all of its notes or none."""
    for folder, destination in {destination.folder: destination for destination, _ in notes}.items():
        append_notes(destination, [note for place, note in notes if place.folder == folder])
