"""Reading a project's files, and noting their signatures so that a rescan can tell that nothing changed."""

import os
import stat
from codecs import BOM_UTF8

from indexer.base.errors import MemError
from indexer.base.storage import MIB, Signature, changed_ns, is_settled, read_bytes, signature
from indexer.base.text import decode
from indexer.sources import is_inside
from scanner.folders import Listing, list_folder

MAX_MANIFEST_BYTES = MIB
Signatures = dict[str, Signature | None]


class Watch:
    def __init__(self, root: str) -> None:
        self.root = root
        self.signatures: Signatures = {}
        self.is_repeatable = True  # False once something failed that may not fail next time.

    def status(self, path: str) -> os.stat_result | None:
        try:
            status = os.lstat(path)
        except (FileNotFoundError, NotADirectoryError):
            self.signatures[path] = None
            return None
        self.signatures[path] = signature(status)
        return status

    def listing(self, path: str) -> Listing:
        self.signatures[path] = signature(os.lstat(path))
        return list_folder(path)

    def data(self, path: str, limit: int = MAX_MANIFEST_BYTES) -> bytes:
        """A regular file's bytes, or none if there is no such file."""
        if (status := self.status(path)) is None:
            return b""
        if stat.S_ISLNK(status.st_mode):
            real = os.path.realpath(path)
            if not is_inside(real, self.root):
                raise MemError("It is a link out of the project.")
            if ".env" in os.path.basename(real).lower() or os.path.islink(real):
                raise MemError("It is a link to a file that is never read.")
            self.is_repeatable = False  # Any link on the way may change.
            return self.data(real, limit)
        if not stat.S_ISREG(status.st_mode):
            raise MemError("It is not a regular file.")
        return read_bytes(path, limit)

    def opening(self, path: str, size: int) -> bytes:
        """The first bytes of a regular file, or none."""
        try:
            if (status := self.status(path)) is None or not stat.S_ISREG(status.st_mode):
                return b""
            with open(path, "rb", buffering=0) as file:
                return file.read(size).removeprefix(BOM_UTF8)
        except OSError:
            self.is_repeatable = False
            return b""

    def text(self, path: str) -> str:
        return decode(self.data(path)).text

    def can_be_cached(self) -> bool:
        newest = max(filter(None, self.signatures.values()), key=changed_ns, default=None)
        return self.is_repeatable and newest is not None and is_settled(newest)


def are_unchanged(signatures: Signatures) -> bool:
    for path, signed in signatures.items():
        try:
            if signature(os.lstat(path)) != signed:
                return False
        except OSError:
            if signed is not None:
                return False
    return True
