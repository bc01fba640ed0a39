"""How an entry is laid out in tantivy. Only a process that writes the index needs this."""

import json
import marshal
from hashlib import blake2b
from pathlib import Path

from tantivy import Document, Index, Schema, SchemaBuilder

from indexer.corpus import Key, key_values
from indexer.entries import Entry
from indexer.lexical.snapshot import MAX_KEY_LENGTH
from indexer.passages import Analysed

KEYS: tuple[Key, ...] = ("id", "file", "title", "type", "body_hash", "supersedes", "mention")
_BLOCK_BYTES = 2048


def create_index(folder: str) -> Index:
    Index(_schema(), folder, reuse=False)
    # To give one entry, tantivy unpacks a whole block, by default of 16 KB. Its Python API has no such setting.
    path = Path(folder, "meta.json")
    meta = json.loads(path.read_bytes())
    meta["index_settings"]["docstore_blocksize"] = _BLOCK_BYTES
    path.write_text(json.dumps(meta), encoding="utf-8")
    return Index.open(folder)


def _schema() -> Schema:
    builder = SchemaBuilder()
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    for key in KEYS:
        builder.add_text_field(key, tokenizer_name="raw", index_option="basic")
    builder.add_integer_field("fingerprint", indexed=True, fast=True)
    builder.add_integer_field("line", fast=True)
    builder.add_integer_field("length", fast=True)
    builder.add_integer_field("time", fast=True)
    builder.add_boolean_field("fades", indexed=True)
    builder.add_bytes_field("stored", stored=True)
    return builder.build()


def fingerprint(entry: Entry) -> int:
    """Equal only for entries that are alike in every way, their place included."""
    data = marshal.dumps(tuple(entry), 2)  # Later versions of marshal depend on object identity.
    return int.from_bytes(blake2b(data, digest_size=8).digest(), "big", signed=True)


def to_document(item: Analysed, entry_fingerprint: int) -> Document:
    entry = item.entry
    document = Document()
    add_text = document.add_text
    add_text("terms", item.terms())
    # Spelled out, since a loop over `KEYS` takes twice as long.
    add_text("id", entry.id[:MAX_KEY_LENGTH])
    add_text("file", entry.file[:MAX_KEY_LENGTH])
    add_text("title", entry.title[:MAX_KEY_LENGTH])
    add_text("type", entry.type[:MAX_KEY_LENGTH])
    add_text("body_hash", entry.body_hash)
    for value in key_values(entry, "supersedes") if entry.supersedes else ():
        add_text("supersedes", value[:MAX_KEY_LENGTH])
    for value in key_values(entry, "mention"):
        add_text("mention", value[:MAX_KEY_LENGTH])
    document.add_integer("fingerprint", entry_fingerprint)
    document.add_integer("line", entry.line)
    document.add_integer("length", item.length)
    if entry.time:
        document.add_integer("time", int(entry.time))
        document.add_boolean("fades", True)
    document.add_bytes("stored", marshal.dumps((tuple(entry), item.title, item.passages, item.length)))
    return document
