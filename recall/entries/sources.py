"""Registering more files to read. A source is never written to."""

import os
import shlex
from collections.abc import MutableMapping
from dataclasses import dataclass
from posixpath import normpath
from typing import Any

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.sources import is_markdown
from recall.project.root import MEMORY, Project
from recall.project.settings import SETTINGS, VERSION, edit_toml, listed_sources, read_settings
from recall.project.state import editing_state, read_state


@dataclass(frozen=True)
class Source:
    path: str
    external: bool  # Outside the project, so chosen by this user alone and kept out of `config.toml`.


def list_sources(project: Project) -> list[Source]:
    shared = [Source(path, False) for path in listed_sources(read_settings(project))]
    return shared + [Source(path, True) for path in listed_sources(read_state(project.state_file))]


def add_source(project: Project, typed: str, *, external: bool = False) -> Source:
    try:
        path = _real(typed) if external else project.typed_path(typed, "source")
        if not external and os.path.isfile(project.root / path) and not is_markdown(path):
            raise MemError(f"{path} is not Markdown, and a project's settings can name nothing else.")
    except MemError as error:
        remedy = f"To read it for yourself alone, run: mem source add --external {shlex.quote(typed)}"
        raise MemError(error.cause, remedy) from error
    if not os.path.exists(project.root / path):
        raise MemError(f"There is no file or folder {path}.", "Check its spelling.")
    source = Source(path, external)
    if source not in list_sources(project):
        _set_listed(project, source, listed=True)
    return source


def remove_source(project: Project, typed: str) -> Source:
    sources = list_sources(project)
    relative = typed.replace("\\", "/")
    spellings = (typed, _real(typed), normpath(f"{project.here}/{relative}"), normpath(relative))
    named = [source for spelling in spellings for source in sources if source.path == spelling]
    if not named:
        raise MemError(f"{typed} is not a source.", "See them with: mem source list")
    _set_listed(project, named[0], listed=False)
    return named[0]


def _real(typed: str) -> str:
    return os.path.realpath(os.path.expanduser(typed))


def _set_listed(project: Project, source: Source, *, listed: bool) -> None:
    def edit(settings: MutableMapping[str, Any]) -> None:
        settings.setdefault("version", VERSION)
        settings.setdefault("sources", [])
        listed_sources(settings)
        paths = settings["sources"]  # Read under the lock: another process may have come first.
        if listed and source.path not in paths:
            paths.append(source.path)
        while not listed and source.path in paths:
            paths.remove(source.path)

    if source.external:
        with editing_state(project.state_file) as state:
            edit(state)
    else:
        with locked(project.path(MEMORY)):
            edit_toml(project.path(SETTINGS), edit)
