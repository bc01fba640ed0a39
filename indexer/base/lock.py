"""The one lock. The operating system holds it, so it ends with its process."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from indexer.base.errors import BusyError, MemError, describe
from indexer.base.storage import make_folder

if sys.platform == "win32":
    import _winapi

    _TAKEN = (5, _winapi.ERROR_PIPE_BUSY)  # 5 is "access is denied".

    def _lock_of(folder: Path, held: ExitStack) -> Callable[[], bool]:
        # Windows cannot lock a folder, so a pipe's name stands in for it. Only one process can make the first
        # pipe of a name. Unlike a file, it leaves nothing behind, and is the same whatever TEMP says.
        import hashlib

        name = hashlib.sha256(os.fsencode(os.path.normcase(folder.resolve()))).hexdigest()[:32]
        mode = _winapi.PIPE_ACCESS_INBOUND | _winapi.FILE_FLAG_FIRST_PIPE_INSTANCE

        def take() -> bool:
            try:
                handle = _winapi.CreateNamedPipe(rf"\\.\pipe\mem-{name}", mode, 0, 1, 0, 0, 0, _winapi.NULL)
            except OSError as error:
                if error.winerror in _TAKEN:
                    return False
                raise
            held.callback(_winapi.CloseHandle, handle)
            return True

        return take

else:
    import fcntl

    def _lock_of(folder: Path, held: ExitStack) -> Callable[[], bool]:
        # Locking the folder itself leaves no file for git to see.
        descriptor = os.open(folder, os.O_RDONLY)
        held.callback(os.close, descriptor)

        def take() -> bool:
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
            return True

        return take


@contextmanager
def locked(folder: Path, *, timeout: float = 60, private: bool = False) -> Iterator[None]:
    """Hold `folder` against other writers, creating it if need be. Not re-entrant."""
    with ExitStack() as held:
        try:
            make_folder(folder, private=private)
            take = _lock_of(folder, held)
            deadline = time.monotonic() + timeout
            while not take():
                if time.monotonic() >= deadline:
                    raise BusyError(f"Another process is still writing in {folder}.", "Try again when it ends.")
                time.sleep(0.01)
        except OSError as error:
            raise MemError(f"Cannot write in {folder}: {describe(error)}", "Check its permissions.") from error
        yield
