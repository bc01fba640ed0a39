"""Changing a room's settings: opting in, and saving newcomers to its roster."""

import json
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from typing import Any

from indexer.base.data import parse_json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import read_text, rewrite_text
from indexer.secrets import mask
from recall.project.root import Project
from recall.project.settings import edit_toml
from recall.rooms.log import writing_in
from recall.stores.rooms.config import DEFAULT_ROOM, TEAM_FILE, USER_FILE, Room, Rooms, shipped_group
from recall.stores.rooms.memlog import front_value, join_log, posts_in, split_log

_DECLINED = "roster_declined"
Table = MutableMapping[str, Any]


def enable(project: Project, room_id: str, name: str | None = None) -> Room:
    rooms = Rooms(project)
    room = rooms.get(room_id)
    if twin := next((other for other in rooms.all if other != room.id and other.lower() == room.id.lower()), None):
        raise MemError(f"The room {twin} differs only in case, and some disks would mix them.", "Choose another id.")

    def switch_on(workflow: Table) -> None:
        if room.id == DEFAULT_ROOM:
            workflow["party_memory"] = True
        else:
            _group(project, workflow, room, name)["memory"] = True

    if not room.memory:
        _edit(project, room, switch_on)
    return Rooms(project).get(room_id)


def newcomers(project: Project, rooms: Rooms, room: Room) -> tuple[list[str], list[str]]:
    """The authors who are not in the roster: those not yet offered, and those who were declined."""
    text = read_text(project.path(room.log))
    known = rooms.spellings_of((*room.roster, "user"))
    authors = {post.by.casefold(): mask(post.by) for *_, post in posts_in(room.id, text) if post.by}
    declined = {name.casefold() for name in _declined(split_log(text)[0])}
    outside = {key: name for key, name in authors.items() if key not in known}
    waiting = [name for key, name in outside.items() if key not in declined]
    return waiting, [name for key, name in outside.items() if key in declined]


def save(project: Project, room: Room, names: Sequence[str]) -> None:
    def add(workflow: Table) -> None:
        roster = Rooms(project).get(room.id).roster  # Read under the lock: another wrap-up may have come first.
        for name in (name for name in names if name not in roster):
            if room.id == DEFAULT_ROOM:
                _entry(workflow, "party_members", {"code": name, "name": name})
            else:
                group = _group(project, workflow, room)
                key = "cast" if isinstance(group.get("cast"), list) and "members" not in group else "members"
                group.setdefault(key, [])
                group[key].append({"name": name} if group[key] and isinstance(group[key][0], dict) else name)

    _edit(project, room, add)


def decline(project: Project, room: Room, names: Sequence[str]) -> None:
    """Remembered in the log's frontmatter, which `memlog.py` keeps."""
    path = project.path(room.log)
    with writing_in(project, room):
        front, body, _ = split_log(read_text(path))
        rewrite_text(path, join_log(front, body, **{_DECLINED: json.dumps([*_declined(front), *names])}))


def _declined(front: list[str]) -> list[str]:
    with suppress(MemError, TypeError):
        return [str(name) for name in parse_json(front_value(front, _DECLINED), _DECLINED)]
    return []


def _group(project: Project, workflow: Table, room: Room, name: str | None = None) -> Any:
    """The room's table. BMAD replaces a group whole, so one that it ships is first copied whole."""
    shipped = {} if room.defined_in in (TEAM_FILE, USER_FILE) else shipped_group(project, room.id)
    new = {"id": room.id, "name": room.id} | (shipped or {"members": []})
    return _entry(workflow, "party_groups", new | {"name": name} if name else new)


def _entry(workflow: Table, key: str, new: dict[str, Any]) -> Any:
    """The table with `new`'s first value, added if there is none."""
    identity, value = next(iter(new.items()))
    if not workflow.get(key):
        workflow[key] = [new]
    elif not any(table.get(identity) == value for table in workflow[key]):
        workflow[key].append(new)
    return [table for table in workflow[key] if table.get(identity) == value][-1]


def _edit(project: Project, room: Room, change: Callable[[Table], None]) -> None:
    def in_workflow(settings: Table) -> None:
        settings.setdefault("workflow", {})
        change(settings["workflow"])

    label = USER_FILE if room.defined_in == USER_FILE else TEAM_FILE  # Never BMAD's own, which an update overwrites.
    with locked(project.path(label).parent):
        try:
            edit_toml(project.path(label), in_workflow)
        except (AttributeError, TypeError, ValueError) as error:
            raise MemError(f"{label} is not laid out as party-mode settings.", "Make the change by hand.") from error
