from typing import Annotated

from recall.brain.location import PAUSED
from recall.brain.notes import MAX_BYTES, Revision
from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import NeedlessYes, argument, option
from recall.cli.prompts import text_or_input
from recall.cli.reply import Reply, listing
from recall.cli.session import Session

app = App()

_Path = Annotated[str, argument("PATH", "such as stack/frontend.md")]
_Expect = Annotated[int | None, option("--expect", "REVISION", "refuse if it is at another; 0 means new")]


@app.action(
    "write",
    "Write a note, from --text or standard input",
    'mem note write stack/frontend.md --text "I prefer plain CSS."',
)
def write(
    session: Session,
    *,
    path: _Path,
    text: Annotated[str, option("--text", "TEXT", "the note's whole text; - reads standard input")] = "-",
    expect: _Expect = None,
) -> Reply:
    text = text_or_input(text, MAX_BYTES)
    note = session.memory.notes.write(path, text, expect=expect)
    return Reply({"written": camel_cased(note)}, [f"Wrote {note.path}, revision {note.revision}."])


@app.action("read", "Print a note")
def read(
    session: Session,
    *,
    path: _Path,
    revision: Annotated[int | None, option("--revision", "N", "an earlier one")] = None,
) -> Reply:
    note = session.memory.notes.read(path, revision=revision)
    return Reply(note, [(note.text or "").replace("\r\n", "\n").removesuffix("\n")])


@app.action("list", "List your notes, newest first")
def list_notes(session: Session) -> Reply:
    notes = session.memory.notes.list()
    lines = [_line(note) for note in notes] or ["No notes. Add one: mem note write PATH"]
    return Reply(listing(notes, notes.warnings), lines, notes.warnings)


@app.action("history", "List a note's revisions")
def history(session: Session, *, path: _Path) -> Reply:
    revisions = session.memory.notes.history(path)
    return Reply(listing(revisions), map(_line, revisions))


@app.action("delete", "Delete a note. Its revisions can still be read")
def delete(session: Session, *, path: _Path, expect: _Expect = None, yes: NeedlessYes = False) -> Reply:
    note = session.memory.notes.delete(path, expect=expect)
    line = f"Deleted {note.path}. Its last text can still be read with --revision {note.revision - 1}."
    return Reply({"written": camel_cased(note)}, [line])


@app.action("copy", "Copy a note into a room's log, for all its members to read")
def copy(
    session: Session,
    *,
    path: _Path,
    to: Annotated[str, option("--to", "ROOM", "the room")],
    by: Annotated[str, option("--by", "WHO", "whom to credit")] = "",
) -> Reply:
    posted = session.memory.notes.copy(path, to=to, by=by)
    return Reply({"written": camel_cased(posted, keep_none=True)}, [f"Copied {path} to the room {to}."])


@app.action("pause", "Keep your notes from agents, briefs and recall")
def pause(session: Session) -> Reply:
    session.memory.notes.pause()
    return Reply({"paused": True}, [PAUSED])


@app.action("resume", "End the pause")
def resume(session: Session) -> Reply:
    session.memory.notes.resume()
    return Reply({"paused": False}, ["Your notes are available again."])


def _line(note: Revision) -> str:
    size = "deleted" if note.deleted else f"{note.bytes:,} bytes"
    return f"{note.updated[:16].replace('T', ' ')}  revision {note.revision:<3} {size:>13}  {note.path}"
