"""A cache file of rows by key, of which a question reads only the part that holds its key."""

import marshal
import mmap
import struct
import sys
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from zlib import crc32

from indexer.base.errors import MemError
from indexer.base.storage import write_atomic

_PARTS_A_SECTION = 2048

Row = tuple[str, Any]  # The id of the record that it comes from, and a value that marshal can store.
PartName = tuple[str, int]  # Its section, and its number there.
_Part = dict[str, list[Row]]
_PLACE = struct.Struct("4I")  # A part's number, start, end and checksum.


class DamagedTableError(Exception):
    """The table has to be built again."""


class Table:
    """The file is the head's size and checksum, the head, and then the parts. The head has each part's checksum."""

    def __init__(self) -> None:
        self.notes: dict[str, Any] = {}  # Kept in the head, so they cost no further read.
        self._stored = memoryview(b"")
        self._places: dict[str, bytes] = {}  # By section, in order. They stay packed, since a question needs few.
        self._loaded: dict[PartName, _Part] = {}
        self._changed: set[PartName] = set()

    @classmethod
    def open(cls, path: Path, version: int) -> "Table":
        """It is empty if the file is missing, damaged or of another version."""
        table = cls()
        with suppress(OSError, ValueError), open(path, "rb") as file:
            can_map = sys.platform != "win32"  # Windows cannot replace a file that is mapped.
            data = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) if can_map else file.read())
            end = 8 + int.from_bytes(data[:4])
            if crc32(data[8:end], version) == int.from_bytes(data[4:8]):
                table.notes, table._places = marshal.loads(data[8:end])
                table._stored = data[end:]
        return table

    def save(self, path: Path, version: int) -> None:
        """A cache that cannot be written only costs time, so that is no error."""
        stored = {(section, place[0]): place for section in self._places for place in self._places_in(section)}
        packed: dict[str, list[bytes]] = {}
        parts, size = [], 0
        for name in sorted(stored.keys() | self._changed):
            if name in self._changed:
                data = memoryview(marshal.dumps(self._loaded[name]))
                checksum = crc32(data)
            else:
                _, start, end, checksum = stored[name]
                data = self._stored[start:end]
            packed.setdefault(name[0], []).append(_PLACE.pack(name[1], size, size + len(data), checksum))
            parts.append(data)
            size += len(data)
        places = {section: b"".join(rows) for section, rows in packed.items()}
        head = marshal.dumps((self.notes, places))
        whole = b"".join([len(head).to_bytes(4), crc32(head, version).to_bytes(4), head, *parts])
        self._stored, self._places, self._changed = memoryview(whole)[8 + len(head) :], places, set()
        with suppress(MemError):
            write_atomic(path, whole, durable=False, private=True)

    def rows(self, section: str, key: str) -> list[Row]:
        return self._part(part_of(section, key)).get(key, [])

    def section(self, section: str) -> Iterator[tuple[str, list[Row]]]:
        section = str(section)
        for number, start, end, checksum in self._places_in(section):
            if (section, number) not in self._loaded:
                self._loaded[section, number] = self._read(start, end, checksum)
        for name in sorted(name for name in self._loaded if name[0] == section):
            yield from self._loaded[name].items()

    def add(self, section: str, key: str, row: Row) -> PartName:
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

    def remove(self, record_ids: set[str], parts: Iterable[PartName]) -> set[tuple[str, str]]:
        """Returns the sections and keys that lost a row."""
        affected = set()
        for name in parts:
            section = name[0]
            for key, rows in list(self._part(name).items()):
                if len(kept := [row for row in rows if row[0] not in record_ids]) < len(rows):
                    self.put(section, key, kept)
                    affected.add((section, key))
        return affected

    def _part(self, name: PartName) -> _Part:
        if name not in self._loaded:
            place = self._place_of(*name)
            self._loaded[name] = self._read(*place) if place else {}
        return self._loaded[name]

    def _places_in(self, section: str) -> Iterator[tuple[int, ...]]:
        return _PLACE.iter_unpack(self._places.get(section, b""))

    def _place_of(self, section: str, number: int) -> tuple[int, ...] | None:
        packed = self._places.get(section, b"")
        numbers = memoryview(packed).cast("I")[::4]
        at = bisect_left(numbers, number)
        is_stored = at < len(numbers) and numbers[at] == number
        return _PLACE.unpack_from(packed, at * _PLACE.size)[1:] if is_stored else None

    def _read(self, start: int, end: int, checksum: int) -> _Part:
        if crc32(self._stored[start:end]) != checksum:
            raise DamagedTableError
        part: _Part = marshal.loads(self._stored[start:end])
        return part


def part_of(section: str, key: str) -> PartName:
    return sys.intern(str(section)), crc32(key.encode(errors="replace")) % _PARTS_A_SECTION
