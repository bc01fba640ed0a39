"""Our evidence on disk: one immutable JSON file a record, named by its hash."""

import json
import marshal
import os
import re
from functools import cached_property
from typing import Any, NamedTuple

from indexer.base.data import Json, parse_object, pretty_json
from indexer.base.errors import MemError, describe
from indexer.base.storage import (
    MIB,
    is_settled,
    load_cached,
    read_bytes,
    save_cached,
    signatures_in,
    write_atomic,
)
from indexer.base.text import decode, well_formed
from indexer.entries import digest
from recall.evidence.shapes import check_shape
from recall.project.root import EVIDENCE, Project
from recall.project.shapes import check_version
from recall.project.times import timestamp

VERSION = 1
MAX_RECORD_BYTES = 16 * MIB
_CACHE_VERSION = 3
DAMAGED = "damaged"


class Heading(NamedTuple):
    """What the ledger needs of every record. The rest is read, and its hash checked, when it matters."""

    id: str
    kind: str
    subject: str  # The task of an attempt, the attempt of an acceptance or receipt, else the receipt.
    facts: Any  # For a receipt, or what can be made out of a damaged one: see `_receipt_facts`.
    problem: str


class Records:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.path(EVIDENCE)

    def write(self, kind: str, fields: Json) -> Json:
        record = {"schemaVersion": VERSION, "kind": kind, "ts": timestamp(), **fields}
        record = {"id": _hash(record), **record}
        write_atomic(self.folder / f"{record['id']}.json", pretty_json(record).encode())
        vars(self).pop("headings", None)
        return record

    def read(self, record_id: str, kind: str = "") -> Json:
        name = f"{EVIDENCE}/{record_id}.json"
        record = parse_object(self._text(record_id), name)
        check_version(record.get("schemaVersion"), VERSION, name)
        if record.get("id") != record_id or _hash(record) != record_id:
            raise MemError(f"{name} no longer matches its hash.")
        if kind and record.get("kind") != kind:
            raise MemError(f"{name} is not a record of the kind {kind}.")
        check_shape(record, name)
        return record

    def about(self, kind: str, subject: str) -> list[Json]:
        """The sound records of one kind on one subject."""
        return [self.read(row[0]) for row in self.headings if row[2] == subject and row[1] == kind]

    @cached_property
    def headings(self) -> list[tuple[str, str, str, Any, str]]:
        """A `Heading` for each file, as a plain tuple. They are cached, so a query opens few records."""
        try:
            signatures = signatures_in(self.folder, ".json")
        except (FileNotFoundError, NotADirectoryError):
            return []
        cache = self.project.cache / "evidence"
        cached: tuple[bytes, list[Any]] = load_cached(cache, _CACHE_VERSION) or (_packed({}), [])
        packed, headings = cached
        if packed == _packed(signatures):  # Packing takes a fraction of the time of unpacking.
            return headings
        unchanged = {name for name, signed in marshal.loads(packed).items() if signatures.get(name) == signed}
        settled = {name: signed if is_settled(signed) else None for name, signed in signatures.items()}
        known = {name: row for row in headings if (name := f"{row[0]}.json") in unchanged}
        headings = [known.get(name) or tuple(self._heading(name.removesuffix(".json"))) for name in sorted(signatures)]
        save_cached(cache, _CACHE_VERSION, (_packed(settled), headings))
        return headings

    def _text(self, record_id: str) -> str:
        name = f"{EVIDENCE}/{record_id}.json"
        try:
            if not re.fullmatch(r"[0-9a-f]{64}", record_id):
                raise MemError("Its name is not a hash.")
            path = f"{self.folder}/{record_id}.json"
            if os.path.islink(path):
                raise MemError("It is a link.")
            return decode(read_bytes(path, MAX_RECORD_BYTES)).text
        except (OSError, MemError) as error:
            raise MemError(f"{name} cannot be read: {describe(error)}") from error

    def _heading(self, record_id: str) -> Heading:
        try:
            record = self.read(record_id)
        except MemError as error:
            return Heading(record_id, DAMAGED, *self._salvage(record_id), error.cause)
        kind = record["kind"]
        if kind == "attempt":
            return Heading(record_id, kind, f"{record['runId']}/{record['taskId']}", None, "")
        subject = record["attemptId" if kind in ("acceptance", "receipt") else "receiptId"]
        return Heading(record_id, kind, subject, _receipt_facts(record) if kind in ("receipt", "renewal") else None, "")

    def _salvage(self, record_id: str) -> tuple[str, Any]:
        """Its task, the receipt that it refuted, or its facts as a receipt: damage must set no entry free."""
        try:
            text = self._text(record_id)
        except MemError:
            return "", None
        if '"attempt"' in text and (task := re.search(r'"runId":\s*"([^"\n]*+)",\s*"taskId":\s*"([^"\n]*+)"', text)):
            return f"{task[1]}/{task[2]}", None
        if about := re.search(r'"receiptId":\s*"([0-9a-f]{64})"', text):
            return about[1] if '"refutation"' in text else "", None
        entry = re.search(r'"entryId":\s*"([0-9a-f]{12})"', text)
        links = salvage_ids(text, "supersedes"), salvage_ids(text, "contradicts")
        return "", (entry[1], "", "", "", *links, ()) if entry else None


def salvage_ids(text: str, key: str) -> tuple[str, ...]:
    """The receipt ids listed under `key` in JSON that may not parse."""
    listed = re.search(rf'"{key}":\s*\[([^\]]*)', text)
    return tuple(re.findall(r"[0-9a-f]{64}", listed[1])) if listed else ()


def _packed(signatures: dict[str, Any]) -> bytes:
    return marshal.dumps(signatures, 2)  # Later versions of marshal depend on object identity.


def _receipt_facts(record: Json) -> tuple[Any, ...]:
    memory = record["memory"]
    # The index takes no lone surrogate.
    where = (well_formed(memory[key]) for key in ("entryId", "file", "heading", "bodySha256"))
    lists = ("supersedes", "contradicts", "scope")
    return *where, *(tuple(record[key]) if record["kind"] == "receipt" else () for key in lists)


def _hash(record: Json) -> str:
    """Of the content, not the bytes, so that a checkout's line ends and a formatter change nothing."""
    content = {key: value for key, value in record.items() if key != "id"}
    return digest(json.dumps(content, sort_keys=True, separators=(",", ":")))
