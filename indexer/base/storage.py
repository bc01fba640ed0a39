"""The one reader and the one writer of files."""

import marshal
import os
import re
import stat
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

from indexer.base.data import json_text
from indexer.base.errors import MemError, describe
from indexer.base.text import Decoded, decode

MIB = 1024 * 1024
MAX_FILE_BYTES = 64 * MIB
# Windows neither replaces nor deletes a file that is open, as it is while a reader or a virus scanner has it.
SECONDS_IN_USE = 5.0 if sys.platform == "win32" else 0.0

Signature = tuple[int, int, int, int]  # Size, `st_mtime_ns`, `st_ctime_ns`, inode. Plain, so that it can be cached.
_Value = TypeVar("_Value")
_next_sweep: dict[Path, float] = {}


def signature(status: os.stat_result) -> Signature:
    """Changes whenever the file does, even if it is replaced by one of the same size and time."""
    if sys.platform == "win32":  # A folder's listing has no inode numbers there, and must agree with `os.stat`.
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns, 0
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino


def signature_at(path: str | Path) -> Signature | None:
    """Of what a link leads to. None if there is nothing, or nothing that can be looked at."""
    try:
        return signature(os.stat(path))
    except (OSError, ValueError):
        return None


def signatures_in(folder: str | Path, suffix: str = "") -> dict[str, Signature]:
    """By file name. Asking through the open folder spares the system a walk down each file's path."""
    opened = None if sys.platform == "win32" else os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0))
    signatures = {}
    try:
        with os.scandir(folder if opened is None else opened) as listing:
            for file in listing:
                if file.name.endswith(suffix):
                    try:
                        signatures[file.name] = signature(file.stat(follow_symlinks=False))
                    except FileNotFoundError:  # Deleted since it was listed. The others are still there.
                        continue
    finally:
        if opened is not None:
            os.close(opened)
    return signatures


def size_of(signed: Signature) -> int:
    return signed[0]


def modified_ns(signed: Signature) -> int:
    return signed[1]


def changed_ns(signed: Signature) -> int:
    """When the file last changed in any way. On Windows, `st_ctime` is when it was made."""
    return signed[2] if os.name == "posix" else signed[1]


def is_settled(signed: Signature) -> bool:
    """Whether any further write would show in the signature. File clocks move in ticks."""
    changed_at = changed_ns(signed)
    tick = 2_000_000_000 if changed_at % 1_000_000_000 == 0 else 20_000_000
    return abs(time.time_ns() - changed_at) > tick


def once_free(action: Callable[[], _Value]) -> _Value:
    """Do something to a file, and again for a while if it is refused because another process has the file open."""
    deadline = time.monotonic() + SECONDS_IN_USE
    while True:
        try:
            return action()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.01)


def read_bytes(path: str | Path, limit: int = MAX_FILE_BYTES) -> bytes:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
    try:
        descriptor = os.open(path, flags)
    except PermissionError:  # Windows says this of a folder too, and of a file that is just being replaced.
        if os.path.isdir(path):
            raise MemError("It is not a regular file.") from None
        descriptor = once_free(lambda: os.open(path, flags))
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise MemError("It is not a regular file.")
        if status.st_size > limit:
            raise MemError(f"It is larger than the limit of {limit:,} bytes.", "Split it.")
        with open(descriptor, "rb", buffering=0, closefd=False) as file:
            return file.readall()
    finally:
        os.close(descriptor)


def read_text(path: Path, limit: int = MAX_FILE_BYTES, *, is_json: bool = False) -> str:
    """The file's text, or "" if there is no such file."""
    try:
        data = read_bytes(path, limit)
        return json_text(data) if is_json else decode(data).text
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except (OSError, MemError) as error:
        raise MemError(f"Cannot read {path}: {describe(error)}") from error


def write_atomic(path: Path, data: bytes, *, durable: bool = True, private: bool = False) -> None:
    """Readers see the old file or the new one. A failure leaves the old one as it was."""
    draft = path.with_name(f".{path.name[:50]}.{os.urandom(4).hex()}.tmp")
    try:
        make_folder(path.parent, private=private)
        mode = _mode_to_keep(path)
        if time.monotonic() >= _next_sweep.get(path.parent, 0):  # A burst of writes lists the folder once.
            remove_drafts(path.parent)
        with _drafted(draft, data, 0o600 if private or mode else 0o666, durable):
            if mode and not private:
                os.chmod(draft, mode)
            once_free(lambda: os.replace(draft, path))
        if durable:
            _sync_folder(path.parent)
    except OSError as error:
        remedy = "The file is as it was. Check the free space and the permissions."
        if SECONDS_IN_USE and isinstance(error, PermissionError):
            remedy += " Close any program that has it open."
        raise MemError(f"Cannot write {path}: {describe(error)}", remedy) from error
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _drafted(draft: Path, data: bytes, mode: int, durable: bool) -> Iterator[None]:
    """The draft is whole, and locked so that no sweep takes it for a dead writer's."""
    with ExitStack() as stack:

        def fill(descriptor: int) -> None:
            stack.callback(os.close, descriptor)
            _claim(descriptor, wait=True)
            with open(descriptor, "wb", closefd=False) as file:
                file.write(data)
            if durable:
                _sync(descriptor)

        # Linux can write a file before it has a name, so a kill leaves nothing for git to see.
        if (descriptor := _open_unnamed(draft.parent, mode)) is not None:
            fill(descriptor)
            with suppress(OSError):  # There may be no /proc, or no hard links.
                os.link(f"/proc/self/fd/{descriptor}", draft, src_dir_fd=descriptor, follow_symlinks=True)
        while not os.path.lexists(draft):  # Again if a sweep came between its creation and its lock.
            fill(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL | getattr(os, "O_BINARY", 0), mode))
        if sys.platform == "win32":  # There, an open file cannot be renamed.
            stack.close()
        yield


