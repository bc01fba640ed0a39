"""A quick way to tell that nothing has changed, for a process that asks again and again.

A folder whose signature is as it was need not be listed, and no setting need be read again. The files are looked at
one by one, unless a tripwire vouches for them.
"""

import os
import sys
import time
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING

from indexer.base.storage import Signature, is_settled, signature
from recall.entries.catalog import ROOM_FOLDERS, SourcePlace, selection_for, source_places
from recall.project.root import EVIDENCE, JOURNAL, OUTCOMES, Project
from recall.project.settings import SETTINGS

if TYPE_CHECKING:
    from indexer.base.tripwire import Tripwire

_LOOKS_BEFORE_A_TRIPWIRE = 4  # Laying one, and taking it up, cost as much as several looks.
_SECONDS_ON_TRUST = 1.0  # A write through a memory map trips no wire, so the files are still looked at this often.


class _UnsureError(Exception):
    """Something could change, and leave every signature as it is."""


class Stamps:
    """The signatures of all that a view of the project rests on. They vouch for a view that is opened after them."""

    def __init__(self) -> None:
        self._paths: dict[str, Signature | None] = {}  # What is missing has None.
        self._files: dict[str, tuple[list[bytes], list[Signature]]] = {}  # By folder.
        self._looks = 0
        self._vouching: tuple[Tripwire, float] | None = None  # With the time until which it is believed.

    @classmethod
    def take(cls, project: Project) -> "Stamps | None":
        """None where only a new listing can tell what has changed."""
        if sys.platform == "win32":  # Not every file system there gives a folder a new time for a new file.
            return None
        stamps = cls()
        try:
            stamps._add_project(project)
        except (OSError, _UnsureError):
            return None
        return stamps

    def hold(self) -> bool:
        try:
            if any(_signature_at(path) != then for path, then in self._paths.items()):
                return False
            return self._files_hold()
        except OSError:
            return False

    def _files_hold(self) -> bool:
        tripwire, until = self._vouching or (None, 0)
        if tripwire and tripwire.is_tripped:
            tripwire, self._vouching, self._looks = None, None, 0
        now = time.monotonic()
        if tripwire and now < until:
            return True
        self._looks += 1
        if self._looks == _LOOKS_BEFORE_A_TRIPWIRE:
            tripwire = self._lay_tripwire()  # Before the look, so that no write falls between the two.
        holds = all(_signatures_in(folder, names) == then for folder, (names, then) in self._files.items())
        self._vouching = (tripwire, now + _SECONDS_ON_TRUST) if tripwire and holds else None
        return holds

    def _lay_tripwire(self) -> "Tripwire | None":
        from indexer.base.tripwire import lay_tripwire

        by_folder = ((os.fsencode(folder), names) for folder, (names, _) in self._files.items())
        return lay_tripwire([os.path.join(folder, name) for folder, names in by_folder for name in names])

    def _add_project(self, project: Project) -> None:
        for name in ROOM_FOLDERS:
            if self._add(f"{project.root}/{name}"):
                raise _UnsureError  # Rooms have settings of their own, in several places.
        for name in (SETTINGS, JOURNAL, OUTCOMES, EVIDENCE):
            self._add(f"{project.root}/{name}")
        self._add(str(project.state_file))
        places = source_places(project, [])
        for place in places:
            if self._add(place.path) and os.path.isdir(place.path):
                self._add_folders(place, places)

    def _add_folders(self, place: SourcePlace, places: list[SourcePlace]) -> None:
        if os.path.realpath(place.path) != os.path.normpath(place.path):
            raise _UnsureError
        selection = selection_for(place, places)
        pending = [(place.path, place.label)]
        while pending:
            folder, label = pending.pop()
            with os.scandir(folder) as listing:
                children = list(listing)
            if label != place.label and not selection.stays_in(label, folder, children):
                continue
            names = []
            for child in children:
                child_label = child.name if label == "." else f"{label}/{child.name}"
                if child.is_symlink():
                    raise _UnsureError
                if child.is_dir() and selection.enters(child_label, child.name):
                    self._add(child.path)  # Before it is listed, so that a file that comes meanwhile shows.
                    pending.append((child.path, child_label))
                elif not child.is_dir() and selection.takes_file(child_label, child.name):
                    names.append(os.fsencode(child.name))
            known, _ = self._files.get(folder, ([], []))  # Two sources can take different files of one folder.
            names += known
            self._files[folder] = names, _settled(_signatures_in(folder, names))

    def _add(self, path: str) -> bool:
        """Returns whether there is such a file or folder."""
        if signed := self._paths.setdefault(path, _signature_at(path)):
            _settled([signed])
        return signed is not None


def _settled(signatures: list[Signature]) -> list[Signature]:
    if not all(map(is_settled, signatures)):
        raise _UnsureError
    return signatures


def _signature_at(path: str) -> Signature | None:
    try:
        return signature(os.stat(path))
    except (FileNotFoundError, NotADirectoryError):
        return None


def _signatures_in(folder: str, names: Iterable[bytes]) -> list[Signature]:
    """Asking through the open folder spares the system a walk down each file's path."""
    opened = os.open(folder, os.O_RDONLY)
    try:
        return list(map(signature, map(partial(os.stat, dir_fd=opened), names)))
    finally:
        os.close(opened)
