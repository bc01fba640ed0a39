"""BMAD+'s lock files. Unlike it, we recover one whose owner on this host has died."""

import json
import os
import socket
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from indexer.base.data import parse_object
from indexer.base.errors import BusyError, MemError, describe
from indexer.base.lock import locked
from indexer.base.storage import once_free, read_text, remove_file
from recall.project.root import BMAD_MEMORY, Project
from recall.stores.bmad.files import NEXUS

_PATIENCE = 3.0
_OURS = "6d656d21-"  # How our tokens start: "mem!" in hex, so that each is still a UUID.
_EMPTY_FOR_TOO_LONG = 2.0  # An owner fills in its lock at once, unless it was killed first.


@contextmanager
def memory_lock(project: Project) -> Iterator[None]:
    folder = project.path(BMAD_MEMORY)
    path = folder / "writer.lock"
    owner = {"pid": os.getpid(), "hostname": socket.gethostname(), "token": _OURS + str(uuid.uuid4())[len(_OURS) :]}
    text = json.dumps(owner, separators=(",", ":"))
    # Our own lock queues our writers, so that no two of them recover the same file.
    with locked(folder):
        deadline = time.monotonic() + _PATIENCE
        while not _create(path, text):
            if _is_abandoned(path, is_our_turn=True):
                _remove(path)
            elif time.monotonic() > deadline:
                raise BusyError(
                    f"Another writer holds {BMAD_MEMORY}/writer.lock.", "Try again; if it has ended, delete the file."
                )
            time.sleep(0.01)
        try:
            yield
        finally:
            with suppress(OSError, MemError):
                if read_text(path) == text:
                    remove_file(path)


def refuse_while_nexus_writes(project: Project) -> None:
    for name in ("writer.lock", "recovery.lock"):
        path = project.path(NEXUS) / name
        if os.path.lexists(path) and not _is_abandoned(path):
            raise BusyError(f"Nexus is writing its state: {NEXUS}/{name} is there.", "Try again when it has finished.")


def _create(path: Path, text: str) -> bool:
    try:
        with once_free(lambda: open(path, "xb", buffering=0)) as file:
            try:
                file.write(text.encode())
                os.fsync(file.fileno())
            except BaseException:  # Ctrl-C too: BMAD+ would never recover the file.
                file.close()
                path.unlink()
                raise
    except FileExistsError:
        return False
    except OSError as error:
        raise MemError(
            f"Cannot write {path}: {describe(error)}", "Check the free space and the permissions."
        ) from error
    return True


def _remove(path: Path) -> None:
    try:
        remove_file(path)
    except OSError as error:
        raise MemError(f"Cannot remove {path}: {describe(error)}", "Check the permissions.") from error


def _is_abandoned(path: Path, *, is_our_turn: bool = False) -> bool:
    """In our turn no other `mem` is writing, even if its process id is in use again, or not yet reaped."""
    try:
        text = "{}" if path.is_symlink() else read_text(path, 4096)
        if not text:
            return time.time() - path.stat().st_mtime > _EMPTY_FOR_TOO_LONG
        owner = parse_object(text, path.name)
    except (OSError, MemError):
        return False
    pid = owner.get("pid")
    if owner.get("hostname") != socket.gethostname() or type(pid) is not int or pid <= 0:
        return False
    return (is_our_turn and str(owner.get("token")).startswith(_OURS)) or not _is_running(pid)


def _is_running(pid: int) -> bool:
    if sys.platform == "win32":  # There, signal 0 is Ctrl-C.
        import _winapi

        try:
            handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        except OSError as error:
            return isinstance(error, PermissionError)  # It is someone else's.
        try:  # A process that has ended can be opened for as long as its parent has a handle to it.
            return _winapi.WaitForSingleObject(handle, 0) == _winapi.WAIT_TIMEOUT
        finally:
            _winapi.CloseHandle(handle)
    try:
        os.kill(pid, 0)
    except (ProcessLookupError, OverflowError):
        return False
    except PermissionError:
        pass
    return True
