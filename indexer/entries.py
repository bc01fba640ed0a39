"""The entry: one thing remembered, whatever file it came from."""

import re
from enum import StrEnum
from typing import NamedTuple

from indexer.base.digests import sha256_of

ID_LENGTH = 12


class Ending(StrEnum):
    """What an entry's own status can say of it, the stronger first."""

    SUPERSEDED = "superseded"
    RETIRED = "retired"


class Entry(NamedTuple):
    id: str
    file: str
    line: int
    end_line: int
    title: str
    text: str  # Credentials are masked; the hashes are of the text as written.
    type: str
    text_hash: str
    body_hash: str = ""  # Without the title, so it outlives a renamed heading.
    context: str = ""
    date: str = ""
    status: str = ""
    supersedes: tuple[str, ...] = ()  # Each is `ID`, or `ID:BODY_HASH`.
    time: float = 0.0  # Seconds since 1970, for entries whose score fades with age.
    details: str = ""  # JSON that a reader wants back with the hit.
    applies_to: str = ""  # The globs in its file's frontmatter, separated by commas.
    retires: bool = False  # It is a note that retires what `supersedes` names, and no advice of its own.
    ending: str = ""  # The value of an `Ending`, if its status is one.
    conflict: int = 0  # The line at which a merge conflict starts that touches it.
    keywords: str = ""  # A document's name and frontmatter: searched, but neither shown nor hashed.

    @property
    def is_event(self) -> bool:
        return self.type == "event" and self.file.endswith(".ndjson")


def digest(text: str) -> str:
    return sha256_of(text.encode(errors="surrogatepass"))


def short_id(*parts: str) -> str:
    return digest("\0".join(parts))[:ID_LENGTH]


def former_ids(entry: Entry) -> list[str]:
    """Those that an entry without a marker had, if a formatter has since changed the marks in its title."""
    if not any(mark in entry.title for mark in "\\_*") or entry.id != short_id(entry.file, entry.title, "1"):
        return []
    titles = {entry.title, re.sub(r"\\([^\w\s]|_)", r"\1", entry.title)}
    titles |= {re.sub(r"\b_([^_]+)_\b", r"*\1*", title) for title in titles}
    titles |= {re.sub(r"\*\*([^*]+)\*\*", r"__\1__", title) for title in titles}
    return [short_id(entry.file, title, "1") for title in sorted(titles - {entry.title})]


def content_hash(text: str) -> str:
    """A hash that an editor's trimming of line ends does not change."""
    if " \n" in text or "\t\n" in text:
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    return digest(text.strip())


def markdown_entries(
    file: str,
    text: str,
    default_type: str,
    *,
    h3_entries: bool = False,
    shape: str | None = None,
    warnings: list[str] | None = None,
) -> list[Entry]:
    """The entries of a Markdown file. The cutter is imported only now, since most runs cut nothing."""
    from indexer.reading import read

    return read(file, text, default_type, h3_entries, shape, [] if warnings is None else warnings)
