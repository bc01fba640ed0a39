"""The one lock. The operating system holds it, so it ends with its process."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexer.base.errors import BusyError, MemError, describe
from indexer.base.storage import make_folder

if sys.platform == "win32":
    import msvcrt

    def _open(folder: Path) -> int:
        # Windows cannot lock a folder, so a file outside the project stands in for it.
        import hashlib
        import tempfile

        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:32]
        return os.open(Path(tempfile.gettempdir(), f"mem-{name}.lock"), os.O_RDWR | os.O_CREAT)

    def _try_lock(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _open(folder: Path) -> int:
        # Locking the folder itself leaves no file for git to see.
        return os.open(folder, os.O_RDONLY)

    def _try_lock(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True


@contextmanager
def locked(folder: Path, *, timeout: float = 60, private: bool = False) -> Iterator[None]:
    """Hold `folder` against other writers, creating it if need be. Not re-entrant."""
    try:
        make_folder(folder, private=private)
        descriptor = _open(folder)
    except OSError as error:
        raise MemError(f"Cannot write in {folder}: {describe(error)}", "Check its permissions.") from error
    try:
        deadline = time.monotonic() + timeout
        while not _try_lock(descriptor):
            if time.monotonic() >= deadline:
                raise BusyError(f"Another process is still writing in {folder}.", "Try again when it ends.")
            time.sleep(0.01)
        yield
    finally:
        os.close(descriptor)
