"""Registering more files to read. A source is never written to."""

import os
from collections.abc import Callable, MutableMapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from posixpath import normpath
from typing import Any

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.words import quote_word
from indexer.selection import is_document
from recall.entries.source_settings import OPTIONS, Shape, options_key, options_of
from recall.project.root import MEMORY, Project
from recall.project.settings import SETTINGS, VERSION, edit_toml, listed_sources, read_settings
from recall.project.state import editing_state, read_state

MAX_GLOB = 500
Settings = MutableMapping[str, Any]


@dataclass(frozen=True)
class Source:
    path: str
    external: bool  # Outside the project, so chosen by this user alone and kept out of `config.toml`.
    exclude: tuple[str, ...] = ()
    shape: Shape = Shape.AUTO


def list_sources(project: Project) -> list[Source]:
    both = ((read_settings(project), False), (read_state(project.state_file), True))
    return [_source(settings, path, external) for settings, external in both for path in listed_sources(settings)]


def add_source(
    project: Project, typed: str, *, external: bool = False, exclude: Sequence[str] = (), shape: str | None = None
) -> Source:
    """For a source that is listed already, the globs are added to its own, and a shape replaces its own."""
    if shape is not None and shape not in list(Shape):
        raise MemError(f"{shape!r} is not a shape.", f"Use one of: {', '.join(Shape)}.")
    if not all(glob.strip("./ ") and len(glob) <= MAX_GLOB for glob in exclude):
        raise MemError(f"A glob to exclude needs a name, and at most {MAX_GLOB} characters.", "Write it as: drafts/**")
    try:
        path = _real(typed) if external else project.typed_path(typed, "source")
        if not external and os.path.isfile(project.root / path) and not is_document(path):
            raise MemError(f"{path} is not Markdown, reStructuredText or AsciiDoc, as a shared source must be.")
    except MemError as error:
        remedy = f"To read it for yourself alone, run: mem source add --external {quote_word(typed)}"
        raise MemError(error.cause, remedy) from error
    if not os.path.exists(project.root / path):
        raise MemError(f"There is no file or folder {path}.", "Check its spelling.")
    if exclude or shape or _listed(project, path, external) is None:
        _edit(project, external, lambda settings: _list(settings, path, exclude, shape))
    return _listed(project, path, external) or Source(path, external)


def remove_source(project: Project, typed: str) -> Source:
    sources = list_sources(project)
    relative = typed.replace("\\", "/")
    spellings = (typed, _real(typed), normpath(f"{project.here}/{relative}"), normpath(relative))
    named = [source for spelling in spellings for source in sources if source.path == spelling]
    if not named:
        raise MemError(f"{typed} is not a source.", "See them with: mem source list")
    _edit(project, named[0].external, lambda settings: _unlist(settings, named[0].path))
    return named[0]


def _real(typed: str) -> str:
    return os.path.realpath(os.path.expanduser(typed))


def _source(settings: Settings, path: str, external: bool) -> Source:
    with suppress(MemError):  # Every search warns of it, and the source can still be listed and removed.
        return Source(path, external, *options_of(settings, path))
    return Source(path, external)


def _listed(project: Project, path: str, external: bool) -> Source | None:
    return next((s for s in list_sources(project) if (normpath(s.path), s.external) == (path, external)), None)


def _list(settings: Settings, path: str, exclude: Sequence[str], shape: str | None) -> None:
    spelled = next((listed for listed in listed_sources(settings) if normpath(listed) == path), None)
    if spelled is None:
        settings["sources"].append(spelled := path)
    if not (exclude or shape):
        return
    globs, old_shape = options_of(settings, spelled)
    options: dict[str, object] = {}
    if globs or exclude:
        options["exclude"] = list(dict.fromkeys([*globs, *exclude]))
    if (shape or old_shape) != Shape.AUTO:
        options["shape"] = str(shape or old_shape)
    if not options:
        _drop_options(settings, spelled)
    elif OPTIONS in settings:
        settings[OPTIONS][options_key(settings, spelled)] = options
    else:
        settings[OPTIONS] = {spelled: options}


def _unlist(settings: Settings, path: str) -> None:
    while path in settings["sources"]:
        settings["sources"].remove(path)
    _drop_options(settings, path)


def _drop_options(settings: Settings, path: str) -> None:
    key = options_key(settings, path)
    if isinstance(tables := settings.get(OPTIONS), dict) and key in tables:
        del tables[key]
        if not tables:
            del settings[OPTIONS]


def _edit(project: Project, external: bool, change: Callable[[Settings], None]) -> None:
    def edit(settings: Settings) -> None:  # It reads under the lock: another process may have come first.
        settings.setdefault("version", VERSION)
        settings.setdefault("sources", [])
        listed_sources(settings)
        change(settings)

    if external:
        with editing_state(project.state_file) as state:
            edit(state)
    else:
        with locked(project.path(MEMORY)):
            edit_toml(project.path(SETTINGS), edit)
