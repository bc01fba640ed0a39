"""Which rooms there are, and which keep a memory, by BMAD Method's party-mode settings."""

import os
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from indexer.base.data import Json, parse_yaml
from indexer.base.errors import MemError
from indexer.base.storage import MIB, derived, read_text
from recall.project.root import Project, clean_path
from recall.project.settings import read_project_toml
from recall.stores.rooms.shipped import shipped_file, spellings

TEAM_FILE = "_bmad/custom/bmad-party-mode.toml"
USER_FILE = "_bmad/custom/bmad-party-mode.user.toml"
DEFAULT_ROOM = "installed"
_CENTRAL_FILES = ("config.toml", "config.user.toml", "custom/config.toml", "custom/config.user.toml")
_OLDER_CENTRAL_FILE = "_bmad/core/config.yaml"


class Room(NamedTuple):
    id: str
    name: str
    memory: bool
    roster: tuple[str, ...]
    folder: str
    defined_in: str = ""  # The settings file that has the last word on it, if any.

    @property
    def log(self) -> str:
        return f"{self.folder}/.memlog.md"

    @property
    def facts(self) -> str:
        return f"{self.folder}/facts.ndjson"


class Rooms:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._is_configured = os.path.lexists(f"{project.root}/_bmad")
        layers = {file: _table(self._read(file), "workflow") for file in (TEAM_FILE, USER_FILE)}
        shipped: dict[str, Json] = {}
        with suppress(MemError):  # A damaged installation must not hide the team's rooms.
            shipped = shipped_layer(project) if self._is_configured else {}
        central = [self._read(f"_bmad/{name}") for name in _CENTRAL_FILES]
        workflow = {key: value for layer in (shipped | layers).values() for key, value in layer.items()}
        self.folder = self._memory_folder(workflow, central)
        people = [{"code": code, **_table(_table(c, "agents"), code)} for c in central for code in _table(c, "agents")]
        people += [member for layer in layers.values() for member in _tables(layer, "party_members")]
        codes = tuple(dict.fromkeys(str(person["code"]) for person in people if "code" in person))
        # BMAD's own extra members can be named in a group, but are not in the default room.
        self._people = people + [member for layer in shipped.values() for member in _tables(layer, "party_members")]
        layers = shipped | layers
        switches = [(file, layer["party_memory"]) for file, layer in layers.items() if "party_memory" in layer]
        file, switch = switches[-1] if switches else ("", True)
        default = Room(DEFAULT_ROOM, "Installed agents", switch is True, codes, self._of(DEFAULT_ROOM), file)
        self.all: dict[str, Room] = {}
        for file, layer in layers.items():  # As in BMAD, a later file's group replaces the one of that id, whole.
            for group in _tables(layer, "party_groups"):
                if isinstance(room_id := group.get("id"), str) and _is_name(room_id):
                    name, is_on = str(group.get("name", room_id)), group.get("memory") is True
                    self.all[room_id] = Room(room_id, name, is_on, _roster(group), self._of(room_id), file)
        self.all[DEFAULT_ROOM] = default

    def get(self, room_id: str) -> Room:
        """A name that the settings lack is an ad-hoc cast, which has no memory."""
        if not _is_name(room_id):
            raise MemError(f"{room_id!r} cannot name a room.", "Use up to 64 letters, digits, dots and dashes.")
        return self.all.get(room_id) or Room(room_id, room_id, False, (), self._of(room_id))

    def spellings_of(self, members: tuple[str, ...]) -> set[str]:
        """Every way to name these members, case-folded."""
        known = {member.casefold() for member in members}
        people = [spellings(str(p["code"]), str(p.get("name", ""))) for p in self._people if "code" in p]
        for _ in range(2):  # A custom member can give an installed agent, named by its alias, another name.
            known = known.union(*(person for person in people if not known.isdisjoint(person)))
        return known

    def with_memory(self, room_id: str) -> Room:
        room = self.get(room_id)
        if room.memory:
            return room
        if not room.defined_in:
            cause = "it is not a saved room, and an ad-hoc cast has no memory"
        elif room.id == DEFAULT_ROOM:
            cause = f"{room.defined_in} turns off party_memory"
        else:
            cause = f"it lacks memory = true in {room.defined_in}"
        raise MemError(f"Memory is off for the room {room.id}: {cause}.", f"To opt in: mem room enable {room.id}")

    def _of(self, room_id: str) -> str:
        return f"{self.folder}/{room_id}".removeprefix("./")

    def _read(self, file: str) -> Json:
        return read_project_toml(self._project, file) if self._is_configured else {}

    def _older_output_folder(self) -> str:
        if not self._is_configured:
            return ""
        path = self._project.path(_OLDER_CENTRAL_FILE)
        return derived(path, self._project.cache / "bmad-output-folder", 1, lambda: _output_folder_in(path))

    def _memory_folder(self, workflow: Json, central: list[Json]) -> str:
        outputs = [self._older_output_folder() or "_bmad-output"]
        outputs += [str(found) for layer in central if (found := _table(layer, "core").get("output_folder"))]
        folder = str(workflow.get("memory_dir") or "{output_folder}/party-mode/memories")
        folder = folder.replace("{output_folder}", outputs[-1]).replace("{project-root}", ".")
        return clean_path(folder, "rooms' memory folder")


def shipped_layer(project: Project) -> dict[str, Json]:
    """The workflow settings that BMAD ships, by their file. It is empty if party mode is not installed."""
    file = shipped_file(project)
    return {file: _table(read_project_toml(project, file), "workflow")} if file else {}


def shipped_group(project: Project, room_id: str) -> Json:
    groups = (group for layer in shipped_layer(project).values() for group in _tables(layer, "party_groups"))
    return next((group for group in groups if group.get("id") == room_id), {})


def _output_folder_in(path: Path) -> str:
    # Only this line is parsed, so that a mistake elsewhere in BMAD's file cannot hide the rooms.
    lines = [line for line in read_text(path, MIB).split("\n") if line.startswith("output_folder:")]
    # People leave the placeholder unquoted, which YAML would take for a table.
    settings = parse_yaml(lines[-1].replace("{project-root}", "."), _OLDER_CENTRAL_FILE) if lines else None
    folder = settings.get("output_folder") if isinstance(settings, dict) else None
    return folder if isinstance(folder, str) else ""


def _is_name(room_id: str) -> bool:
    return room_id[:1].isalnum() and len(room_id) <= 64 and all(c.isalnum() or c in "._-" for c in room_id)


def _roster(group: Json) -> tuple[str, ...]:
    listed = [m for key in ("members", "cast") if isinstance(group.get(key), list) for m in group[key]]
    names = [[m.get("code"), m.get("name")] if isinstance(m, dict) else [m] for m in listed]
    return tuple(name for member in names for name in member if isinstance(name, str))


def _table(parent: Json, key: str) -> Json:
    found = parent.get(key)
    return found if isinstance(found, dict) else {}


def _tables(parent: Json, key: str) -> list[Json]:
    found: Any = parent.get(key)
    return [item for item in found if isinstance(item, dict)] if isinstance(found, list) else []
