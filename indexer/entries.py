"""The entry: one thing remembered, whatever file it came from."""

import re
from collections import Counter
from hashlib import sha256
from typing import NamedTuple

from indexer.base.text import clip
from indexer.secrets import find_secret, mask

ID_LENGTH = 12
_ID = re.compile(r"[0-9a-f]{12}")
_SUPERSEDES_FIELD = re.compile(r"(?im)^[^\w\n]*+supersedes\W++([0-9a-f]{12})\b")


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

    @property
    def is_event(self) -> bool:
        return self.type == "event" and self.file.endswith(".ndjson")


def digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def short_id(*parts: str) -> str:
    return digest("\0".join(parts))[:ID_LENGTH]


def content_hash(text: str) -> str:
    """A hash that an editor's trimming of line ends does not change."""
    if " \n" in text or "\t\n" in text:
        text = "\n".join(line.rstrip() for line in text.split("\n"))
    return digest(text.strip())


def markdown_entries(
    file: str, text: str, default_type: str, *, h3_entries: bool = False, shape: str | None = None
) -> list[Entry]:
    from indexer.markdown import cut, frontmatter_globs

    if "<!-- mem:of " in text:
        text = re.sub(r"(?m) <!-- mem:of [0-9a-f]{6} -->[ \t]*$", "", text)
    shown = mask if find_secret(text) else str
    applies_to = shown(frontmatter_globs(text))
    entries = []
    taken: set[str] = set()
    title_counts: Counter[str] = Counter()
    for piece in cut(text, name=file.rpartition("/")[2], h3_entries=h3_entries, shape=shape):
        entry_id, *links = piece.marker.split() if piece.marker else [""]
        if entry_id in taken or not _ID.fullmatch(entry_id):
            title_counts[piece.title] += 1
            entry_id = short_id(file, piece.title, str(title_counts[piece.title]))
        taken.add(entry_id)
        supersedes = [link.partition(":")[2] for link in links if link.startswith(("supersedes:", "retires:"))]
        if not piece.marker and "upersedes" in piece.body:
            supersedes = _SUPERSEDES_FIELD.findall(piece.body)
        # We wrote the marked entries of a memory file, so a title such as `(async) ...` is no type.
        entry_type = default_type if piece.marker and h3_entries else piece.type or default_type
        entries.append(
            Entry(
                entry_id,
                file,
                piece.line,
                piece.end_line,
                _masked_title(piece.title, piece.text) if shown is mask else piece.title,
                shown(piece.text),
                shown(entry_type).lower(),
                content_hash(piece.text),
                content_hash(piece.body)[:16] if piece.body else "",
                shown(piece.context),
                piece.date or "",
                shown(piece.status or ""),
                tuple(supersedes),
                applies_to=applies_to,
                retires=any(link.startswith("retires:") for link in links),
            )
        )
    return entries


def _masked_title(title: str, text: str) -> str:
    """A shortened title may end inside a credential, where no rule would know it."""
    if title.endswith("…") and (masked := mask(text)) != text and title[:-1] not in masked:
        return clip(masked.partition("\n")[0], len(title))
    return mask(title)
