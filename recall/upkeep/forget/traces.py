"""Where else an entry's words can be: in caches, which are cleared, and in others' text, which is only named."""

import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import read_text, remove_file
from recall.project.root import Project

_CACHE_FOLDERS = (".", "guests", "page")  # The usual one, and those of `mem serve` and `mem ui`.
_OWN_CACHES = ("lexical/*", "records", "context", "handoff*", "nexus-receipts")
_TELLING_LENGTH = 8  # A shorter line could be anybody's.
_OTHERS_CACHES = ("*/lexical/portfolio", "*/lexical/brain")  # Any project can have searched this one, or the brain.


def clear_caches(project: Project) -> list[str]:
    """Returns warnings. An index keeps the text of what was deleted from it, so it has to be made anew."""
    folders = [project.cache / name for name in _CACHE_FOLDERS]
    places = [place for folder in folders for pattern in _OWN_CACHES for place in folder.glob(pattern)]
    places += [place for pattern in _OTHERS_CACHES for place in project.cache.parent.glob(pattern)]
    warnings = []
    for place in dict.fromkeys(places):
        try:
            _clear(place)
        except (OSError, MemError):
            warnings.append(_not_cleared(place))
    return warnings


def clear_vectors(project: Project, text: str) -> list[str]:
    """Returns warnings. Vectors are slow to make, so they go only if their store holds some of the text."""
    lines = [line.encode(errors="replace") for line in text.split("\n") if len(line) > _TELLING_LENGTH]
    warnings = []
    for folder in (project.cache / name / "vectors" for name in _CACHE_FOLDERS):
        try:
            stores = (file.read_bytes() for file in folder.glob("*") if file.is_file())
            if any(line[:200] in data for data in stores for line in lines):
                _clear(folder)
                warnings.append("The vector index held its text, and was cleared. Run: mem index --vectors")
        except (OSError, MemError):
            warnings.append(_not_cleared(folder))
    return warnings


def quotations(title: str, files: Iterable[tuple[str, Path]]) -> Iterator[str]:
    """A warning for each file that still holds the title. Changing another entry would void its evidence."""
    quoted = re.compile(rf"(?<!\w){re.escape(title)}(?!\w)")
    for label, path in files:
        with suppress(MemError):
            text = read_text(path)
            if title and (found := quoted.search(text)):
                line = text.count("\n", 0, found.start()) + 1
                yield f"Its title also stands in {label}:{line}, which is not part of it, and was left."


def _not_cleared(place: Path) -> str:
    return f"The cache {place} could not be cleared, and may hold the text. Delete it by hand."


def _clear(place: Path) -> None:
    if not place.is_dir():
        remove_file(place)
        return
    with locked(place, private=True):  # The folder stays, since writers lock it.
        for child in place.iterdir():
            if child.is_dir():
                shutil.rmtree(child)
            else:
                remove_file(child)
