"""A cache file of rows by key, of which a question reads only the part that holds its key."""

import marshal
import mmap
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from indexer.base.errors import MemError
from indexer.base.storage import write_atomic

_PARTS_A_SECTION = 128

Row = tuple[str, Any]  # The id of the record that it comes from, and a value that marshal can store.
_Part = dict[str, list[Row]]


class DamagedTableError(Exception):
    """The table has to be built again."""


class Table:
    """The file is the head's size and checksum, the head, and then the parts. The head has each part's checksum."""

    def __init__(self) -> None:
        self.notes: dict[str, Any] = {}  # Kept in the head, so they cost no further read.
        self._stored = memoryview(b"")
        self._places: dict[str, tuple[int, int, int]] = {}
        self._loaded: dict[str, _Part] = {}
        self._changed: set[str] = set()

    @classmethod
    def open(cls, path: Path, version: int) -> "Table":
        """It is empty if the file is missing, damaged or of another version."""
        table = cls()
        with suppress(OSError, ValueError), open(path, "rb") as file:
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
            end = 8 + int.from_bytes(data[:4])
            if crc32(data[8:end], version) == int.from_bytes(data[4:8]):
                table.notes, table._places = marshal.loads(data[8:end])
                table._stored = data[end:]
        return table

    def save(self, path: Path, version: int) -> None:
        """A cache that cannot be written only costs time, so that is no error."""
        places, parts, size = {}, [], 0
        for name in sorted(self._places.keys() | self._changed):
            if name in self._changed:
                data = memoryview(marshal.dumps(self._loaded[name]))
                checksum = crc32(data)
            else:
                start, end, checksum = self._places[name]
                data = self._stored[start:end]
            places[name] = size, size + len(data), checksum
            parts.append(data)
            size += len(data)
        head = marshal.dumps((self.notes, places))
        whole = b"".join([len(head).to_bytes(4), crc32(head, version).to_bytes(4), head, *parts])
        self._stored, self._places, self._changed = memoryview(whole)[8 + len(head) :], places, set()
        with suppress(MemError):
            write_atomic(path, whole, durable=False, private=True)

    def rows(self, section: str, key: str) -> list[Row]:
        return self._part(part_of(section, key)).get(key, [])

    def section(self, section: str) -> Iterator[tuple[str, list[Row]]]:
        for number in range(_PARTS_A_SECTION):
            yield from self._part(f"{section} {number}").items()

    def add(self, section: str, key: str, row: Row) -> str:
        """Returns the part that took the row."""
        name = part_of(section, key)
        self._part(name).setdefault(key, []).append(row)
        self._changed.add(name)
        return name

    def put(self, section: str, key: str, rows: list[Row]) -> None:
        name = part_of(section, key)
        self._part(name)[key] = rows
        if not rows:
            del self._part(name)[key]
        self._changed.add(name)

    def remove(self, record_ids: set[str], parts: Iterable[str]) -> set[tuple[str, str]]:
        """Returns the sections and keys that lost a row."""
        affected = set()
        for name in parts:
            section = name.partition(" ")[0]
            for key, rows in list(self._part(name).items()):
                if len(kept := [row for row in rows if row[0] not in record_ids]) < len(rows):
                    self.put(section, key, kept)
                    affected.add((section, key))
        return affected

    def _part(self, name: str) -> _Part:
        if name not in self._loaded:
            self._loaded[name] = self._read(name) if name in self._places else {}
        return self._loaded[name]

    def _read(self, name: str) -> _Part:
        start, end, checksum = self._places[name]
        if crc32(self._stored[start:end]) != checksum:
            raise DamagedTableError
        part: _Part = marshal.loads(self._stored[start:end])
        return part


def part_of(section: str, key: str) -> str:
    return f"{section} {crc32(key.encode(errors='replace')) % _PARTS_A_SECTION}"
