"""Removing a folder that a check or a copy may have filled with read-only files."""

import os
import shutil
import stat
from contextlib import suppress
from pathlib import Path


def remove_tree(folder: Path) -> None:
    """As much as can be removed. It follows no link."""
    shutil.rmtree(folder, ignore_errors=True)
    with suppress(OSError):
        _make_writable(str(folder))
    shutil.rmtree(folder, ignore_errors=True)


def _make_writable(path: str) -> None:
    """Windows deletes no read-only file, and other systems nothing in a read-only folder."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode) or getattr(status, "st_reparse_tag", None):  # The second is a junction.
        return
    if stat.S_ISDIR(status.st_mode):
        os.chmod(path, stat.S_IRWXU)
        for name in os.listdir(path):
            with suppress(OSError):
                _make_writable(os.path.join(path, name))
    elif os.name == "nt":
        os.chmod(path, stat.S_IWRITE)
