"""A record on disk: one immutable JSON file, named by its hash."""

import json
import os
import re
from pathlib import Path

from indexer.base.data import Json, json_text, parse_object
from indexer.base.errors import MemError, describe
from indexer.base.storage import MAX_FILE_BYTES, read_bytes
from indexer.entries import digest
from recall.evidence.shapes import VERSION, check_shape
from recall.project.root import EVIDENCE
from recall.project.shapes import check_version

MAX_RECORD_BYTES = MAX_FILE_BYTES


def read_record(folder: Path, record_id: str) -> Json:
    name = record_name(record_id)
    record = parse_object(record_text(folder, record_id), name)
    check_version(record.get("schemaVersion"), VERSION, name)
    if record.get("id") != record_id or record_hash(record) != record_id:
        raise MemError(f"{name} no longer matches its hash.")
    check_shape(record, name)
    return record


def record_text(folder: Path, record_id: str) -> str:
    try:
        if not re.fullmatch(r"[0-9a-f]{64}", record_id):
            raise MemError("Its name is not a hash.")
        path = f"{folder}/{record_id}.json"
        if os.path.islink(path):
            raise MemError("It is a link.")
        return json_text(read_bytes(path, MAX_RECORD_BYTES))
    except (OSError, MemError) as error:
        raise MemError(f"{record_name(record_id)} cannot be read: {describe(error)}") from error


def record_name(record_id: str) -> str:
    return f"{EVIDENCE}/{record_id}.json"


def record_hash(record: Json) -> str:
    """Of the content, not the bytes, so that a checkout's line ends and a formatter change nothing."""
    content = {key: value for key, value in record.items() if key != "id"}
    return digest(json.dumps(content, sort_keys=True, separators=(",", ":")))


def with_id(fields: Json) -> Json:
    return {"id": record_hash(fields), **fields}
