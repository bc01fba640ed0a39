"""From a Markdown file's text to its entries: their ids, hashes and status, with credentials masked."""

import re
from collections.abc import Iterable

from indexer.base.text import clip
from indexer.entries import Entry, content_hash, short_id
from indexer.markdown import cut, frontmatter_globs, split_frontmatter
from indexer.markdown.status import own_status
from indexer.secrets import find_secret, mask

_ID = re.compile(r"[0-9a-f]{12}")
_SUPERSEDES_FIELD = r"(?im)^[^\w\n]*+supersedes\W++([0-9a-f]{12})\b"


class RegularEntries(list[Entry]):
    """All the entries of a file that was cut by its own signs, and that has no merge conflict and no id twice."""

    def __init__(self, entries: Iterable[Entry], *, h3_entries: bool, has_secret: bool) -> None:
        super().__init__(entries)
        self.h3_entries, self.has_secret = h3_entries, has_secret


def read(
    file: str, text: str, default_type: str, h3_entries: bool, shape: str | None, warnings: list[str]
) -> list[Entry]:
    may_conflict = "<<<<<<<" in text or ">>>>>>>" in text
    text, conflicts = _without_conflicts(file, text, warnings) if may_conflict else (text, [])
    text = without_tags(text)
    is_regular = not (may_conflict or shape)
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
        if original or entry_id in entries:
            is_regular = False
        if original:
            entry = _beside(original, entry, warnings)
        entries[entry.id] = entry
    if is_regular:
        return RegularEntries(entries.values(), h3_entries=h3_entries, has_secret=has_secret)
    return list(entries.values())


def without_tags(text: str) -> str:
    return re.sub(r"(?m) <!-- mem:of [0-9a-f]{6} -->[ \t]*$", "", text) if "<!-- mem:of " in text else text


def _without_conflicts(file: str, text: str, warnings: list[str]) -> tuple[str, list[range]]:
    from indexer.markdown.conflicts import without_conflicts

    text, conflicts = without_conflicts(text)
    warnings += [
        f"{file}:{lines.start} holds an unresolved merge conflict. Keep what is right, and delete git's markers."
        for lines in conflicts
    ]
    return text, conflicts


def _beside(original: Entry, other: Entry, warnings: list[str]) -> Entry:
    """What to keep of an entry that has an earlier one's marker. A mere copy only adds its links to the original."""
    from indexer.copies import difference, is_copy

    if warning := difference(original, other):
        warnings.append(warning)
    if is_copy(original, other):
        return original._replace(supersedes=tuple(dict.fromkeys(original.supersedes + other.supersedes)))
    return other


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
    if title.endswith("…") and (masked := mask(text)) != text and title[:-1] not in masked:
        return clip(masked.partition("\n")[0], len(title))
    return mask(title)
