"""What one conversation has been told, and what its agent has done. It is in the cache, since forgetting does no harm.

Hooks run side by side. So each thing told is an empty file, which only one of them can create, and deeds are appended.
"""

import json
import os
import time
from enum import IntEnum, StrEnum
from zlib import adler32, crc32

_KEPT_SECONDS = 14 * 86400
_DEEDS = "deeds"
_ONCE_EVER = "ever"


class Depth(IntEnum):
    """How much was said of an entry. Only something deeper is news."""

    TITLE = 1
    TEXT = 2
    CHANGED = 3
    FAILING = 4


class Deed(StrEnum):
    EDITED = "edited"  # A file.
    TOUCHED = "touched"  # The code of an entry, by its id.
    TESTED = "tested"  # The folder, then the runner's arguments. One of the next two follows.
    PASSED = "passed"
    FAILED = "failed"  # The tests that did.
    REMEMBERED = "remembered"


def short_name(*parts: str) -> str:
    """A file name for any text. `hashlib` is slow to import."""
    data = "\0".join(parts).encode(errors="backslashreplace")
    return f"{crc32(data):08x}{adler32(data):08x}"


class Conversation:
    """Without a session id, everything is news. A subagent has been told nothing, but its deeds are the session's."""

    def __init__(self, conversations: str, session_id: str, agent_id: str = "") -> None:
        self._conversations = conversations
        self._folder = os.path.join(conversations, short_name(session_id)) if session_id else ""
        self._listener = short_name(agent_id)

    def has(self, key: str) -> bool:
        return bool(self._folder) and os.path.exists(self._file(self._listener, key))

    def claim(self, key: str) -> bool:
        """True for the first to ask."""
        return self._create(self._file(self._listener, key)) is not False

    def has_for_good(self, key: str) -> bool:
        return bool(self._folder) and os.path.exists(self._file(_ONCE_EVER, key))

    def claim_for_good(self, key: str) -> bool:
        """Like `claim`, but compacting does not undo it, and it is refused where it cannot be noted."""
        return self._create(self._file(_ONCE_EVER, key)) is True

    def knows(self, entry_id: str, depth: Depth) -> bool:
        return self.has(f"{entry_id} {depth}")

    def tell(self, entry_id: str, depth: Depth) -> bool:
        """Whether it is news. After this call it is not."""
        claims = [self.claim(f"{entry_id} {lesser}") for lesser in reversed(Depth) if lesser <= depth]
        return claims[0]

    def keep(self, key: str, value: object) -> None:
        if (descriptor := self._open(self._file(self._listener, f"kept {key}"), os.O_TRUNC)) is not None:
            os.write(descriptor, json.dumps(value).encode())
            os.close(descriptor)

    def kept(self, key: str) -> object:
        """None if nothing was kept, or if it is just being written."""
        try:
            with open(self._file(self._listener, f"kept {key}") if self._folder else os.devnull, "rb") as file:
                return json.load(file)
        except (OSError, ValueError):
            return None

    def note(self, deed: Deed, *details: str) -> None:
        line = json.dumps([deed, time.time(), details]).encode() + b"\n"
        if (descriptor := self._open(os.path.join(self._folder, _DEEDS), os.O_APPEND)) is not None:
            os.write(descriptor, line)
            os.close(descriptor)

    def deeds(self) -> list[tuple[Deed, float, list[str]]]:
        """Oldest first, each with its time and its details."""
        try:
            with open(os.path.join(self._folder, _DEEDS) if self._folder else os.devnull, "rb") as file:
                return [(Deed(deed), when, details) for deed, when, details in map(json.loads, file)]
        except (OSError, ValueError, TypeError):
            return []

    def forget(self) -> None:
        """What it was told, and every conversation that ended long ago."""
        for path in _listing(self._folder):
            if os.path.basename(path).startswith(self._listener):
                _remove(path)
        for folder in _listing(self._conversations):
            _remove(folder, if_older_than=time.time() - _KEPT_SECONDS)

    def _file(self, listener: str, key: str) -> str:
        return os.path.join(self._folder, f"{listener}-{short_name(key)}")

    def _create(self, path: str) -> bool | None:
        """False if it is there already, and None if it cannot be made."""
        descriptor = self._open(path, os.O_EXCL)
        if descriptor is None:
            return False if self._folder and os.path.exists(path) else None
        os.close(descriptor)
        return True

    def _open(self, path: str, flag: int) -> int | None:
        try:
            os.makedirs(self._folder, 0o700, exist_ok=True)
            return os.open(path, os.O_WRONLY | os.O_CREAT | flag, 0o600)
        except OSError:
            return None


def _listing(folder: str) -> list[str]:
    try:
        return [os.path.join(folder, name) for name in os.listdir(folder)]
    except OSError:
        return []


def _remove(path: str, if_older_than: float = float("inf")) -> None:
    try:
        if os.lstat(path).st_mtime >= if_older_than:
            return
        if os.path.isdir(path):
            import shutil

            shutil.rmtree(path)
        else:
            os.unlink(path)
    except OSError:  # Another hook came first.
        return
