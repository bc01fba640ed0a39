"""Temporary folders for scratch copies. One that a kill leaves behind is removed when the next is made."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.removal import remove_tree

_PREFIX = "mem-scratch-"
_SECONDS_TO_LOCK = 60  # A younger folder may belong to a process that has yet to lock it.


@contextmanager
def scratch_folder() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix=_PREFIX)).resolve()
    try:
        with locked(folder):
            _sweep(beside=folder)
            yield folder
    finally:
        remove_tree(folder)


def _sweep(beside: Path) -> None:
    owner = beside.stat().st_uid
    for other in beside.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, MemError):
            status = other.lstat()
            if status.st_uid == owner and time.time() - status.st_mtime > _SECONDS_TO_LOCK and not other.is_symlink():
                with locked(other, timeout=0):
                    remove_tree(other)
