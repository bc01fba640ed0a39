from functools import partial

from recall.brain.location import PAUSED
from recall.brain.notes import MAX_BYTES, Notes, Revision
from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser, read_standard_input
from recall.cli.reply import Reply, listing


def configure(parser: Parser) -> None:
    example = 'mem note write stack/frontend.md --text "I prefer plain CSS."'
    write = parser.action("write", run_write, "Write a note, from --text or standard input", example)
    read = parser.action("read", run_read, "Print a note")
    parser.action("list", run_list, "List your notes, newest first")
    history = parser.action("history", run_history, "List a note's revisions")
    delete = parser.action("delete", run_delete, "Delete a note. Its revisions can still be read")
    copy = parser.action("copy", run_copy, "Copy a note into a room's log, for all its members to read")
    parser.action("pause", partial(run_pause, True), "Keep your notes from agents, briefs and recall")
    parser.action("resume", partial(run_pause, False), "End the pause")
    for action in (write, read, history, delete, copy):
        action.add_argument("path", metavar="PATH", help="such as stack/frontend.md")
    write.add_argument("--text", metavar="TEXT", help="the note's whole text")
    for action in (write, delete):
        action.add_argument("--expect", type=int, metavar="REVISION", help="refuse if it is at another; 0 means new")
    delete.flag("--yes", "accepted for scripts; nothing is asked")
    read.add_argument("--revision", type=int, metavar="N", help="an earlier one")
    copy.add_argument("--to", required=True, metavar="ROOM", help="the room")
    copy.add_argument("--by", default="", metavar="WHO", help="whom to credit")


def run_write(arguments: Arguments) -> Reply:
    text = read_standard_input(MAX_BYTES) if arguments.text in (None, "-") else arguments.text
    note = Notes.of_user(arguments.project).write(arguments.path, text, arguments.expect)
    return Reply({"written": camel_cased(note)}, [f"Wrote {note.path}, revision {note.revision}."])


def run_read(arguments: Arguments) -> Reply:
    note = Notes.of_user(arguments.project).read(arguments.path, arguments.revision)
    return Reply(note, [(note.text or "").replace("\r\n", "\n").removesuffix("\n")])


def run_list(arguments: Arguments) -> Reply:
    notes = Notes.of_user(arguments.project)
    rows = notes.current()
    warnings = notes.warnings + [PAUSED] * notes.is_paused
    return Reply(listing(rows, warnings), [*map(_line, rows)] or ["No notes. Add one: mem note write PATH"], warnings)


def run_history(arguments: Arguments) -> Reply:
    rows = Notes.of_user(arguments.project).history(arguments.path)
    return Reply(listing(rows), map(_line, rows))


def run_delete(arguments: Arguments) -> Reply:
    note = Notes.of_user(arguments.project).delete(arguments.path, arguments.expect)
    line = f"Deleted {note.path}. Its last text can still be read with --revision {note.revision - 1}."
    return Reply({"written": camel_cased(note)}, [line])


def run_copy(arguments: Arguments) -> Reply:
    from recall.rooms.log import post
    from recall.stores.rooms.config import Rooms

    project = arguments.project
    note = Notes.of_user(project).read(arguments.path)
    written = post(project, Rooms(project).with_memory(arguments.to), note.text or "", "note", arguments.by)
    return Reply({"written": written}, [f"Copied {note.path} to the room {arguments.to}."])


def run_pause(paused: bool, arguments: Arguments) -> Reply:
    Notes.of_user(arguments.project).set_paused(paused)
    return Reply({"paused": paused}, [PAUSED if paused else "Your notes are available again."])


def _line(note: Revision) -> str:
    size = "deleted" if note.deleted else f"{note.bytes:,} bytes"
    return f"{note.updated[:16].replace('T', ' ')}  revision {note.revision:<3} {size:>13}  {note.path}"
