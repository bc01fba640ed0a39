"""The code as it is now, and how it differs from what an attempt recorded."""

import os
import posixpath
from collections.abc import Container, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.storage import read_bytes
from recall.code.hashes import FileHashes, content_digest
from recall.code.symbols.cache import MAX_SOURCE_BYTES, Outlines, hash_in
from recall.code.targets import clean_target, is_test_file, join_target, split_target
from recall.project.files import code_files
from recall.project.root import Project

if TYPE_CHECKING:
    from recall.code.symbols.finder import SymbolFinder

MAX_FILES = 20_000
_STUBS = (".pyi", ".d.ts")  # They declare names whose code is elsewhere.


class Drift(NamedTuple):
    scope: list[str]  # What was changed, added or removed.
    guards: list[str]
    moved: dict[str, str]  # What is unchanged, but somewhere else.

    @property
    def changed(self) -> list[str]:
        return sorted({*self.scope, *self.guards})


class Checkout:
    """Everything is read once, so an instance describes one moment."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._files = FileHashes(project)
        self.outlines = Outlines(project, self._files)
        self._listings: dict[str, list[str]] = {}
        self._paths_by_hash: dict[str, dict[str, list[str]]] = {}  # For each file suffix.

    def hashes(self, targets: Iterable[str], expected: Container[str] = ()) -> dict[str, str]:
        """A hash for each file and symbol that the targets cover. What is missing has none."""
        paths: list[str] = []
        symbols = {}
        for target in targets:
            path, symbol = split_target(clean_target(target, "scope"))
            if not symbol:
                paths += self._listing(path, expected)
            elif found := self.outlines.hash_of(path, symbol):
                symbols[target] = found
        if len(paths) > MAX_FILES:
            raise MemError(
                f"The scope holds {len(paths):,} files, past the limit of {MAX_FILES:,}.",
                "Name only the code that the entry is about.",
            )
        return self._files.of_many(sorted(paths)) | symbols

    def look_at(self, targets: Iterable[str]) -> None:
        """Hash the files of many targets at once, which lets the cache spare most of the reading."""
        self._files.of_many({split_target(target)[0] for target in targets})

    def drift(self, attempt: Json) -> Drift:
        scope, scope_moves = self._compare(attempt["scope"], attempt["scopeHashes"], attempt["twins"])
        guards, guard_moves = self._compare(attempt["guards"], attempt["guardHashes"], attempt["twins"])
        return Drift(scope, guards, scope_moves | guard_moves)

    def twins(self, hashes: Mapping[str, str]) -> list[str]:
        """What has an exact copy elsewhere already. If it goes, the copy is not where it went."""
        return [key for key, found in hashes.items() if self._destinations(key, found)]

    def namesakes(self, target: str) -> list[str]:
        """Where something that is gone may be now, if it was edited as well as moved."""
        path, symbol = split_target(target)
        if not symbol:
            name = posixpath.basename(path)
            return [other for other in self.all_files if posixpath.basename(other) == name]
        if elsewhere := [at for at in self.finder.of(symbol) if at.endswith(_STUBS) == path.endswith(_STUBS)]:
            return [join_target(at, symbol) for at in elsewhere]
        # A test that was put into a group keeps the end of its name.
        names = self.outlines.of(path) if is_test_file(path) else ()
        return [join_target(path, name) for name in names if name.endswith(f".{symbol}")]

    def read(self, path: str) -> bytes | None:
        """None if the file is missing, unreadable, too large to parse, or behind a link that leaves the project."""
        try:
            return read_bytes(self.project.path(path), MAX_SOURCE_BYTES)
        except (OSError, MemError):
            return None

    def holds(self, data: bytes, hashes: Mapping[str, str]) -> bool:
        """Whether a file with this content would give these hashes, which are all of that one file."""
        for key, wanted in hashes.items():
            path, symbol = split_target(key)
            found = hash_in(self.outlines.of_content(path, data), symbol) if symbol else content_digest(data)
            if found != wanted:
                return False
        return True

    def _compare(
        self, targets: list[str], recorded: Mapping[str, str], twins: list[str]
    ) -> tuple[list[str], dict[str, str]]:
        current = self.hashes(targets, recorded)
        moved = {}
        for key in recorded.keys() - current.keys() - set(twins):
            found = self._destinations(key, recorded[key])
            if len(found) == 1 and not _stops_being_a_test(key, found[0]):
                moved[key] = found[0]
        for folder in targets:  # A folder that moved whole must still show what is added to it.
            if moved and (place := _moved_folder(folder, recorded, moved)) and not self.hashes([folder]):
                current |= {key: found for key, found in self.hashes([place]).items() if key not in recorded}
                moved[folder] = place
        different = {key for key in recorded.keys() | current.keys() if recorded.get(key) != current.get(key)}
        return sorted(different - moved.keys() - set(moved.values())), moved

    def _destinations(self, key: str, wanted: str) -> list[str]:
        """Other places that hold exactly this file or symbol."""
        path, symbol = split_target(key)
        if symbol:
            holders = [other for other in self.finder.of(symbol) if other != path]
            return [join_target(at, symbol) for at in holders if self.outlines.hash_of(at, symbol) == wanted]
        suffix = posixpath.splitext(path)[1]
        if suffix not in self._paths_by_hash:
            alike = [other for other in self.all_files if posixpath.splitext(other)[1] == suffix]
            by_hash = self._paths_by_hash.setdefault(suffix, {})
            for other, found in self._files.of_many(alike).items():
                by_hash.setdefault(found, []).append(other)
        return [other for other in self._paths_by_hash[suffix].get(wanted, ()) if other != path]

    @cached_property
    def finder(self) -> "SymbolFinder":
        from recall.code.symbols.finder import SymbolFinder

        return SymbolFinder(self.project, self.all_files)

    @cached_property
    def all_files(self) -> list[str]:
        return code_files(self.project)

    def _listing(self, path: str, expected: Container[str]) -> list[str]:
        if not os.path.isdir(self.project.path(path)):
            return [path]
        if path not in self._listings:
            self._listings[path] = code_files(self.project, path, expected)
        return self._listings[path]


def _stops_being_a_test(old: str, new: str) -> bool:
    """A runner would no longer find it."""
    return is_test_file(split_target(old)[0]) and not is_test_file(split_target(new)[0])


def _moved_folder(folder: str, recorded: Mapping[str, str], moved: Mapping[str, str]) -> str | None:
    tails = {key: key.removeprefix(folder) for key in recorded if key.startswith(f"{folder}/")}
    if not all(moved.get(key, "").endswith(tail) for key, tail in tails.items()):
        return None
    places = {moved[key].removesuffix(tail) for key, tail in tails.items()}
    return places.pop() if len(places) == 1 else None
