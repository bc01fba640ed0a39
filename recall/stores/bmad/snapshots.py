"""Nexus's view of the disk: raw bytes, with ignored files included."""

import os
from collections.abc import Iterable, Iterator
from hashlib import sha256

from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB, read_bytes
from recall.project.root import Project, clean_path

_MAX_FILE_BYTES = 16 * MIB
_MAX_FILES = 10_000


class Snapshots:
    """Each file is hashed once, however many tasks name it."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._hashes: dict[str, str] = {}
        self._inside = {""}  # Folders that no link leads out of the project.

    def take(self, paths: Iterable[str]) -> dict[str, str]:
        snapshot = {}
        for path in paths:
            for file in self._files(clean_path(path, "path")):
                snapshot[file] = self._hash(file)
                if len(snapshot) > _MAX_FILES:
                    raise MemError(f"Its scope holds more than {_MAX_FILES:,} files.")
        return snapshot

    def _files(self, start: str) -> Iterator[str]:
        pending = [start]
        if (parent := os.path.dirname(start)) not in self._inside:
            self._project.path(parent)
            self._inside.add(parent)
        while pending:
            path = pending.pop()
            full = f"{self._project.root}/{path}"
            if os.path.islink(full):
                raise MemError(f"{path} is a symbolic link.")
            if os.path.isdir(full):
                pending += [f"{path}/{name}".removeprefix("./") for name in self._names(path)]
            elif os.path.lexists(full):
                yield path

    def _names(self, folder: str) -> list[str]:
        try:
            return os.listdir(self._project.root / folder)
        except OSError as error:
            raise MemError(f"{folder} cannot be read: {describe(error)}") from error

    def _hash(self, path: str) -> str:
        if path not in self._hashes:
            try:
                self._hashes[path] = sha256(read_bytes(f"{self._project.root}/{path}", _MAX_FILE_BYTES)).hexdigest()
            except (OSError, MemError) as error:
                raise MemError(f"{path} cannot be read: {describe(error)}") from error
        return self._hashes[path]
