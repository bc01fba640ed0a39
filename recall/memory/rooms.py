"""`Memory.rooms`."""

import builtins  # A method below is called `list`.
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.project.root import Project
from recall.rooms import log, roster
from recall.stores.rooms import config

if TYPE_CHECKING:
    from recall.brain.notes import Notes
    from recall.memory.values import Brief


@dataclass(frozen=True)
class Room:
    id: str
    name: str
    memory: bool  # Whether it keeps a log.
    members: list[str]
    source_file: str


@dataclass(frozen=True)
class Posted:
    id: str
    room: str
    type: str | None
    by: str | None
    source_file: str
    line: int


@dataclass(frozen=True)
class WrapUp:
    room: str
    newcomers: list[str]  # Authors who were neither in the roster nor declined.
    saved: list[str]
    declined: list[str]


class Rooms:
    def __init__(self, project: Project, notes: Callable[[], "Notes"]) -> None:
        self._project = project
        self._notes = notes

    def enable(self, room: str, *, name: str | None = None) -> Room:
        """Turn a room's memory on, creating the room if need be."""
        return _describe(
            roster.enable(self._project, arguments.text("room", room), arguments.optional_text("name", name))
        )

    def log(self, room: str, text: str, *, type: str = "", by: str = "", supersedes: str = "") -> Posted:
        """Append one entry to a room's log."""
        written = log.post(
            self._project,
            self._with_memory(room),
            arguments.text("text", text),
            arguments.text("type", type),
            arguments.text("by", by),
            arguments.text("supersedes", supersedes),
        )
        return Posted(
            written["id"], written["room"], written["type"], written["by"], written["sourceFile"], written["line"]
        )

    def join(self, room: str, *, goal: str = "", by: str = "", budget: int = 4000) -> "Brief":
        """What a newcomer to the room needs. It writes nothing."""
        from recall.memory.values import Brief
        from recall.rooms.join import join

        goal, by = arguments.text("goal", goal), arguments.text("by", by)
        budget = arguments.whole_number("budget", budget)
        return Brief.of(*join(self._project, self._with_memory(room), self._notes(), goal, by, budget))

    def wrap_up(self, room: str, *, save: bool | None = None) -> WrapUp:
        """Name the authors who are not in the roster. `save=True` adds them, and `save=False` declines them."""
        chosen = self._with_memory(room)
        new, declined = roster.newcomers(self._project, config.Rooms(self._project), chosen)
        if save is None or not new:
            return WrapUp(chosen.id, new, [], declined)
        if save:
            roster.save(self._project, chosen, new)
            return WrapUp(chosen.id, new, new, declined)
        roster.decline(self._project, chosen, new)
        return WrapUp(chosen.id, new, [], declined + new)

    def wipe(self, room: str, *, confirm: Callable[[str], bool] | None = None) -> Room:
        """Remove a room's whole log, and its facts. `confirm` is first shown the folder that would go."""
        chosen = config.Rooms(self._project).get(arguments.text("room", room))
        if not log.has_files(self._project, chosen):
            raise MemError(f"The room {chosen.id} has nothing to wipe.", "See the rooms with: mem room list")
        if confirm and not confirm(chosen.folder):
            raise MemError("Nothing was removed: wiping needs your confirmation.", "Answer yes, or give --yes.")
        log.wipe(self._project, chosen)
        return _describe(chosen)

    def list(self) -> builtins.list[Room]:
        """Every room, whether or not it keeps a log."""
        return [_describe(room) for room in sorted(config.Rooms(self._project).all.values())]

    def _with_memory(self, room: str) -> config.Room:
        return config.Rooms(self._project).with_memory(arguments.text("room", room))


def _describe(room: config.Room) -> Room:
    return Room(room.id, room.name, room.memory, list(room.roster), room.log)
