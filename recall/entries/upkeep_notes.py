"""The notes that retire, merge or archive entries, and those that take such a step back."""

from collections.abc import Sequence

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import append_text, write_atomic
from indexer.entries import Entry
from recall.entries.catalog import UPKEEP_FILE, read_markdown
from recall.entries.layout import Layout, own_file
from recall.entries.remember import Destination, format_marker
from recall.entries.supersession import UPKEEP
from recall.entries.templates import prepare_for_git
from recall.project.times import today

_HEADER = "# Upkeep\n\n<!-- What `mem retire` and `mem consolidate` withheld. Take a step back with --undo ID. -->\n"


def superseding_note(note_id: str, title: str, replaced: Sequence[Entry]) -> str:
    ids = ", ".join(entry.id for entry in replaced)
    return f"\n### {today()} — {title}\n\n- **Supersedes**: {ids}\n\n{format_marker(note_id, replaced)}\n"


def undoing_note(note_id: str, step: Entry) -> str:
    return superseding_note(note_id, f"Undid {step.id}", [step])


def is_undoing(note: Entry) -> bool:
    return " — Undid " in note.title


def refuse_note(entry: Entry) -> None:
    """For commands that act on entries."""
    if entry.type == UPKEEP:
        raise MemError(f"{entry.id} is a note of upkeep, and no entry.", "To take its step back, use --undo.")


def append_notes(destination: Destination, notes: Sequence[str]) -> None:
    if notes:
        with locked(destination.folder, private=destination.is_private):
            write_notes(destination, notes)


def write_notes(destination: Destination, notes: Sequence[str]) -> None:
    """The caller holds the folder's lock."""
    if not destination.is_private:
        prepare_for_git(destination.folder)
    if destination.layout is Layout.LOGS:
        append_text(destination.path(UPKEEP_FILE), "".join(notes), header=_HEADER)
        return
    for note in notes:
        (entry,) = read_markdown(UPKEEP_FILE, note, [])
        write_atomic(destination.path(own_file(UPKEEP_FILE, entry)), note.lstrip("\n").encode())
