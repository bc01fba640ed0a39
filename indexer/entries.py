"""The entry: one thing remembered, whatever file it came from."""

import re
from enum import StrEnum
from hashlib import sha256
from typing import NamedTuple

from indexer.base.text import clip

ID_LENGTH = 12
_ID = re.compile(r"[0-9a-f]{12}")
_SUPERSEDES_FIELD = r"(?im)^[^\w\n]*+supersedes\W++([0-9a-f]{12})\b"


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
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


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
    from indexer.copies import difference, is_copy
    from indexer.markdown import cut, frontmatter_globs, split_frontmatter
    from indexer.markdown.conflicts import without_conflicts
    from indexer.markdown.status import own_status

    warnings = [] if warnings is None else warnings
    text, conflicts = without_conflicts(text) if "<<<<<<<" in text or ">>>>>>>" in text else (text, [])
    warnings += [
        f"{file}:{lines.start} holds an unresolved merge conflict. Keep what is right, and delete git's markers."
        for lines in conflicts
    ]
    if "<!-- mem:of " in text:
        text = re.sub(r"(?m) <!-- mem:of [0-9a-f]{6} -->[ \t]*$", "", text)
    from indexer.secrets import find_secret, mask

    has_secret = find_secret(text) is not None
    applies_to = mask(frontmatter_globs(text)) if has_secret else frontmatter_globs(text)
    entries: dict[str, Entry] = {}
    title_counts: dict[str, int] = {}
    pieces = cut(text, name=file.rpartition("/")[2], h3_entries=h3_entries, shape=shape)
    # The frontmatter of a log says nothing of any one entry in it.
    front = split_frontmatter(text)[0] if len(pieces) == 1 else {}
    for piece in pieces:
        line, end_line, title, whole, body, context, date, status, kind, marker, keywords = piece
        entry_id, supersedes, retires = _marked(marker) if marker else ("", _declared_predecessors(body), False)
        original = entries.get(entry_id)
        if original or not marker or not _ID.fullmatch(entry_id):
            count = title_counts[title] = title_counts.get(title, 0) + 1
            entry_id = short_id(file, title, str(count))
        # We wrote the marked entries of a memory file, so a title such as `(async) ...` is no type.
        kind = default_type if marker and h3_entries else kind or default_type
        status, ending = own_status(title, body, status or "", front)
        text_hash, body_hash = content_hash(whole), content_hash(body)[:16] if body else ""
        if has_secret:
            title = _masked_title(title, whole)
            whole, kind, context, status, keywords = map(mask, (whole, kind, context, status, keywords))
        entry = Entry(
            entry_id,
            file,
            line,
            end_line,
            title,
            whole,
            kind.lower(),
            text_hash,
            body_hash,
            context,
            date or "",
            status,
            supersedes,
            0.0,
            "",
            applies_to,
            retires,
            ending.value if ending else "",
            _touching(conflicts, line, end_line) if conflicts else 0,
            keywords,
        )
        if original and (warning := difference(original, entry)):
            warnings.append(warning)
        if original and is_copy(original, entry):
            links = list(dict.fromkeys(original.supersedes + entry.supersedes))
            entries[original.id] = original._replace(supersedes=tuple(links))
        else:
            entries[entry.id] = entry
    return list(entries.values())


def _marked(marker: str) -> tuple[str, tuple[str, ...], bool]:
    """The id in a marker, the entries that it ends, and whether it retires them."""
    entry_id, *links = marker.split()
    if not links:
        return entry_id, (), False
    ended = tuple(link.partition(":")[2] for link in links if link.startswith(("supersedes:", "retires:")))
    return entry_id, ended, any(link.startswith("retires:") for link in links)


def _declared_predecessors(body: str) -> tuple[str, ...]:
    return tuple(re.findall(_SUPERSEDES_FIELD, body)) if "upersedes" in body else ()


def _touching(conflicts: list[range], line: int, end_line: int) -> int:
    return next((lines.start for lines in conflicts if line < lines.stop and lines.start <= end_line + 2), 0)


def _masked_title(title: str, text: str) -> str:
    """A shortened title may end inside a credential, where no rule would know it."""
    from indexer.secrets import mask

    if title.endswith("…") and (masked := mask(text)) != text and title[:-1] not in masked:
        return clip(masked.partition("\n")[0], len(title))
    return mask(title)
