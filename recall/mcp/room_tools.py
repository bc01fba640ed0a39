"""The tools for rooms, their facts, and the caller's own notes."""

from typing import Annotated

from indexer.base.errors import MemError
from recall.brain.notes import Notes, Revision
from recall.mcp.arguments import Text, Texts, at_least
from recall.mcp.callers import Caller, unpaused_notes
from recall.mcp.entry_tools import budget_warnings
from recall.mcp.replies import MAX_BODY, Answer, line, listed, page
from recall.mcp.tool import Budget, Offset, tool
from recall.project.budget import DEFAULT_BUDGET
from recall.project.wording import counted, list_some
from recall.rooms.deciding import propose
from recall.rooms.join import join
from recall.rooms.log import post
from recall.stores.rooms.config import Room, Rooms
from recall.stores.rooms.facts import Fact

_UNNAMED = "agent"

RoomId = Annotated[Text, "The room's id. The default room is `installed`."]
By = Annotated[Text, "Your name in the room. Over HTTP it is ignored: the token says who you are."]
NotePath = Annotated[Text, "Such as stack/frontend.md."]


@tool(
    "Catch up on a room",
    "Catch up on a room, a log that several agents or people share: approved facts, others' goals and "
    "obstacles, and the latest and most relevant entries. It writes nothing. With no room, it lists the rooms.",
)
def room_join(
    caller: Caller,
    room: RoomId = "",
    goal: Annotated[Text, "What you came to do. Entries that bear on it are included."] = "",
    by: By = "",
    budget: Budget = DEFAULT_BUDGET,
) -> Answer:
    if not room:
        rooms = sorted(Rooms(caller.project).all.values())
        return Answer(["Rooms:", *(line(f"- {r.id} (memory {'on' if r.memory else 'off'}) {r.name}") for r in rooms)])
    size = min(budget, MAX_BODY)
    told, warnings = join(caller.project, _room(caller, room), caller.notes(), goal, caller.author(by), size)
    return Answer([told.text or "Nothing has been recorded yet."], warnings + budget_warnings(budget))


@tool(
    "Post to a room",
    "Append one line to a room's log, for all its members to read. It cannot be edited or deleted.",
    writes=True,
)
def room_log(
    caller: Caller,
    room: RoomId,
    text: Annotated[Text, "The entry."],
    type: Annotated[Text, "One word, such as decision. Your latest goal, state and stuck are shown to newcomers."] = "",
    by: By = "",
    supersedes: Annotated[Text, "The id of the room's entry that this one corrects."] = "",
) -> Answer:
    written = post(caller.project, _room(caller, room), text, type, caller.author(by), supersedes)
    return Answer([f"Logged {written['id']} in {room}" + (f", by {written['by']}." if written["by"] else ".")])


@tool(
    "Propose a fact",
    "Propose a fact for a room, with its source. It counts only once a person has approved it. The reply shows "
    "similar facts.",
    writes=True,
)
def fact_propose(
    caller: Caller,
    room: RoomId,
    text: Annotated[Text, "The fact, in a sentence or two."],
    source: Annotated[Text, "Where it can be checked: a file, a link or a person."],
    by: By = "",
    supersedes: Annotated[Texts, "Ids of facts to retire once this one is approved."] = (),
    contradicts: Annotated[Texts, "Ids of facts that disagree. They are withheld until a person settles it."] = (),
) -> Answer:
    author = caller.author(by) or _UNNAMED
    fact, similar = propose(caller.project, _room(caller, room), text, source, author, supersedes, contradicts)
    lines = [_fact_line(fact), "Only a person can approve a fact. Until then it reaches neither room_join nor recall."]
    return Answer(lines + ["Similar facts:"] * bool(similar) + [_fact_line(other) for other in similar])


@tool(
    "Read or list notes",
    "Read one of the user's private notes or, with no path, list them. Notes belong to the user, not to the "
    "project, and no room or other member sees them.",
)
def note_read(
    caller: Caller,
    path: NotePath = "",
    revision: Annotated[
        int | None, at_least(1), "An earlier revision. The last 20 are kept, after a delete too."
    ] = None,
    offset: Offset = 0,
) -> Answer:
    notes = unpaused_notes(caller)
    if not path:
        rows = [_note_line(note) for note in notes.current()]
        return Answer([f"{counted(len(rows), 'note')}, newest first.", *listed(rows, offset)], notes.warnings)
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
    caller: Caller,
    path: NotePath,
    text: Annotated[Text, "The note's whole new text, up to 65,536 bytes."] = "",
    expected_revision: Annotated[
        int | None, at_least(0), "The revision that you read, or 0 for a new note. Any other refuses the write."
    ] = None,
    delete: Annotated[bool, "Delete the note, instead of giving a text."] = False,
) -> Answer:
    notes = unpaused_notes(caller)
    if delete and text:
        raise MemError("A note cannot be written and deleted at once.", "Give `text` or `delete`.")
    if delete:
        note = notes.delete(path, expected_revision)
        return Answer([f"Deleted {note.path}. Its last text can still be read as revision {note.revision - 1}."])
    note = notes.write(path, text, expected_revision)
    return Answer([f"Wrote {note.path}, revision {note.revision}."])


def _room(caller: Caller, room_id: str) -> Room:
    rooms = Rooms(caller.project)
    try:
        return rooms.with_memory(room_id)
    except MemError as error:
        names = list_some([room.id for room in rooms.all.values() if room.memory], 20) or "none"
        raise MemError(error.cause, f"Rooms with memory: {names}. {error.remedy}") from error


def _read(notes: Notes, path: str, revision: int | None) -> Revision:
    """A member has no command line, so the remedies name what the tool can do."""
    try:
        kept = [str(old.revision) for old in notes.history(path) if not old.deleted]
    except MemError as error:
        raise MemError(error.cause, "Call note_read with no path to list your notes.") from error
    try:
        return notes.read(path, revision)
    except MemError as error:
        raise MemError(error.cause, f"These revisions can be read: {', '.join(kept)}.") from error


def _fact_line(fact: Fact) -> str:
    reason = f"; {fact.reason}" if fact.reason else ""
    return line(f"[{fact.status}] {fact.id} (by {fact.history[0]['by']}{reason}) {fact.text} — source: {fact.source}")


def _note_line(note: Revision) -> str:
    return f"{note.path} (revision {note.revision}, {note.bytes:,} bytes, {note.updated[:16]}Z)"
