"""`config.toml`. It arrives with a clone, so nothing in it is taken on trust."""

import os
import re
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

from indexer.base.data import parse_toml
from indexer.base.errors import MemError
from indexer.base.storage import MIB, derived, read_bytes, read_text, write_atomic
from indexer.base.text import decode
from recall.project.root import MEMORY, Project
from recall.project.shapes import check_version

SETTINGS = f"{MEMORY}/config.toml"
VERSION = 1
_CACHE_VERSION = 2


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path, MIB)
    return parse_toml(text, str(path)) if text else {}


def read_project_toml(project: Project, file: str) -> dict[str, Any]:
    """For what every recall reads. The decoder and the parser are slow to load, so they see only a changed file."""
    if not os.path.lexists(f"{project.root}/{file}"):
        return {}
    path = project.path(file)
    return derived(path, project.cache / "toml" / file.replace("/", "-"), _CACHE_VERSION, lambda: read_toml(path))


def edit_toml(path: Path, change: Callable[[MutableMapping[str, Any]], None]) -> None:
    """Change a TOML file, keeping its comments and line ends. The caller holds the folder's lock."""
    import tomlkit

    read_toml(path)
    existing = decode(read_bytes(path) if path.exists() else b"")
    try:
        document = tomlkit.parse(existing.text)
    except tomlkit.exceptions.TOMLKitError as error:  # It refuses a few forms that tomli takes.
        raise MemError(f"{path} cannot be edited: {error}.", "Make the change by hand.") from error
    known = set(document)
    change(document)
    # tomlkit would put a new key last, perhaps below a table that is commented out, which someone may take in again.
    new_keys = [key for key, value in document.items() if key not in known and not isinstance(value, dict)]
    added = tomlkit.dumps({key: document.pop(key) for key in new_keys})
    text = tomlkit.dumps(document)
    top = version.end() if (version := re.match(r"version *=.*\n", text)) else 0
    write_atomic(path, (text[:top] + added + text[top:]).replace("\n", existing.newline).encode())


def read_settings(project: Project) -> dict[str, Any]:
    settings = read_project_toml(project, SETTINGS)
    version = settings.get("version", VERSION)
    if type(version) is not int:
        raise MemError(f"`version` in {SETTINGS} is not a whole number.", f"Write: version = {VERSION}")
    check_version(version, VERSION, SETTINGS)
    return settings


def listed_sources(settings: MutableMapping[str, Any]) -> list[str]:
    sources = settings.get("sources", [])
    if not isinstance(sources, list) or not all(isinstance(source, str) for source in sources):
        raise MemError(f"`sources` in {SETTINGS} is not a list of paths.", 'Write: sources = ["docs/adr"]')
    return [str(source) for source in sources]
