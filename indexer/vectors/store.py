"""The sqlite-vec database of one model's vectors."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import apsw
import numpy
import sqlite_vec

from indexer.entries import Entry
from indexer.vectors.texts import passage_texts, text_key

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors

VERSION = 1  # Part of the file's name. Raise it when the schema, the texts or the decoys change.
MAX_NEAREST = 4096  # sqlite-vec's limit on `k`.
_MAX_RETIRED = 20_000
_LENGTH_ERROR = 0.01  # A model in half precision is no more exact.

_SCHEMA = """
create table files (label text primary key, stamp text not null) without rowid;
create table places (file text, entry text, type text, key integer, primary key (file, entry, type, key)) without rowid;
create index places_by_key on places (key);
create table waiting (arrival integer primary key, key integer unique not null, text text not null);
create table retired (departure integer primary key, key integer unique not null, vector blob not null);
create table decoys (vector blob not null);
"""
_VECTORS = "create virtual table vectors using vec0(vector float[{dimension}], chunk_size=64)"


class Store:
    """One connection. Each key in `places` is in `vectors` or in `waiting`, and every change is a transaction."""

    def __init__(self, path: Path, patience: float, after_commit: Callable[[], None] = lambda: None) -> None:
        self._after_commit = after_commit
        self._connection = apsw.Connection(str(path))
        self._connection.set_busy_timeout(int(patience * 1000))
        self._connection.enable_load_extension(True)
        self._connection.load_extension(sqlite_vec.loadable_path())

    def close(self) -> None:
        self._connection.close(True)

    @contextmanager
    def writing(self) -> Iterator[None]:
        self._rows("pragma synchronous = normal; begin immediate")
        try:
            yield
            self._rows("commit")
            self._after_commit()
        finally:
            if self._connection.in_transaction:
                self._rows("rollback")

    def is_new(self) -> bool:
        return not self._rows("select 1 from sqlite_master limit 1")

    def create(self, decoys: "Vectors") -> None:
        self._rows("pragma page_size = 16384")
        with self.writing():
            if self.is_new():
                self._rows(_SCHEMA + _VECTORS.format(dimension=decoys.shape[1]))
                self._connection.executemany("insert into decoys values (?)", [(row.tobytes(),) for row in decoys])

    def clear(self) -> None:
        """In place: a file that is swapped under another connection would share its journal with the new one."""
        dimension = self.decoys().shape[1]
        with self.writing():
            self._rows("".join(f"delete from {table};" for table in ("files", "places", "waiting", "retired")))
            self._rows("drop table vectors")
            self._rows(_VECTORS.format(dimension=dimension))

    def check(self) -> None:
        """SQLite checks its own structure, but not the values in it. Ours vouch for themselves."""
        self._rows("begin")
        try:
            if self._rows("pragma integrity_check(1)") != [("ok",)] or not self._has_sound_values():
                raise apsw.CorruptError("The database is damaged")
        finally:
            if self._connection.in_transaction:
                self._rows("rollback")

    def _has_sound_values(self) -> bool:
        """A vector has length 1, a text has its key as its hash, and each placed key has one of the two."""
        for table in ("decoys", "retired", "vectors"):
            rows = self._connection.execute(f"select vector from {table}")
            while blobs := [blob for (blob,) in islice(rows, 1024)]:
                if not _have_length_one(blobs):
                    return False
        waiting = dict(self._rows("select key, text from waiting"))
        if not all(isinstance(text, str) and text_key(text) == key for key, text in waiting.items()):
            return False
        held = waiting.keys() | {key for (key,) in self._rows("select rowid from vectors")}
        return held == {key for (key,) in self._rows("select key from places")}

    def decoys(self) -> "Vectors":
        return numpy.array([_vector(blob) for (blob,) in self._rows("select vector from decoys order by rowid")])

    def stamps(self) -> dict[str, str]:
        """Which version of each file `places` describes."""
        return dict(self._rows("select label, stamp from files"))

    def replace_files(self, files: Iterable[tuple[str, str | None, Sequence[Entry]]]) -> None:
        """Take each file's label, stamp and entries. One that is gone has no stamp."""
        with self.writing():
            dropped: set[int] = set()
            for label, stamp, entries in files:
                dropped |= self._replace_places(label, entries)
                self._rows("delete from files where label = ?", label)
                if stamp is not None:
                    self._rows("insert into files values (?, ?)", label, stamp)
            for key in dropped:
                if not self._is_placed(key):
                    self._retire(key)
            self._rows("delete from retired where departure <= (select max(departure) from retired) - ?", _MAX_RETIRED)

    def count_waiting(self) -> int:
        return int(self._rows("select count(*) from waiting")[0][0])

    def has_vectors(self) -> bool:
        return bool(self._rows("select 1 from vectors limit 1"))

    def next_waiting(self, limit: int) -> dict[int, str]:
        """Texts by key, the newest first."""
        return dict(self._rows("select key, text from waiting order by arrival desc limit ?", limit))

    def add(self, keys: Iterable[int], vectors: "Vectors") -> None:
        with self.writing():
            for key, vector in zip(keys, vectors, strict=True):
                # Another process may have embedded or dropped it meanwhile.
                if self._rows("delete from waiting where key = ? returning 1", key):
                    self._rows("insert into vectors (rowid, vector) values (?, ?)", key, vector.tobytes())

    def vector(self, key: int) -> "Vectors | None":
        rows = self._rows("select vector from vectors where rowid = ?", key)
        return _vector(rows[0][0]) if rows else None

    def nearest(self, vector: "Vectors", count: int, types: Collection[str]) -> list[tuple[int, float]]:
        """Keys and their cosines, the nearest first."""
        query = "select rowid, distance from vectors where vector match ? and k = ?"
        values = [vector.tobytes(), min(count, MAX_NEAREST)]
        if types:
            query += " and rowid in (select key from places where type in (select value from json_each(?)))"
            values.append(json.dumps(list(types)))
        # Between vectors of length 1, the plain distance gives the cosine, and is quicker.
        return [(key, 1 - distance**2 / 2) for key, distance in self._rows(query, *values) if distance is not None]

    def places(self, key: int) -> list[tuple[str, str, str]]:
        """The file, id and type of each entry that holds this passage."""
        return self._rows("select file, entry, type from places where key = ?", key)

    def _replace_places(self, label: str, entries: Sequence[Entry]) -> set[int]:
        """Write only the difference. Returns the keys that lost a place."""
        before = set(self._rows("select file, entry, type, key from places where file = ?", label))
        now = {(label, e.id, e.type, text_key(text)): text for e in entries for text in passage_texts(e)}
        for place, text in now.items():
            if place not in before:
                if not self._is_placed(place[3]):
                    self._admit(place[3], text)
                self._rows("insert into places values (?, ?, ?, ?)", *place)
        gone = before - now.keys()
        self._connection.executemany("delete from places where (file, entry, type, key) = (?, ?, ?, ?)", gone)
        return {place[3] for place in gone}

    def _is_placed(self, key: int) -> bool:
        return bool(self._rows("select 1 from places where key = ? limit 1", key))

    def _admit(self, key: int, text: str) -> None:
        if kept := self._rows("delete from retired where key = ? returning vector", key):
            self._rows("insert into vectors (rowid, vector) values (?, ?)", key, kept[0][0])
        elif self.vector(key) is None:  # It has one if it left another file in this very transaction.
            self._rows("insert or ignore into waiting (key, text) values (?, ?)", key, text)

    def _retire(self, key: int) -> None:
        """Set a vector aside, since going back to another branch would want it again."""
        self._rows("delete from waiting where key = ?", key)
        if (vector := self.vector(key)) is not None:
            self._rows("insert or replace into retired (key, vector) values (?, ?)", key, vector.tobytes())
            self._rows("delete from vectors where rowid = ?", key)

    def _rows(self, statement: str, *values: Any) -> list[Any]:
        return self._connection.execute(statement, values).fetchall()


def _have_length_one(blobs: list[Any]) -> bool:
    if not all(isinstance(blob, bytes) and len(blob) == len(blobs[0]) and len(blob) % 4 == 0 for blob in blobs):
        return False
    with numpy.errstate(all="ignore"):
        lengths = numpy.linalg.norm(_vector(b"".join(blobs)).reshape(len(blobs), -1), axis=1)
        return bool((abs(lengths - 1) < _LENGTH_ERROR).all())


def _vector(blob: bytes) -> "Vectors":
    return numpy.frombuffer(blob, dtype=numpy.float32)
