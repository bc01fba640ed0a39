"""A disk that is full, and folders that are read-only."""

import os
import resource
import subprocess
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path

from benchmarks.faults.children import in_child
from benchmarks.faults.trial import Trial, write_one
from benchmarks.faults.world import RefusedError, World
from benchmarks.faults.writers import History, Writer

_NOBODY = 65534
_PAGE = 4096
Hardship = Callable[[World], AbstractContextManager[None]]


@contextmanager
def small_disk(scratch: Path) -> Iterator[Path | None]:
    """A tmpfs, or None where none can be mounted."""
    folder = scratch / "disk"
    folder.mkdir(exist_ok=True)
    try:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "tmpfs", folder], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        yield None
        return
    try:
        yield folder
    finally:
        subprocess.run(["umount", folder], check=True)


def fill_disk(trial: Trial, writer: Writer, disk: Path | None, free_pages: Sequence[int]) -> None:
    """With more and more room, so that the failure comes at a later and later step."""
    for pages in free_pages:
        hardship = partial(_filled, pages) if disk else partial(_size_limit, pages * 256)
        _write_under(trial, writer, hardship, under=disk)


def forbid_writing(trial: Trial, writer: Writer) -> None:
    _write_under(trial, writer, partial(_read_only, ("project", "home", "cache")), must_work=False)
    # Root's Python may be out of an unprivileged user's reach.
    must_work = None if writer.starts_python and os.geteuid() == 0 else not writer.only_writes_cache
    _write_under(trial, writer, partial(_read_only, ("cache",)), must_work=must_work)


def _write_under(
    trial: Trial, writer: Writer, hardship: Hardship, under: Path | None = None, must_work: bool | None = None
) -> None:
    with trial.world(writer, under) as world:

        def attempt() -> tuple[bool, list[str]]:
            history = History(is_calm=False)
            for number in (0, 1):
                write_one(world, writer, history, number)
            writer.stage(world, 2)
            before = world.contents()
            with hardship(world):
                try:
                    writer.write(world, 2)
                    worked, refusal = True, ""
                except RefusedError as error:
                    worked, refusal = False, str(error)
                faults = list(writer.audit(world, _history(writer, worked, is_calm=False)))
            if not worked and not writer.may_stop_halfway:
                after = world.contents()
                faults += [f"changed by a failed write: {file}" for file in before if after.get(file) != before[file]]
            if must_work not in (None, worked):
                faults.append("wrote what is read-only" if worked else f"refused for want of a cache: {refusal}")
            return worked, faults + [f"left over: {path}" for path in world.leftovers()]

        worked, faults = in_child(attempt)
        trial.faults += faults
        trial.counts["written" if worked else "refused"] += 1
        trial.recover(world, writer, _history(writer, worked, is_calm=True), 4)


def _history(writer: Writer, worked: bool, *, is_calm: bool) -> History:
    return History([0, 1, 2] if worked else [0, 1], [] if worked or writer.is_all_or_nothing else [2], is_calm)


@contextmanager
def _filled(free_pages: int, world: World) -> Iterator[None]:
    ballast = world.folder / "ballast"
    with open(ballast, "wb", buffering=0) as file:
        with suppress(OSError):
            while file.write(bytes(16 * _PAGE)):
                pass
        file.truncate(file.tell() - free_pages * _PAGE)
    try:
        yield
    finally:
        ballast.unlink()


@contextmanager
def _size_limit(size: int, world: World) -> Iterator[None]:
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def _read_only(places: Sequence[str], world: World) -> Iterator[None]:
    """Root ignores modes, so it hands the files to an unprivileged user and becomes that user."""
    is_root = os.geteuid() == 0
    if is_root:
        _hand_over(world, _NOBODY)
    paths = [path for place in places for path in (world.folder / place, *(world.folder / place).rglob("*"))]
    modes = {path: path.stat().st_mode for path in paths if not path.is_symlink()}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    if is_root:
        os.setresuid(_NOBODY, _NOBODY, 0)
    try:
        yield
    finally:
        if is_root:
            os.setresuid(0, 0, 0)
            _hand_over(world, 0)
        for path, mode in modes.items():
            with suppress(FileNotFoundError):
                path.chmod(mode)


def _hand_over(world: World, user: int) -> None:
    models = (world.cache / "models").resolve()
    for path in (world.folder, *world.folder.rglob("*"), models, *models.rglob("*")):
        os.chown(path, user, user, follow_symlinks=False)
