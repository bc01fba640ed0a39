"""Home notes: a user's own texts, each with its last revisions.

A note is a folder named after its path, with a file for each revision. The highest number is the note.
So a write is one new file, and no path can collide with another or leave the folder.
"""

import json
import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from indexer.base.data import parse_object
from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB, read_bytes, remove_drafts, remove_file, write_atomic, write_new
from indexer.base.text import well_formed
from indexer.entries import Entry, digest, short_id
from indexer.secrets import mask, refuse_secrets
from indexer.sources import SourceFile, find_files
from recall.brain.location import PAUSE_FILE, PAUSED, notes_folder
from recall.project.budget import Part
from recall.project.root import Project, is_absolute
from recall.project.shapes import check_version, fits
from recall.project.times import timestamp

VERSION = 1
MAX_BYTES = 65_536
MAX_PATH = 200
KEPT_REVISIONS = 20
HOME_NOTE = "home-note"


class _PushedOutError(MemError):
    """Readers take no lock, so a writer may remove an old revision that they have just listed."""


class Revision(NamedTuple):
    id: str
    path: str
    revision: int
    updated: str
    deleted: bool
    bytes: int
    text: str | None = None


class Notes:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.warnings: list[str] = []

    @classmethod
    def of_user(cls, project: Project) -> "Notes":
        return cls(notes_folder(project))

    @property
    def is_paused(self) -> bool:
        return os.path.lexists(self._folder / PAUSE_FILE)

    def set_paused(self, paused: bool) -> None:
        if paused:
            write_atomic(self._folder / PAUSE_FILE, b"", private=True)
            return
        try:
            remove_file(self._folder / PAUSE_FILE)
        except OSError as error:
            raise MemError(f"Cannot resume in {self._folder}: {describe(error)}", "Check its permissions.") from error

    def write(self, path: str, text: str, expected: int | None = None) -> Revision:
        """`expected` is the revision that the writer last saw, or 0 for a note that should not exist."""
        text = well_formed(text)
        if (size := len(text.encode())) > MAX_BYTES:
            raise MemError(f"The note has {size:,} bytes, past the limit of {MAX_BYTES:,} bytes.", "Split it.")
        if not text.strip() or "\0" in text:
            raise MemError("The note is empty, or holds a NUL.", "Give some text. To remove a note, delete it.")
        refuse_secrets(path, text)
        return self._add(_clean(path), text, expected)

    def delete(self, path: str, expected: int | None = None) -> Revision:
        return self._add(self.read(path).path, None, expected)

    def read(self, path: str, revision: int | None = None) -> Revision:
        files = self._revision_files(_clean(path))
        if revision is not None and revision not in files:
            kept = f"The last {KEPT_REVISIONS} are kept; see: mem note history"
            raise MemError(f"{path} has no revision {revision}.", kept)
        found = _load(files[revision]) if revision else _load_latest(files[max(files)])
        if found.deleted:
            raise MemError(
                f"The note {path} was deleted in revision {found.revision}.", "Its history can still be read."
            )
        return found

    def history(self, path: str) -> list[Revision]:
        """Newest first, without their texts."""
        files = self._revision_files(_clean(path))
        revisions = []
        for number in sorted(files, reverse=True):
            with suppress(_PushedOutError):
                revisions.append(_without_text(_load(files[number])))
        return revisions

    def current(self) -> list[Revision]:
        """Every note, newest first, without its text."""
        notes = []
        for file in self._latest_files():
            try:
                notes.append(_without_text(_load_latest(file)))
            except MemError as error:
                self.warnings.append(str(error))
        return sorted((note for note in notes if not note.deleted), key=lambda note: note.updated, reverse=True)

    def briefing_part(self) -> Part:
        """Paths, and never contents."""
        if self.is_paused:
            return Part("notes", "Your notes", [PAUSED], rank=-1)
        return Part("notes", "Your notes", [note.path for note in self.current()], rank=2)

    def source_files(self, warnings: list[str]) -> Iterator[SourceFile]:
        for file in () if self.is_paused else self._latest_files():
            yield from find_files(str(file), file.as_posix(), str(self._folder.resolve()), _note_entries, warnings)

    def _add(self, path: str, text: str | None, expected: int | None) -> Revision:
        from indexer.base.lock import locked

        with locked(self._folder, private=True):
            files = _numbered(self._place(path))
            last = max(files, default=0)
            if expected is not None and expected != last and not (expected == 0 and _load(files[last]).deleted):
                raise MemError(
                    f"{path} is at revision {last}, not the expected {expected}. Nothing was changed.",
                    "Read it again, and write what should stand now.",
                )
            write_new(self._folder / ".gitignore", "*\n")  # The brain may lie in a repository.
            header = {"version": VERSION, "path": path, "updated": timestamp(), "deleted": text is None}
            file = self._place(path) / f"{last + 1}.note"
            write_atomic(file, f"{json.dumps(header)}\n{text or ''}".encode(), private=True)
            remove_drafts(file.parent)
            if text is not None:  # A deletion pushes no text out.
                for number in sorted(files)[: 1 - KEPT_REVISIONS]:
                    with suppress(OSError):  # The note is stored, and the next write tries again.
                        files[number].unlink()
            return _without_text(_load(file))

    def _place(self, path: str) -> Path:
        return self._folder / f"{'-'.join(re.findall('[a-z0-9]+', path.lower()))[:40]}-{digest(path)[:16]}".lstrip("-")

    def _revision_files(self, path: str) -> dict[int, Path]:
        if not (files := _numbered(self._place(path))):
            raise MemError(f"There is no note {path}.", "See your notes with: mem note list")
        return files

    def _latest_files(self) -> list[Path]:
        places = sorted(self._folder.iterdir()) if self._folder.is_dir() else []
        return [files[max(files)] for place in places if (files := _numbered(place))]


