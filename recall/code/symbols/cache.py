"""Outlines, kept outside the project so that a file is parsed only when its content is new."""

import os

from indexer.base.errors import MemError
from indexer.base.storage import MIB, load_cached, read_bytes, save_cached
from indexer.base.text import unify_newlines
from recall.code.hashes import FileHashes, content_digest, normalised
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN
from recall.project.root import Project

MAX_NAMED_BYTES = 1 * MIB  # A new proof names no symbol in a larger file: each MiB takes seconds to hash.
MAX_SOURCE_BYTES = 8 * MIB  # A receipt that names one already is still judged, up to this size.
OUTLINE_VERSION = 3

Outline = dict[str, tuple[str, str, str]]  # Plain tuples, since the cache holds nothing else.
# A symbol's three hashes: of all of it, without the symbols and imports in it, and without its methods.
WHOLE, BARE, WITHOUT_METHODS = range(3)


class Outlines:
    def __init__(self, project: Project, files: FileHashes) -> None:
        self._project = project
        self._files = files
        self._seen: dict[str, Outline] = {}
        self._by_content: dict[str, Outline | None] = {}
        self._folder = project.cache / "symbols"

    def hash_of(self, path: str, symbol: str) -> str | None:
        return hash_in(self.of(path), symbol)

    def of(self, path: str) -> Outline:
        """Empty if the file is missing, unreadable or in another language."""
        if path not in self._seen:
            content_hash = self._files.of(path)
            try:
                known = self._cached(path, content_hash) if content_hash else {}
                if known is None:
                    known = self.of_content(path, read_bytes(self._project.path(path), MAX_SOURCE_BYTES))
            except (OSError, MemError):
                known = {}
            self._seen[path] = known
        return self._seen[path]

    def is_too_large_to_name(self, path: str) -> bool:
        file = f"{self._project.root}/{path}"
        return os.path.isfile(file) and os.path.getsize(file) > MAX_NAMED_BYTES

    def refuse_large_file(self, path: str, what: str) -> None:
        self._project.path(path)
        if self.is_too_large_to_name(path):
            raise MemError(
                f"{path} is larger than the limit of {MAX_NAMED_BYTES // MIB} MiB for naming a symbol.",
                f"Use the whole file: --{what} {path}",
            )

    def of_content(self, path: str, data: bytes) -> Outline:
        """The outline that `path` has when it holds `data`."""
        language, content_hash = language_of(path), content_digest(data)
        known = self._cached(path, content_hash)
        if language is None or known is not None:
            return known or {}
        from recall.code.symbols.outline import outline

        name = _name(path, content_hash)
        parsed = self._by_content[name] = outline(as_utf8(data), language)
        save_cached(self._folder / name, OUTLINE_VERSION, parsed)
        return parsed

    def without_prose(self, path: str, data: bytes) -> Outline:
        """For telling what a change is about. No receipt records these hashes."""
        from recall.code.symbols.prose import without_prose

        language = language_of(path)
        return self.of_content(path, without_prose(as_utf8(data), language)) if language else {}

    def _cached(self, path: str, content_hash: str) -> Outline | None:
        if language_of(path) is None:
            return {}
        name = _name(path, content_hash)
        if name not in self._by_content:
            self._by_content[name] = load_cached(f"{self._folder}/{name}", OUTLINE_VERSION)
        return self._by_content[name]


def hash_in(outline: Outline, symbol: str) -> str | None:
    if symbol in outline:
        return outline[symbol][WHOLE]
    owner = symbol.removesuffix(OWN)
    return outline[owner][WITHOUT_METHODS] if owner and owner in outline else None


def as_utf8(data: bytes) -> bytes:
    """With LF line ends, and with no byte lost: two that were both replaced would hash alike."""
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        # Stored hashes rest on this, so it asks no library whose answers could change.
        text = data.decode("utf-32" if data.startswith(b"\xff\xfe\0\0") else "utf-16", errors="replace")
        return normalised(unify_newlines(text).encode())
    data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
    try:
        return data.decode().encode()
    except UnicodeDecodeError:
        return data.decode("latin-1").encode()


def _name(path: str, content_hash: str) -> str:
    return f"{content_hash[:32]}.{path.rpartition('.')[2]}"
