"""Every file that a project's memory is read from."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.entries import Entry, markdown_entries
from indexer.selection import ASCIIDOC, RESTRUCTURED_TEXT, Selection, SourceSelection, is_document
from indexer.sources import SourceFile, find_files
from recall.entries.source_settings import Shape, excluder, options_of
from recall.entries.supersession import UPKEEP
from recall.project.root import BMAD_MEMORY, EVIDENCE, JOURNAL, MEMORY, Project, clean_path, is_under
from recall.project.settings import SETTINGS, listed_sources, read_settings
from recall.project.state import read_state

FILE_BY_TYPE = {"decision": "decisions.md", "lesson": "lessons.md", "pattern": "patterns.md"}
UPKEEP_FILE = "upkeep.md"
ROOM_FOLDERS = ("_bmad", "_bmad-output")  # The settings of rooms, and where their logs are without settings.
_TYPE_BY_NAME = (
    ("sessions/", "session"),
    ("decision", "decision"),
    ("adr/", "decision"),
    ("adrs/", "decision"),
    ("lesson", "lesson"),
    ("pattern", "pattern"),
    ("context", "context"),
)


class SourcePlace(NamedTuple):
    """A folder or file to read."""

    path: str
    label: str
    boundary: str  # The folder that no link in it may leave.
    exclude: tuple[str, ...] = ()
    shape: Shape = Shape.AUTO
    is_external: bool = False

    @property
    def is_registered(self) -> bool:
        return self.label not in (MEMORY, BMAD_MEMORY)


def source_places(project: Project, warnings: list[str]) -> list[SourcePlace]:
    root = str(project.root)
    own = [SourcePlace(f"{root}/{label}", label, root) for label in (MEMORY, BMAD_MEMORY)]
    return [*own, *_sources(project, warnings), *_external_sources(project, warnings)]


def selection_for(place: SourcePlace, places: list[SourcePlace]) -> Selection:
    return source_selection(place, places) if place.is_registered else Selection({EVIDENCE})


def source_selection(place: SourcePlace, places: list[SourcePlace]) -> SourceSelection:
    """A source inside another is read on its own, with its own options."""
    return SourceSelection({EVIDENCE, *(other.label for other in places)}, excluder(place.label, place.exclude))


def files_in(place: SourcePlace, selection: Selection, warnings: list[str]) -> list[SourceFile]:
    if place.shape is Shape.AUTO:
        return list(find_files(place.path, place.label, place.boundary, read_markdown, warnings, selection))
    shape = place.shape.value
    reader = partial(read_markdown, shape=shape)
    return list(find_files(place.path, place.label, place.boundary, reader, warnings, selection, shape))


def memory_files(project: Project, warnings: list[str]) -> list[SourceFile]:
    root = str(project.root)
    files: dict[str, SourceFile] = {}
    read: set[str] = set()
    places = source_places(project, warnings)
    for place in places:
        label = place.label
        if place.is_registered and not os.path.lexists(place.path):
            warnings.append(f"The source {label} is gone. Restore it, or run: mem source remove {label}")
        if not place.is_external and not is_document(label) and os.path.isfile(place.path):
            # A clone could name `.env`.
            warnings.append(f"{label} was skipped: It is neither Markdown nor a folder.")
            continue
        for file in files_in(place, selection_for(place, places), warnings):
            if file.path not in read:  # A link or a second source can lead to the same file.
                read.add(file.path)
                files.setdefault(file.label, file)
    journal = find_files(f"{root}/{JOURNAL}", JOURNAL, root, _read_journal, warnings)
    return [*_with_rooms(project, files.values(), warnings), *journal]


def read_markdown(label: str, text: str, warnings: list[str], shape: str | None = None) -> list[Entry]:
    from recall.entries.layout import type_of_own_file, with_own_heading

    folder, _, name = label.lower().rpartition("/")
    if own_type := type_of_own_file(label, text):
        return markdown_entries(label, with_own_heading(text), own_type, h3_entries=True)
    if name.endswith((*RESTRUCTURED_TEXT, *ASCIIDOC)):
        from indexer.markup import adoc_as_markdown, rst_as_markdown

        text = adoc_as_markdown(text) if name.endswith(ASCIIDOC) else rst_as_markdown(text)
        shape = shape or Shape.DOCUMENT.value
    if name == UPKEEP_FILE and "<!-- mem:id " in text:
        return markdown_entries(label, text, UPKEEP, h3_entries=True, warnings=warnings)
    tail = f"{folder.rpartition('/')[2]}/{name}"
    default_type = next((kind for sign, kind in _TYPE_BY_NAME if sign in tail), "note")
    return markdown_entries(
        label, text, default_type, h3_entries=name in FILE_BY_TYPE.values(), shape=shape, warnings=warnings
    )


def in_any_cut(label: str, text: str) -> Iterator[Entry]:
    """The entries of an old version of a file, in each way that it may have been cut: its shape then is not known."""
    for shape in Shape:
        yield from read_markdown(label, text, [], None if shape is Shape.AUTO else shape.value)
    yield from markdown_entries(label, text, "")
    yield from markdown_entries(label, text, "", h3_entries=True)


def _with_rooms(project: Project, files: Iterable[SourceFile], warnings: list[str]) -> list[SourceFile]:
    """A room's log is read as one, and only while its memory is on, even if a source covers it."""
    if not any(os.path.lexists(f"{project.root}/{folder}") for folder in ROOM_FOLDERS):
        return list(files)
    from recall.stores.rooms.config import Rooms
    from recall.stores.rooms.files import room_files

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


def _sources(project: Project, warnings: list[str]) -> list[SourcePlace]:
    try:
        settings = read_settings(project)
        listed = listed_sources(settings)
    except MemError as error:
        warnings.append(f"Registered sources were skipped: {error}")
        return []
    root = str(project.root)
    places: dict[str, SourcePlace] = {}
    for source in listed:
        try:
            label = clean_path(source, "source")
        except MemError as error:
            warnings.append(f"{error.cause} It was skipped; take it out of {SETTINGS}.")
        else:
            places.setdefault(label, SourcePlace(f"{root}/{label}", label, root, *_options(settings, source, warnings)))
    return list(places.values())


def _external_sources(project: Project, warnings: list[str]) -> list[SourcePlace]:
    try:
        state = read_state(project.state_file)
        listed = listed_sources(state)
    except MemError as error:
        warnings.append(f"External sources were skipped: {error}")
        return []
    return [
        SourcePlace(path, path.replace(os.sep, "/"), path, *_options(state, path, warnings), is_external=True)
        for path in listed
    ]


def _options(settings: Json, source: str, warnings: list[str]) -> tuple[tuple[str, ...], Shape]:
    try:
        return options_of(settings, source)
    except MemError as error:
        warnings.append(f"{error} The source was read without them.")
        return (), Shape.AUTO
