"""Taking an entry's lines out of its file, and leaving every other byte as it is."""

import codecs
import re
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError, describe
from indexer.base.storage import read_bytes, remove_drafts, remove_file, write_atomic
from indexer.base.text import decode
from indexer.entries import Entry
from indexer.sources import SourceFile
from recall.entries.catalog import FILE_BY_TYPE, UPKEEP_FILE, read_markdown

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_LOGS = (*FILE_BY_TYPE.values(), UPKEEP_FILE, "context.md")  # They stay, even when empty.


class Excision(NamedTuple):
    file: SourceFile
    ids: Collection[str]
    rest: bytes | None  # None if the whole file goes.
    neighbours: list[Entry]  # The file's other entries, as they are read now.
    neighbours_after: list[Entry]

    def carry_out(self) -> None:
        path = Path(self.file.path)
        remove_drafts(path.parent)  # A killed writer's draft holds the text too.
        if self.rest is None:
            delete(path)
        else:
            write_atomic(path, self.rest)


def plan_excision(file: SourceFile, ids: Collection[str]) -> Excision:
    try:
        data = read_bytes(file.path)
    except OSError as error:
        raise MemError(f"Cannot read {file.label}: {describe(error)}") from error
    before = entries = _entries(file, data)
    neighbours = [entry for entry in before if entry.id not in ids]
    if len(before) == 1 and not neighbours and _is_whole_file(file, data, before[0]):
        return Excision(file, ids, None, [], [])
    going = [entry for entry in before if entry.id in ids]
    while going:
        data = without_lines(data, _lines_of(going[0], entries, decode(data).text.split("\n")))
        entries, text = _entries(file, data), decode(data).text
        # A merge can leave copies with one marker. A neighbour that merely inherits the id is no copy.
        going = [entry for entry in entries if entry.id in ids and f"<!-- mem:id {entry.id}" in text]
    is_spent = not decode(data).text.strip() and Path(file.path).name not in _LOGS
    return Excision(file, ids, None if is_spent else data, neighbours, entries)


def without_lines(data: bytes, numbers: Collection[int]) -> bytes:
    """Lines are counted from 1. A byte order mark stays."""
    encoding = decode(data).encoding
    if encoding.startswith(("utf-16", "utf-32")):
        mark = "\ufeff".encode(encoding)
    else:  # Latin-1 gives back any bytes, also those that are wrong in the file's own encoding.
        encoding, mark = "latin-1", codecs.BOM_UTF8
    lines = _LINE.findall(data.removeprefix(mark).decode(encoding))
    kept = "".join(line for number, line in enumerate(lines, 1) if number not in numbers)
    return (mark if data.startswith(mark) else b"") + kept.encode(encoding)


def delete(path: Path) -> None:
    try:
        remove_file(path)
    except OSError as error:
        raise MemError(
            f"Cannot delete {path}: {describe(error)}", "Check the permissions, and run it again."
        ) from error


def _entries(file: SourceFile, data: bytes) -> list[Entry]:
    return file.reader(file.label, decode(data).text, [])


def _is_whole_file(file: SourceFile, data: bytes, entry: Entry) -> bool:
    """Then its frontmatter is part of it too."""
    text = decode(data).text
    if Path(file.path).name in _LOGS or "<!-- mem:id " in text:
        return False
    return [other.text_hash for other in read_markdown(file.label, text, [], "document")] == [entry.text_hash]


def _lines_of(entry: Entry, entries: list[Entry], lines: list[str]) -> set[int]:
    numbers = set(range(entry.line, entry.end_line + 1))
    for inner in entries:  # An entry that was appended to a document lies within that document's lines.
        if entry.line < inner.line <= entry.end_line:
            numbers -= set(range(inner.line, inner.end_line + 1))
    around = [*lines[max(entry.line - 2, 0) : entry.line - 1], *lines[entry.end_line : entry.end_line + 1]]
    if entry.line > 1 and lines[entry.end_line - 1].startswith("<!-- mem:id ") and not any(around):
        numbers.add(entry.line - 1)  # The blank line that was written with it.
    return numbers
