from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.brain.notes import Notes
from recall.cli.parser import Arguments, Parser, read_standard_input
from recall.cli.prompts import can_ask, confirm
from recall.cli.reply import Reply, listing
from recall.cli.shared import briefing_reply
from recall.project.budget import DEFAULT_BUDGET
from recall.rooms import log, roster
from recall.stores.rooms.config import Room, Rooms


def configure(parser: Parser) -> None:
    parser.action("list", run_list, "List the rooms, and whether each keeps a memory")
    enable = parser.action("enable", run_enable, "Turn a room's memory on, creating the room if need be")
    post = parser.action(
        "log", run_log, "Append an entry", 'mem room log crew "Ship on Friday" --type decision --by lead'
    )
    join = parser.action("join", run_join, "Get what a newcomer needs", 'mem room join crew --goal "fix the cache"')
    wrap_up = parser.action("wrap-up", run_wrap_up, "Offer to save new authors to the roster")
    wipe = parser.action("wipe", run_wipe, "Remove a room's whole log, and its facts")
    for action in (enable, post, join, wrap_up, wipe):
        action.add_argument("room", metavar="ROOM", help="its id; the default room is `installed`")
    enable.add_argument("--name", metavar="TEXT", help="a new room's display name")
    post.add_argument("text", metavar="TEXT", help="one entry; - reads standard input")
    post.add_argument("--type", default="", metavar="TYPE", help="any word; goal, state and stuck make up your brief")
    post.add_argument("--by", default="", metavar="WHO", help="whom to credit")
    post.add_argument("--supersedes", default="", metavar="ID", help="the entry that this one corrects")
    join.add_argument("--goal", default="", metavar="TEXT", help="what you came to do")
    join.add_argument("--by", default="", metavar="WHO", help="who you are, to leave out your own brief")
    join.add_argument(
        "--budget", type=int, default=DEFAULT_BUDGET, metavar="CHARS", help="the most to print (default: 4000)"
    )
    answer = wrap_up.add_mutually_exclusive_group()
    answer.add_argument("--yes", action="store_true", help="save them")
    answer.add_argument("--no", action="store_true", help="decline, and do not offer them again")
    wipe.flag("--yes", "do not ask")


def run_list(arguments: Arguments) -> Reply:
    rooms = sorted(Rooms(arguments.project).all.values())
    lines = [f"{room.id:<24} memory {'on ' if room.memory else 'off'}  {room.name}" for room in rooms]
    return Reply(listing([_row(room) for room in rooms]), lines)


def run_enable(arguments: Arguments) -> Reply:
    room = roster.enable(arguments.project, arguments.room, arguments.name)
    return Reply({"written": _row(room)}, [f"Memory is on for {room.id}. Its log is {room.log}"])


def run_log(arguments: Arguments) -> Reply:
    room = Rooms(arguments.project).with_memory(arguments.room)
    text = read_standard_input(4 * log.MAX_POST) if arguments.text == "-" else arguments.text
    return Reply(
        {"written": log.post(arguments.project, room, text, arguments.type, arguments.by, arguments.supersedes)}
    )


def run_join(arguments: Arguments) -> Reply:
    from recall.rooms.join import join

    project = arguments.project
    room = Rooms(project).with_memory(arguments.room)
    return briefing_reply(*join(project, room, Notes.of_user(project), arguments.goal, arguments.by, arguments.budget))


def run_wrap_up(arguments: Arguments) -> Reply:
    project = arguments.project
    rooms = Rooms(project)
    room = rooms.with_memory(arguments.room)
    new, declined = roster.newcomers(project, rooms, room)
    names = ", ".join(new)
    result = {"room": room.id, "newcomers": new, "saved": [], "declined": declined}
    if not new:
        line = "No new authors to offer."
    elif not arguments.no and confirm(arguments, f"Not in the roster: {names}. Save them?"):
        roster.save(project, room, new)
        result["saved"], line = new, f"Saved to the roster: {names}"
    elif arguments.no or can_ask(arguments):
        roster.decline(project, room, new)
        result["declined"], line = declined + new, f"Not saved, and not offered again: {names}. Their entries stay."
    else:
        line = f"Not in the roster: {names}. Save them with --yes, or decline with --no."
    return Reply(result, [line])


def run_wipe(arguments: Arguments) -> Reply:
    room = Rooms(arguments.project).get(arguments.room)
    if not log.has_files(arguments.project, room):
        raise MemError(f"The room {room.id} has nothing to wipe.", "See the rooms with: mem room list")
    if not confirm(arguments, f"Remove {room.folder}, with its whole log and its facts?"):
        raise MemError("Nothing was removed: wiping needs your confirmation.", "Answer yes, or give --yes.")
    log.wipe(arguments.project, room)
    return Reply({"wiped": room.id}, [f"Wiped the room {room.id}."])


def _row(room: Room) -> Json:
    return {"id": room.id, "name": room.name, "memory": room.memory, "members": room.roster, "sourceFile": room.log}
