"""The rooms' files, as sources for search."""

from collections.abc import Iterator

from indexer.entries import Entry
from indexer.sources import SourceFile, find_files
from recall.project.root import Project
from recall.stores.rooms.config import Room


def room_files(project: Project, room: Room, warnings: list[str]) -> Iterator[SourceFile]:
    root = str(project.root)
    for label, reader in ((room.log, _read_log), (room.facts, _read_facts)) if room.memory else ():
        yield from find_files(f"{root}/{label}", label, root, reader, warnings)


def _read_log(label: str, text: str, warnings: list[str]) -> list[Entry]:
    from recall.stores.rooms.memlog import log_entries

    return log_entries(label, text)


def _read_facts(label: str, text: str, warnings: list[str]) -> list[Entry]:
    from recall.stores.rooms.facts import fact_entries

    return fact_entries(label, text, warnings)
