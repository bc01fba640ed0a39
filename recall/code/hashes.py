"""Hashes of a project's files, the same in every checkout of them."""

import os
import stat
from collections.abc import Iterable
from functools import cache, partial

from indexer.base.digests import sha256_of
from indexer.base.errors import MemError
from indexer.base.storage import MAX_FILE_BYTES, is_settled, load_cached, read_bytes, save_cached, signature
from indexer.sources import is_within
from recall.project.root import Project

_CACHE_VERSION = 1
_WORTH_CACHING = 40  # Fewer files are hashed sooner than the cache is loaded.


def normalised(data: bytes) -> bytes:
    """Text with LF line ends. As for git, a file with a NUL is binary."""
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def content_digest(data: bytes) -> str:
    return sha256_of(normalised(data))


class FileHashes:
    """Each file is looked at once, so an instance describes one moment."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._root = str(project.root)
        self._seen: dict[str, str | None] = {}
        self._is_own_folder = cache(partial(is_within, root=self._root))

    def of(self, path: str) -> str | None:
        """None if there is no such file in the project."""
        if path not in self._seen:
            try:
                self._seen[path] = self._compute(f"{self._root}/{path}")
            except (OSError, ValueError, MemError):
                self._seen[path] = None
        return self._seen[path]

    def of_many(self, paths: Iterable[str]) -> dict[str, str]:
        paths = list(paths)
        unseen = [path for path in paths if path not in self._seen]
        if len(unseen) >= _WORTH_CACHING:
            self._fill_from_cache(unseen)
        return {path: found for path in paths if (found := self.of(path))}

    def _fill_from_cache(self, paths: list[str]) -> None:
        cache_path = self._project.cache / "hashes"
        cached = load_cached(cache_path, _CACHE_VERSION) or {}
        additions = {}
        for path in paths:
            try:
                status = os.lstat(f"{self._root}/{path}")
            except OSError:
                continue
            signed = signature(status)
            was, found = cached.get(path, (None, None))
            if was == signed:
                self._seen[path] = found
            elif stat.S_ISREG(status.st_mode) and is_settled(signed) and self.of(path):
                additions[path] = signed, self.of(path)
        if additions:
            save_cached(cache_path, _CACHE_VERSION, cached | additions)

    def _compute(self, full: str) -> str | None:
        if not self._is_own_folder(os.path.dirname(full)):
            return None
        if os.path.islink(full) and not (is_within(full, self._root) and os.path.isfile(full)):
            return content_digest(os.fsencode(os.readlink(full)))
        if os.path.getsize(full) > MAX_FILE_BYTES:
            from hashlib import file_digest

            with open(full, "rb") as file:
                return file_digest(file, "sha256").hexdigest()
        return content_digest(read_bytes(full))
