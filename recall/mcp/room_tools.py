"""The tools for rooms and their facts."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from indexer.base.errors import MemError
from recall.mcp.arguments import Text, Texts
from recall.mcp.replies import MAX_BODY, Answer, briefed, line
from recall.mcp.tool import Budget, tool
from recall.memory.served import ServedMemory
from recall.project.budget import DEFAULT_BUDGET
from recall.project.wording import list_some
from recall.stores.rooms.facts import Fact

_UNNAMED = "agent"  # Without a name, a fact would be recorded as the user's own.

RoomId = Annotated[Text, "The room's id. The default room is `installed`."]
By = Annotated[Text, "Your name in the room. Over HTTP it is ignored: the token says who you are."]


@tool(
    "Catch up on a room",
    "Catch up on a room, a log that several agents or people share: approved facts, others' goals and "
    "obstacles, and the latest and most relevant entries. It writes nothing. With no room, it lists the rooms.",
)
def room_join(
    memory: ServedMemory,
    room: RoomId = "",
    goal: Annotated[Text, "What you came to do. Entries that bear on it are included."] = "",
    by: By = "",
    budget: Budget = DEFAULT_BUDGET,
) -> Answer:
    if not room:
        rooms = memory.rooms.list()
        return Answer(["Rooms:", *(line(f"- {r.id} (memory {'on' if r.memory else 'off'}) {r.name}") for r in rooms)])
    with _offering_other_rooms(memory, room):
        return briefed(memory.rooms.join(room, goal=goal, by=by, budget=min(budget, MAX_BODY)), budget)


@tool(
    "Post to a room",
    "Append one line to a room's log, for all its members to read. It cannot be edited or deleted.",
    writes=True,
)
def room_log(
    memory: ServedMemory,
    room: RoomId,
    text: Annotated[Text, "The entry."],
    type: Annotated[Text, "One word, such as decision. Your latest goal, state and stuck are shown to newcomers."] = "",
    by: By = "",
    supersedes: Annotated[Text, "The id of the room's entry that this one corrects."] = "",
) -> Answer:
    with _offering_other_rooms(memory, room):
        posted = memory.rooms.log(room, text, type=type, by=by, supersedes=supersedes)
    return Answer([f"Logged {posted.id} in {room}" + (f", by {posted.by}." if posted.by else ".")])


@tool(
    "Propose a fact",
    "Propose a fact for a room, with its source. It counts only once a person has approved it. The reply shows "
    "similar facts.",
    writes=True,
)
def fact_propose(
    memory: ServedMemory,
    room: RoomId,
    text: Annotated[Text, "The fact, in a sentence or two."],
    source: Annotated[Text, "Where it can be checked: a file, a link or a person."],
    by: By = "",
    supersedes: Annotated[Texts, "Ids of facts to retire once this one is approved."] = (),
    contradicts: Annotated[Texts, "Ids of facts that disagree. They are withheld until a person settles it."] = (),
) -> Answer:
    with _offering_other_rooms(memory, room):
        proposed = memory.facts.propose(
            room, text, source=source, by=by.strip() or _UNNAMED, supersedes=supersedes, contradicts=contradicts
        )
    lines = [
        _fact_line(proposed.written),
        "Only a person can approve a fact. Until then it reaches neither room_join nor recall.",
    ]
    if proposed.similar:
        lines += ["Similar facts:", *map(_fact_line, proposed.similar)]
    return Answer(lines)


@contextmanager
def _offering_other_rooms(memory: ServedMemory, room: str) -> Iterator[None]:
    """An agent cannot turn a room's memory on, so a refusal names the rooms that it can use."""
    try:
        yield
    except MemError as error:
        usable = [other.id for other in memory.rooms.list() if other.memory]
        if room in usable:
            raise
        raise MemError(error.cause, f"Rooms with memory: {list_some(usable, 20) or 'none'}. {error.remedy}") from error


def _fact_line(fact: Fact) -> str:
    reason = f"; {fact.reason}" if fact.reason else ""
    return line(f"[{fact.status}] {fact.id} (by {fact.history[0]['by']}{reason}) {fact.text} — source: {fact.source}")
