from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import Budget, argument, flag, option
from recall.cli.prompts import text_or_input
from recall.cli.reply import Reply, UsageError, listing
from recall.cli.session import Session
from recall.cli.shared import brief_reply
from recall.project.budget import DEFAULT_BUDGET
from recall.rooms.log import MAX_POST

app = App()

_Room = Annotated[str, argument("ROOM", "its id; the default room is `installed`")]


@app.action("list", "List the rooms, and whether each keeps a memory")
def list_rooms(session: Session) -> Reply:
    rooms = session.memory.rooms.list()
    lines = [f"{room.id:<24} memory {'on ' if room.memory else 'off'}  {room.name}" for room in rooms]
    return Reply(listing(rooms), lines)


@app.action("enable", "Turn a room's memory on, creating the room if need be")
def enable(
    session: Session,
    *,
    room: _Room,
    name: Annotated[str | None, option("--name", "TEXT", "a new room's display name")] = None,
) -> Reply:
    enabled = session.memory.rooms.enable(room, name=name)
    return Reply(
        {"written": camel_cased(enabled)}, [f"Memory is on for {enabled.id}. Its log is {enabled.source_file}"]
    )


@app.action("log", "Append an entry", 'mem room log crew "Ship on Friday" --type decision --by lead')
def log(
    session: Session,
    *,
    room: _Room,
    text: Annotated[str, argument("TEXT", "one entry; - reads standard input")],
    type: Annotated[str, option("--type", "TYPE", "any word; goal, state and stuck make up your brief")] = "",
    by: Annotated[str, option("--by", "WHO", "whom to credit")] = "",
    supersedes: Annotated[str, option("--supersedes", "ID", "the entry that this one corrects")] = "",
) -> Reply:
    posted = session.memory.rooms.log(room, text_or_input(text, 4 * MAX_POST), type=type, by=by, supersedes=supersedes)
    return Reply({"written": camel_cased(posted, keep_none=True)})


@app.action("join", "Get what a newcomer needs", 'mem room join crew --goal "fix the cache"')
def join(
    session: Session,
    *,
    room: _Room,
    goal: Annotated[str, option("--goal", "TEXT", "what you came to do")] = "",
    by: Annotated[str, option("--by", "WHO", "who you are, to leave out your own brief")] = "",
    budget: Budget = DEFAULT_BUDGET,
) -> Reply:
    return brief_reply(session.memory.rooms.join(room, goal=goal, by=by, budget=budget))


@app.action("wrap-up", "Offer to save new authors to the roster")
def wrap_up(
    session: Session,
    *,
    room: _Room,
    yes: Annotated[bool, flag("--yes", "save them")] = False,
    no: Annotated[bool, flag("--no", "decline, and do not offer them again")] = False,
) -> Reply:
    if yes and no:
        raise UsageError("--no contradicts --yes.", "Give one or the other.")
    rooms = session.memory.rooms
    offer = rooms.wrap_up(room)
    names = ", ".join(offer.newcomers)
    if not offer.newcomers:
        return Reply(offer, ["No new authors to offer."])
    if yes or (not no and session.confirm(f"Not in the roster: {names}. Save them?")):
        return Reply(rooms.wrap_up(room, save=True), [f"Saved to the roster: {names}"])
    if no or session.can_ask:
        return Reply(
            rooms.wrap_up(room, save=False), [f"Not saved, and not offered again: {names}. Their entries stay."]
        )
    return Reply(offer, [f"Not in the roster: {names}. Save them with --yes, or decline with --no."])


@app.action("wipe", "Remove a room's whole log, and its facts")
def wipe(session: Session, *, room: _Room, yes: Annotated[bool, flag("--yes", "do not ask")] = False) -> Reply:
    def confirm(folder: str) -> bool:
        return yes or session.confirm(f"Remove {folder}, with its whole log and its facts?")

    wiped = session.memory.rooms.wipe(room, confirm=confirm)
    return Reply({"wiped": wiped.id}, [f"Wiped the room {wiped.id}."])
