"""The watch list: the little that a hook must know of a project to stay silent without opening its memory."""

import marshal
import os
from zlib import crc32

from recall.hooks.conversation import short_name
from recall.project.places import cache_place, state_place
from recall.project.version import VERSION

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from recall.memory.hurried import HurriedMemory, WatchList

_FORMAT = 2


class Watch:
    """`edition`, `may_cover`, `fixed_lines`, `guard_files` and the fences are for after `prepare`."""

    def __init__(self, folder: str, directory: str | None) -> None:
        self._folder, self._directory = folder, directory
        self._memory: HurriedMemory | None = None
        place = [os.path.realpath(os.path.expanduser(directory))] if directory else _landmarks(folder)
        self._key = (_FORMAT, VERSION, *place, state_place())
        self._file = os.path.join(cache_place(), "watch", short_name(*place))
        self._kept = self._load()

    @property
    def memory(self) -> "HurriedMemory":
        """Slow: it imports the library."""
        from recall.memory.hurried import HurriedMemory

        if self._memory is None:
            self._memory = HurriedMemory(self._directory) if self._directory else HurriedMemory.around(self._folder)
        return self._memory

    @property
    def root(self) -> str:
        return str(self._kept["root"] if self._kept else self.memory.root)

    @property
    def conversations(self) -> str:
        return os.path.join(self._kept["cache"] if self._kept else self.memory.cache_folder, "conversations")

    def is_on(self, hook: str) -> bool:
        return hook not in (self._kept["off"] if self._kept else self.memory.hooks_switched_off)

    @property
    def edition(self) -> str:
        """Differs whenever the memory does."""
        return self._kept["edition"]

    def may_cover(self, path: str, added: bytes = b"") -> bool:
        """False if certainly no entry is about this file of the project, or about what was just added to it."""
        from recall.search.about_watch import may_be_watched

        return may_be_watched(self._kept["watched"], path, added)

    def fixed_lines(self, path: str) -> list[bytes]:
        """The keys of the lines that past fixes added to this file."""
        keys = self._kept["fixed"].get(path)
        return keys.split(b"\n") if keys else []

    @property
    def guard_files(self) -> dict[str, list[str]]:
        """For the last name of each guard, the files that have a guard of that name."""
        return self._kept["guards"]

    def fence(self, path: str, content: bytes) -> dict[str, int] | None:
        """Around the code of every entry about this file, if a hook has looked at it since the memory last changed."""
        fence: dict[str, int] | None = _load_cached(self._fence_file(path), self._fence_version(path, content))
        return fence

    def keep_fence(self, path: str, content: bytes, fence: dict[str, int]) -> None:
        from pathlib import Path

        from indexer.base.storage import save_cached

        if not self._kept["is_settled"]:
            return
        file, version = self._fence_file(path), self._fence_version(path, content)
        if fence != _load_cached(file, version):
            save_cached(Path(file), version, fence)

    def inside(self, path: str) -> str | None:
        """The project's name for a file, or None if it lies outside."""
        try:
            real, prefix = os.path.realpath(path), os.path.join(self.root, "")
        except ValueError:  # No file can have such a name.
            return None
        return real.removeprefix(prefix).replace(os.sep, "/") if real.startswith(prefix) else None

    def index_in_background(self) -> None:
        if self._memory:
            self._memory.index_in_background()

    def prepare(self) -> bool:
        """Make the list if it is out of date. False while the memory is being indexed."""
        if self._kept:
            return True
        from pathlib import Path

        from indexer.base.storage import save_cached
        from recall.memory.hurried import StillIndexingError

        try:
            self._kept = self.memory.watch_list()
        except StillIndexingError:
            return False
        self._kept["edition"] = short_name(repr(self._kept["signatures"]))
        if self._kept["is_settled"]:
            save_cached(Path(self._file), self._key, self._kept)
        return True

    def discard(self) -> None:
        """For when watched code has moved to a file that the list lacks."""
        from contextlib import suppress

        with suppress(OSError):
            os.unlink(self._file)

    def _fence_file(self, path: str) -> str:
        return os.path.join(self._kept["cache"], "watched-fences", short_name(path))

    def _fence_version(self, path: str, content: bytes) -> object:
        """A watched symbol that moves into the file has no piece in its fence, so the watched names count too."""
        from recall.search.about_watch import watched_words

        return self._key, self.edition, path, watched_words(self._kept["watched"], content)

    def _load(self) -> "WatchList":
        """Empty if a file that it rests on has changed."""
        kept: WatchList | None = _load_cached(self._file, self._key)
        return kept if kept and all(_signature(path) == was for path, was in kept["signatures"].items()) else {}


def _load_cached(path: str, version: object) -> "Any":
    """As `load_cached` in the storage module would, which is slow to import."""
    try:
        with open(path, "rb") as file:
            checksum, data = file.read(4), file.read()
        if crc32(data) != int.from_bytes(checksum):
            return None
        kept_version, value = marshal.loads(data)
    except (OSError, EOFError, ValueError, TypeError):
        return None
    return value if kept_version == version else None


def _signature(path: str) -> tuple[int, int, int, int] | None:
    """As `signature` in the storage module would give it, which is slow to import."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, 0 if os.name == "nt" else status.st_ino


def _landmarks(folder: str) -> list[str]:
    """The nearest memory and the nearest repository. Folders that share both belong to the same project."""
    upward = [os.path.realpath(folder)]
    while (parent := os.path.dirname(upward[-1])) != upward[-1]:
        upward.append(parent)

    def nearest(*signs: str) -> str:
        return next((at for at in upward for sign in signs if os.path.exists(os.path.join(at, sign))), "")

    found = [nearest(".agents/memory", ".bmad/memory"), nearest(".git")]
    return found if any(found) else upward[:1]
