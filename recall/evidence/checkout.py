"""The code as it is now, and how it differs from what an attempt recorded."""

import os
from collections.abc import Container, Iterable, Mapping
from typing import NamedTuple

from indexer.errors import MemError
from recall.evidence.hashes import FileHashes
from recall.evidence.targets import clean_target
from recall.formats import Json
from recall.project.files import code_files
from recall.project.root import Project

MAX_FILES = 20_000


class Drift(NamedTuple):
    scope: list[str]  # What was changed, added or removed.
    guards: list[str]

    @property
    def changed(self) -> list[str]:
        return sorted({*self.scope, *self.guards})


class Checkout:
    """Everything is read once, so an instance describes one moment."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self._files = FileHashes(project)
        self._listings: dict[str, list[str]] = {}

    def hashes(self, targets: Iterable[str], expected: Container[str] = ()) -> dict[str, str]:
        """A hash for each file that the targets cover. What is missing has none."""
        paths: list[str] = []
        for target in targets:
            paths += self._listing(clean_target(target, "scope"), expected)
        if len(paths) > MAX_FILES:
            raise MemError(
                f"The scope holds {len(paths):,} files, past the limit of {MAX_FILES:,}.",
                "Name only the code that the entry is about.",
            )
        return self._files.of_many(sorted(paths))

    def drift(self, attempt: Json) -> Drift:
        return Drift(
            self._changed(attempt["scope"], attempt["scopeHashes"]),
            self._changed(attempt["guards"], attempt["guardHashes"]),
        )

    def _changed(self, targets: list[str], recorded: Mapping[str, str]) -> list[str]:
        current = self.hashes(targets, recorded)
        return sorted(
            key for key in recorded.keys() | current.keys() if recorded.get(key) != current.get(key)
        )

    def _listing(self, path: str, expected: Container[str]) -> list[str]:
        if not os.path.isdir(self.project.path(path)):
            return [path]
        if path not in self._listings:
            self._listings[path] = code_files(self.project, path, expected)
        return self._listings[path]