def _clean(path: str) -> str:
    path = unicodedata.normalize("NFC", well_formed(path)).strip()
    parts = [part for part in path.replace("\\", "/").split("/") if part not in ("", ".")]
    if is_absolute(path) or ".." in parts or not parts or len(path) > MAX_PATH or not path.isprintable():
        raise MemError(
            f"{path[:MAX_PATH]!r} cannot be a note's path.",
            f"Use a relative one of up to {MAX_PATH} characters, such as stack/frontend.md.",
        )
    return "/".join(parts)


def _numbered(place: Path) -> dict[int, Path]:
    if place.is_symlink() or not place.is_dir():
        return {}
    return {int(file.stem): file for file in place.glob("*.note") if file.stem.isdecimal() and not file.is_symlink()}


def _load(file: Path) -> Revision:
    try:
        return _parse(str(file), read_bytes(file, MIB).decode(errors="replace"))
    except FileNotFoundError as error:
        raise _PushedOutError("The note changed while it was being read.", "Try again.") from error


def _load_latest(file: Path) -> Revision:
    """`file` was the latest a moment ago."""
    while True:
        try:
            return _load(file)
        except _PushedOutError:
            files = _numbered(file.parent)
            if not files or files[max(files)] == file:
                raise
            file = files[max(files)]


def _parse(name: str, content: str) -> Revision:
    first, _, text = content.partition("\n")
    header = parse_object(first, name)
    check_version(header.get("version"), VERSION, name)
    if not fits(header, {"path": str, "updated": str, "deleted": bool}):
        raise MemError(f"{name} is damaged.", "Delete it to go back to the revision before.")
    path, number = header["path"], int(Path(name).stem)
    return Revision(
        short_id(HOME_NOTE, path), path, number, header["updated"], header["deleted"], len(text.encode()), mask(text)
    )


def _without_text(revision: Revision) -> Revision:
    return revision._replace(text=None)


def _note_entries(label: str, content: str, warnings: list[str]) -> list[Entry]:
    note = _parse(label, content)
    text = f"{note.path}\n{note.text}".strip()
    entry = Entry(note.id, label, 2, text.count("\n") + 1, note.path, text, HOME_NOTE, digest(text))
    return [] if note.deleted else [entry._replace(date=note.updated[:10])]
