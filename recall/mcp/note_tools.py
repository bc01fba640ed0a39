"""The tools for the caller's own notes."""

from typing import Annotated

from indexer.base.errors import MemError
from recall.brain.location import PAUSED
from recall.brain.notes import Revision
from recall.mcp.arguments import Text, at_least
from recall.mcp.replies import Answer, listed, page
from recall.mcp.tool import Offset, tool
from recall.memory.notes import Notes
from recall.memory.served import ServedMemory
from recall.project.wording import counted

NotePath = Annotated[Text, "Such as stack/frontend.md."]


@tool(
    "Read or list notes",
    "Read one of the user's private notes or, with no path, list them. Notes belong to the user, not to the "
    "project, and no room or other member sees them.",
)
def note_read(
    memory: ServedMemory,
    path: NotePath = "",
    revision: Annotated[
        int | None, at_least(1), "An earlier revision. The last 20 are kept, after a delete too."
    ] = None,
    offset: Offset = 0,
) -> Answer:
    notes = _unpaused_notes(memory)
    if not path:
        current = notes.list()
        lines = listed([_note_line(note) for note in current], offset)
        return Answer([f"{counted(len(current), 'note')}, newest first.", *lines], current.warnings)
    note = _read(notes, path, revision)
    kept = [old.revision for old in notes.history(path)]
    heading = f"{_note_line(note)} Revisions {min(kept)} to {max(kept)} are kept. The text runs to the reply's end."
    return Answer([heading, *page((note.text or "").replace("\r\n", "\n"), offset)])


@tool(
    "Write or delete a note",
    "Create, replace or delete one of the user's private notes, such as their preferences. What the project "
    "should know belongs in `remember` instead.",
    writes=True,
    replaces=True,
)
def note_write(
    memory: ServedMemory,
    path: NotePath,
    text: Annotated[Text, "The note's whole new text, up to 65,536 bytes."] = "",
    expected_revision: Annotated[
        int | None, at_least(0), "The revision that you read, or 0 for a new note. Any other refuses the write."
    ] = None,
    delete: Annotated[bool, "Delete the note, instead of giving a text."] = False,
) -> Answer:
    notes = _unpaused_notes(memory)
    if delete and text:
        raise MemError("A note cannot be written and deleted at once.", "Give `text` or `delete`.")
    if delete:
        note = notes.delete(path, expect=expected_revision)
        return Answer([f"Deleted {note.path}. Its last text can still be read as revision {note.revision - 1}."])
    note = notes.write(path, text, expect=expected_revision)
    return Answer([f"Wrote {note.path}, revision {note.revision}."])


def _unpaused_notes(memory: ServedMemory) -> Notes:
    """The pause keeps the notes from agents. A person can still use them."""
    notes = memory.notes
    if notes.is_paused:
        raise MemError(PAUSED, "Nothing was changed. Only the user can end the pause.")
    return notes


def _read(notes: Notes, path: str, revision: int | None) -> Revision:
    """A member has no command line, so the remedies name what the tool can do."""
    try:
        kept = [str(old.revision) for old in notes.history(path) if not old.deleted]
    except MemError as error:
        raise MemError(error.cause, "Call note_read with no path to list your notes.") from error
    try:
        return notes.read(path, revision=revision)
    except MemError as error:
        raise MemError(error.cause, f"These revisions can be read: {', '.join(kept)}.") from error


def _note_line(note: Revision) -> str:
    return f"{note.path} (revision {note.revision}, {note.bytes:,} bytes, {note.updated[:16]}Z)"
