"""Every file that a project's memory is read from."""

import os
from collections.abc import Iterable

from indexer.base.errors import MemError
from indexer.entries import Entry, markdown_entries
from indexer.sources import SourceFile, find_files, is_markdown
from recall.entries.layout import type_of_own_file
from recall.entries.supersession import UPKEEP
from recall.project.root import BMAD_MEMORY, EVIDENCE, MEMORY, Project, clean_path, is_under
from recall.project.settings import SETTINGS, listed_sources, read_settings
from recall.project.state import read_state
from recall.stores.bmad.files import JOURNAL
from recall.stores.rooms.config import Rooms
from recall.stores.rooms.files import room_files

FILE_BY_TYPE = {"decision": "decisions.md", "lesson": "lessons.md", "pattern": "patterns.md"}
UPKEEP_FILE = "upkeep.md"
_TYPE_BY_NAME = (
    ("sessions/", "session"),
    ("decision", "decision"),
    ("adr/", "decision"),
    ("adrs/", "decision"),
    ("lesson", "lesson"),
    ("pattern", "pattern"),
    ("context", "context"),
)


def source_places(project: Project, warnings: list[str]) -> list[tuple[str, str, str]]:
    """Each folder or file to read: its path, its label, and the folder that no link in it may leave."""
    root = str(project.root)
    places = [(f"{root}/{label}", label, root) for label in (MEMORY, BMAD_MEMORY, *_sources(project, warnings))]
    return places + [(path, path.replace(os.sep, "/"), path) for path in _external_sources(project, warnings)]


def memory_files(project: Project, warnings: list[str]) -> list[SourceFile]:
    root = str(project.root)
    files: dict[str, SourceFile] = {}
    read: set[str] = set()
    for path, label, boundary in source_places(project, warnings):
        if label not in (MEMORY, BMAD_MEMORY) and not os.path.lexists(path):
            warnings.append(f"The source {label} is gone. Restore it, or run: mem source remove {label}")
        if boundary == root and not is_markdown(label) and os.path.isfile(path):  # A clone could name `.env`.
            warnings.append(f"{label} was skipped: It is neither Markdown nor a folder.")
            continue
        for file in find_files(path, label, boundary, read_markdown, warnings, skip=EVIDENCE):
            if file.path not in read:  # A link or a second source can lead to the same file.
                read.add(file.path)
                files.setdefault(file.label, file)
    journal = find_files(f"{root}/{JOURNAL}", JOURNAL, root, _read_journal, warnings)
    return [*_with_rooms(project, files.values(), warnings), *journal]


def read_markdown(label: str, text: str, warnings: list[str], shape: str | None = None) -> list[Entry]:
    folder, _, name = label.lower().rpartition("/")
    if own_type := type_of_own_file(label, text):
        return markdown_entries(label, text, own_type, h3_entries=True)
    if name == UPKEEP_FILE and "<!-- mem:id " in text:
        return markdown_entries(label, text, UPKEEP, h3_entries=True, warnings=warnings)
    tail = f"{folder.rpartition('/')[2]}/{name}"
    default_type = next((kind for sign, kind in _TYPE_BY_NAME if sign in tail), "note")
    return markdown_entries(
        label, text, default_type, h3_entries=name in FILE_BY_TYPE.values(), shape=shape, warnings=warnings
    )


def _with_rooms(project: Project, files: Iterable[SourceFile], warnings: list[str]) -> list[SourceFile]:
    """A room's log is read as one, and only while its memory is on, even if a source covers it."""
    try:
        rooms = Rooms(project)
    except MemError as error:
        warnings.append(f"Rooms were skipped: {error}")
        return [file for file in files if not file.label.endswith("/.memlog.md")]
    others = [f for f in files if not (f.label.endswith("/.memlog.md") and is_under(f.label, rooms.folder))]
    return others + [file for room in rooms.all.values() for file in room_files(project, room, warnings)]


def _read_journal(label: str, text: str, warnings: list[str]) -> list[Entry]:
    from recall.stores.bmad.journal import read_journal

    return read_journal(label, text, warnings)


def _sources(project: Project, warnings: list[str]) -> list[str]:
    try:
        listed = listed_sources(read_settings(project))
    except MemError as error:
        warnings.append(f"Registered sources were skipped: {error}")
        return []
    sources = []
    for source in listed:
        try:
            sources.append(clean_path(source, "source"))
        except MemError as error:
            warnings.append(f"{error.cause} It was skipped; take it out of {SETTINGS}.")
    return list(dict.fromkeys(sources))


def _external_sources(project: Project, warnings: list[str]) -> list[str]:
    try:
        return listed_sources(read_state(project.state_file))
    except MemError as error:
        warnings.append(f"External sources were skipped: {error}")
        return []