def _open_unnamed(folder: Path, mode: int) -> int | None:
    if sys.platform == "linux":
        with suppress(OSError, AttributeError):
            return os.open(folder, os.O_WRONLY | os.O_TMPFILE, mode)
    return None


def _claim(descriptor: int, *, wait: bool) -> bool:
    """False only if a living process holds the file. Windows itself keeps an open file from being deleted."""
    if sys.platform != "win32":
        import fcntl

        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        except OSError as error:
            return not isinstance(error, BlockingIOError)
    return True


def write_new(path: Path, text: str) -> bool:
    """Create the file unless something of that name exists. The caller holds the folder's lock."""
    if os.path.lexists(path):
        return False
    write_atomic(path, text.encode())
    return True


def append_text(path: Path, addition: str, *, header: str = "") -> None:
    """Append lines in the file's own encoding and line ends. The caller holds the folder's lock."""
    data, existing = _read_for_change(path)
    if not existing.text:
        addition = header + addition
    elif not existing.text.endswith("\n"):
        addition = "\n" + addition
    _write_text(path, data, existing, addition)


def rewrite_text(path: Path, text: str) -> None:
    """Replace the file's text, keeping its encoding and line ends. The caller holds the folder's lock."""
    data, existing = _read_for_change(path)
    mark = "\ufeff".encode(existing.encoding, errors="ignore")
    _write_text(path, mark if data.startswith(mark) else b"", existing, text)


def _read_for_change(path: Path) -> tuple[bytes, Decoded]:
    try:
        data = read_bytes(path) if path.exists() else b""
        return data, decode(data)
    except (OSError, MemError) as error:
        raise MemError(f"Cannot change {path}: {describe(error)}") from error


def _write_text(path: Path, kept: bytes, existing: Decoded, text: str) -> None:
    try:
        data = kept + existing.encode(text)
    except UnicodeEncodeError as error:
        raise MemError(
            f"{path} is saved as {existing.encoding}, which cannot hold {error.object[error.start]!r}.",
            "Save the file as UTF-8 and try again.",
        ) from error
    if len(data) > MAX_FILE_BYTES:
        raise MemError(
            f"{path} would pass the limit of {MAX_FILE_BYTES:,} bytes.", "Move older entries to another file."
        )
    remove_drafts(path.parent)
    write_atomic(path, data)


def remove_drafts(folder: Path) -> None:
    """Clear away what killed writers left. A draft that is still being written stays."""
    if len(_next_sweep) > 1000:
        _next_sweep.clear()
    _next_sweep[folder] = time.monotonic() + 1
    try:
        names = [name for name in os.listdir(folder) if name.endswith(".tmp")]
    except OSError:
        return
    for name in names:
        if re.fullmatch(r"\..+\.[0-9a-f]{8}\.tmp", name, re.DOTALL):
            with suppress(OSError):
                _remove_if_abandoned(folder / name)


def _remove_if_abandoned(draft: Path) -> None:
    if sys.platform == "win32":
        # A living writer closes its draft just before renaming it, for which it may have to wait.
        if time.time() - draft.stat().st_mtime > SECONDS_IN_USE + 2:
            draft.unlink()
        return
    descriptor = os.open(draft, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    try:
        if _claim(descriptor, wait=False):
            draft.unlink()
    finally:
        os.close(descriptor)


def remove_file(path: Path) -> None:
    once_free(lambda: path.unlink(missing_ok=True))


def make_folder(folder: Path, *, private: bool = False) -> None:
    if folder.is_dir():
        return
    make_folder(folder.parent, private=private)
    folder.mkdir(mode=0o700 if private else 0o777, exist_ok=True)
    _sync_folder(folder.parent)


def load_cached(path: str | Path, version: object) -> Any:
    """What `save_cached` stored, or None if that is missing, damaged or of another version."""
    try:
        data = read_bytes(path, sys.maxsize)
        if crc32(data[4:]).to_bytes(4, "big") != data[:4]:
            return None
        stored_version, value = marshal.loads(data[4:])
    except (OSError, MemError, EOFError, ValueError, TypeError):
        return None
    return value if stored_version == version else None


def save_cached(path: Path, version: object, value: Any) -> bool:
    """Store plain Python values. A cache that cannot be written only costs time, so that is no error."""
    try:
        data = marshal.dumps((version, value))  # type: ignore[arg-type]
        write_atomic(path, crc32(data).to_bytes(4, "big") + data, durable=False, private=True)
    except (MemError, ValueError):  # Marshal refuses what is not plain, such as a date in TOML.
        return False
    return True


def derived(source: Path, cache: Path, version: object, derive: Callable[[], _Value]) -> _Value:
    """What `derive` makes of the file `source`, worked out again only when that has changed."""
    if (signed := signature_at(source)) is None:
        return derive()
    settled = is_settled(signed)
    value: _Value | None = load_cached(cache, (version, signed))
    if value is None:
        value = derive()
        if settled:
            save_cached(cache, (version, signed), value)
    return value


def _mode_to_keep(path: Path) -> int | None:
    try:
        mode = stat.S_IMODE(path.stat().st_mode)
    except FileNotFoundError:
        return None
    if not os.access(path, os.W_OK):  # A rename would succeed, against the owner's wish.
        raise PermissionError(13, "The file is read-only")
    return mode


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows and some network file systems cannot sync a folder.
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            _sync(descriptor)
        finally:
            os.close(descriptor)


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # There, `fsync` leaves the data in the drive's own cache.
        import fcntl

        with suppress(OSError):  # Not every file system can do better.
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)
