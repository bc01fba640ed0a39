"""What one conversation has been told. It is kept in the cache, since forgetting does no harm."""

import time
from contextlib import suppress
from pathlib import Path

from indexer.base.storage import load_cached, save_cached
from indexer.entries import digest

_KEPT_SECONDS = 14 * 86400
_CACHE_VERSION = 1


class Conversation:
    def __init__(self, cache_folder: Path, session_id: str) -> None:
        self._folder = cache_folder / "conversations"
        self._file: Path | None = self._folder / digest(session_id)[:32] if session_id else None
        self.told: set[str] = (self._file and load_cached(self._file, _CACHE_VERSION)) or set()

    def add(self, keys: list[str]) -> None:
        if self._file:
            save_cached(self._file, _CACHE_VERSION, self.told.union(keys))

    def forget(self) -> None:
        """Also every conversation that ended long ago."""
        with suppress(OSError):
            for file in list(self._folder.iterdir()):
                if file == self._file or time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    file.unlink()
