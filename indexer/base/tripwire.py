"""Asking Linux whether any of many files was written, in one call in place of one for each.

It is inotify, with no thread and no daemon: the kernel notes an event before the writer's own call returns.
"""

import os
import sys
import weakref
from collections.abc import Sequence
from pathlib import Path

_WRITTEN = 0x2 | 0x4 | 0x8 | 0x400 | 0x800  # IN_MODIFY, IN_ATTRIB, IN_CLOSE_WRITE, IN_DELETE_SELF, IN_MOVE_SELF.
# ext4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. On others, such as NFS, a write need not pass through this kernel.
_LOCAL_FILE_SYSTEMS = {0xEF53, 0x58465342, 0x9123683E, 0x2FC12FC1, 0xF2F52010, 0x01021994, 0x794C7630}
# A user has only so many watches and instances, and their editor needs them more.
_SHARE_OF_WATCHES = 0.1
_MOST_AT_ONCE = 4
_laid: "weakref.WeakSet[Tripwire]" = weakref.WeakSet()


class Tripwire:
    """Once tripped, it stays so. Nothing is ever read from it, so threads and forked processes can share it."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        weakref.finalize(self, os.close, descriptor)
        _laid.add(self)

    @property
    def is_tripped(self) -> bool:
        if sys.platform == "linux":
            from fcntl import ioctl
            from termios import FIONREAD

            return any(ioctl(self._descriptor, FIONREAD, bytes(4)))  # How many bytes of events wait.
        return True


def lay_tripwire(files: Sequence[bytes]) -> Tripwire | None:
    """None where the system cannot promise to tell of every write."""
    if sys.platform != "linux" or len(_laid) >= _MOST_AT_ONCE:
        return None
    try:
        import ctypes

        system = ctypes.CDLL(None)
        allowed = int(Path("/proc/sys/fs/inotify/max_user_watches").read_bytes())
    except (ImportError, OSError):
        return None
    if len(files) > allowed * _SHARE_OF_WATCHES or (descriptor := system.inotify_init1(os.O_CLOEXEC)) < 0:
        return None
    tripwire = Tripwire(descriptor)
    file_system = (ctypes.c_ulong * 32)()  # Room for a `struct statfs`, whose first field is the type.
    for file in files:  # Each is watched itself, so that a write through another of its names counts too.
        is_local = system.statfs(file, file_system) == 0 and file_system[0] in _LOCAL_FILE_SYSTEMS
        if not is_local or system.inotify_add_watch(descriptor, file, _WRITTEN) < 0:
            return None
    return tripwire
