"""Our evidence on disk: one immutable JSON file a record, named by its hash."""

import json
import marshal
import os
import re
from functools import cached_property

from indexer.base.data import Json, json_text, parse_object, pretty_json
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
from indexer.base.text import well_formed
from indexer.entries import digest
from recall.evidence.kinds import Kind
from recall.evidence.shapes import check_shape
from recall.project.root import EVIDENCE, Project
from recall.project.shapes import check_version
from recall.project.times import timestamp

VERSION = 1
MAX_RECORD_BYTES = 16 * MIB
_CACHE_VERSION = 3

# These are plain tuples of plain strings, since marshal can store neither a named tuple nor an enum's member.
# What a receipt says: its entry's id, file, heading and body hash, then `supersedes`, `contradicts` and `scope`.
Facts = tuple[str, str, str, str, tuple[str, ...], tuple[str, ...], tuple[str, ...]]
# What the ledger needs of every record: its id, kind and subject, its facts, and the problem if it is damaged.
# The subject is the task of an attempt, the attempt of an acceptance or a receipt, and otherwise the receipt.
Heading = tuple[str, str, str, Facts | None, str]


class Records:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.path(EVIDENCE)

    def write(self, kind: Kind, fields: Json) -> Json:
        record = {"schemaVersion": VERSION, "kind": kind, "ts": timestamp(), **fields}
        record = {"id": _hash(record), **record}
        write_atomic(self.folder / f"{record['id']}.json", pretty_json(record).encode())
        vars(self).pop("headings", None)
        return record

    def read(self, record_id: str, kind: Kind | None = None) -> Json:
        name = f"{EVIDENCE}/{record_id}.json"
        record = parse_object(self._text(record_id), name)
        check_version(record.get("schemaVersion"), VERSION, name)
        if record.get("id") != record_id or _hash(record) != record_id:
            raise MemError(f"{name} no longer matches its hash.")
        if kind and record.get("kind") != kind:
            raise MemError(f"{name} is not a record of the kind {kind}.")
        check_shape(record, name)
        return record

    def about(self, kind: Kind, subject: str) -> list[Json]:
        """The sound records of one kind on one subject."""
        return [self.read(row[0]) for row in self.headings if row[2] == subject and row[1] == kind]

    @cached_property
    def headings(self) -> list[Heading]:
        """One for each file. They are cached, so a record is read, and its hash checked, only when it matters."""
        try:
            signatures = signatures_in(self.folder, ".json")
        except (FileNotFoundError, NotADirectoryError):
            return []
        cache = self.project.cache / "evidence"
        cached: tuple[bytes, list[Heading]] = load_cached(cache, _CACHE_VERSION) or (_packed({}), [])
        packed, headings = cached
        if packed == _packed(signatures):  # Packing takes a fraction of the time of unpacking.
            return headings
        unchanged = {name for name, signed in marshal.loads(packed).items() if signatures.get(name) == signed}
        settled = {name: signed if is_settled(signed) else None for name, signed in signatures.items()}
        known = {name: row for row in headings if (name := f"{row[0]}.json") in unchanged}
        headings = [known.get(name) or self._heading(name.removesuffix(".json")) for name in sorted(signatures)]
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
            return json_text(read_bytes(path, MAX_RECORD_BYTES))
        except (OSError, MemError) as error:
            raise MemError(f"{name} cannot be read: {describe(error)}") from error

    def _heading(self, record_id: str) -> Heading:
        try:
            record = self.read(record_id)
        except MemError as error:
            return record_id, Kind.DAMAGED.value, *self._salvage(record_id), error.cause
        kind = record["kind"]
        if kind == Kind.ATTEMPT:
            return record_id, kind, f"{record['runId']}/{record['taskId']}", None, ""
        subject = record["attemptId" if kind in (Kind.ACCEPTANCE, Kind.RECEIPT) else "receiptId"]
        return record_id, kind, subject, _receipt_facts(record) if kind in (Kind.RECEIPT, Kind.RENEWAL) else None, ""

    def _salvage(self, record_id: str) -> tuple[str, Facts | None]:
        """Its task, the receipt that it refuted, or its facts as a receipt: damage must set no entry free."""
        try:
            text = self._text(record_id)
        except MemError:
            return "", None
        if f'"{Kind.ATTEMPT}"' in text and (
            task := re.search(r'"runId":\s*"([^"\n]*+)",\s*"taskId":\s*"([^"\n]*+)"', text)
        ):
            return f"{task[1]}/{task[2]}", None
        if about := re.search(r'"receiptId":\s*"([0-9a-f]{64})"', text):
            return about[1] if f'"{Kind.REFUTATION}"' in text else "", None
        entry = re.search(r'"entryId":\s*"([0-9a-f]{12})"', text)
        links = salvage_ids(text, "supersedes"), salvage_ids(text, "contradicts")
        return "", (entry[1], "", "", "", *links, ()) if entry else None


def salvage_ids(text: str, key: str) -> tuple[str, ...]:
    """The receipt ids listed under `key` in JSON that may not parse."""
    listed = re.search(rf'"{key}":\s*\[([^\]]*)', text)
    return tuple(re.findall(r"[0-9a-f]{64}", listed[1])) if listed else ()


def _packed(signatures: Json) -> bytes:
    return marshal.dumps(signatures, 2)  # Later versions of marshal depend on object identity.


def _receipt_facts(record: Json) -> Facts:
    # The index takes no lone surrogate.
    entry_id, file, heading, body = (
        well_formed(record["memory"][key]) for key in ("entryId", "file", "heading", "bodySha256")
    )
    if record["kind"] == Kind.RENEWAL:
        return entry_id, file, heading, body, (), (), ()
    supersedes, contradicts, scope = (tuple(record[key]) for key in ("supersedes", "contradicts", "scope"))
    return entry_id, file, heading, body, supersedes, contradicts, scope


def _hash(record: Json) -> str:
    """Of the content, not the bytes, so that a checkout's line ends and a formatter change nothing."""
    content = {key: value for key, value in record.items() if key != "id"}
    return digest(json.dumps(content, sort_keys=True, separators=(",", ":")))
