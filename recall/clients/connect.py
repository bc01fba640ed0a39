"""Connecting a client: work out every file's new text, and only then write."""

import os
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from recall.clients.catalog import CLIENTS, Client
from recall.clients.files import SettingsFile, store_all
from recall.clients.json_settings import JsonSettings
from recall.clients.launcher import find_launcher, launcher_warnings
from recall.clients.toml_settings import TomlSettings
from recall.project.root import Project
from recall.project.state import editing_state, read_state

_FOUND = "clientFiles"  # In the user's state, by file: the empty parts that were there before mem's entries.
_READ_CLAUDE_HOOKS = ("cursor", "vscode")


@dataclass(frozen=True)
class FileChange:
    path: str
    action: str  # created, updated, deleted or unchanged
    diff: str


@dataclass(frozen=True)
class Connection:
    client: str
    dry_run: bool
    changed: bool
    files: list[FileChange]
    warnings: list[str]


def connect(
    project: Project, name: str, *, remove: bool = False, dry_run: bool = False, launcher: Sequence[str] = ()
) -> Connection:
    """`launcher` is the words that start mem, by default this installation."""
    if name not in CLIENTS:
        raise MemError(f"There is no client {name!r}.", f"Choose from: {', '.join(CLIENTS)}")
    client, launcher = CLIENTS[name], launcher or find_launcher()
    warnings = [] if remove else [*launcher_warnings(launcher), *_setting_warnings(project, name)]
    with nullcontext() if dry_run else locked(project.root):
        files = [SettingsFile(project, file) for file in client.files]
        if len({file.path for file in files}) < len(files):
            raise MemError(f"{' and '.join(client.files)} are one file.", "Replace the link with a real file.")
        recorded = read_state(project.state_file).get(_FOUND, {})
        found = dict(recorded)
        for file in files:
            warnings += _propose(client, file, found, None if remove else launcher)
        if not dry_run:
            _store(project, files, found, recorded)
    changes = [FileChange(file.name, file.action, file.diff()) for file in files]
    return Connection(name, dry_run, any(file.after != file.before for file in files), changes, warnings)


def _propose(client: Client, file: SettingsFile, found: Json, launcher: Sequence[str] | None) -> list[str]:
    settings = _settings(client, file)
    if launcher is None:
        file.propose(settings.disconnect(found.pop(file.name, {})))
        return settings.warnings
    if not settings.is_connected():
        found.pop(file.name, None)
        if file.before is not None and (parts := settings.found()):
            found[file.name] = parts
    elif blanks := settings.found().get("blanks"):  # An upgrade may fill a list that the user left empty.
        earlier = found.get(file.name, {})
        found[file.name] = earlier | {"blanks": blanks | earlier.get("blanks", {})}
    file.propose(settings.connect(launcher))
    if file.encoding != "utf-8":
        return [f"{file.name} is saved as {file.encoding}, which {client.title} may not read. Save it as UTF-8."]
    return []


def _store(project: Project, files: list[SettingsFile], found: Json, recorded: Json) -> None:
    if found == recorded:
        store_all(files)
        return
    with editing_state(project.state_file) as state:
        store_all(files)
        state[_FOUND] = found


def _settings(client: Client, file: SettingsFile) -> JsonSettings | TomlSettings:
    kind = TomlSettings if file.name.endswith(".toml") else JsonSettings
    return kind(client, file.name, file.text, file.newline)


def _setting_warnings(project: Project, name: str) -> list[str]:
    warnings = []
    if str(project.root) == os.path.realpath(os.path.expanduser("~")):
        warnings.append("This is your home folder, so the settings may apply to every project.")
    for reader in _READ_CLAUDE_HOOKS:
        pair = {reader, "claude-code"}
        if name in pair and _has_hooks(project, CLIENTS[(pair - {name}).pop()]):
            warnings.append(f"{CLIENTS[reader].title} can also read Claude Code's hooks, and may run mem's twice.")
    return warnings


def _has_hooks(project: Project, client: Client) -> bool:
    with suppress(MemError):  # Another client's broken settings do not matter here.
        return _settings(client, SettingsFile(project, client.hook_file)).is_connected()
    return False
