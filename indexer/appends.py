"""Finding the entries that an append adds to a large file, without cutting all of it again.

A full cut notes the file's gaps: runs of sections that have no bearing on any other. The text without them is its
sketch. If the sketch has the same entries with the addition as without, and then some more, so has the file.
In every other case the answer is None, and the file is cut whole.
"""

import re
from collections.abc import Callable, Iterator
from itertools import count, pairwise, takewhile

from indexer.entries import Entry, short_id
from indexer.markdown.independent import independent_kind, is_flat_log
from indexer.reading import RegularEntries, without_tags
from indexer.secrets import find_secret

Gaps = tuple[tuple[int, int], ...]  # Where each starts and stops, in characters.

_LONGEST_TAIL = 64_000  # Additions pile up in the sketch until a full cut finds new gaps.


def find_gaps(text: str, entries: list[Entry]) -> Gaps:
    """Of each run of independent sections of one kind, all but the last, which stays to stand for the run."""
    if not isinstance(entries, RegularEntries):
        return ()
    gaps: list[tuple[int, int]] = []
    for (start, kind), (stop, next_kind) in pairwise(_sections(text, entries)):
        if kind and kind == next_kind:
            gaps.append((gaps.pop()[0] if gaps and gaps[-1][1] == start else start, stop))
    saves_time = 2 * sum(stop - start for start, stop in gaps) > len(text)  # The sketch is cut twice.
    return tuple(gaps) if saves_time else ()


def _sections(text: str, entries: RegularEntries) -> Iterator[tuple[int, str]]:
    """Where each starts, and its kind if it is one whole entry and independent."""
    end_lines = {entry.line: entry.end_line for entry in entries}
    found, rest = [], []
    start, line = 0, 1
    for section in re.split(r"(?m)^(?=### )", text):
        is_entry = end_lines.get(line) == line + section.rstrip().count("\n")
        untagged = without_tags(section)
        kind = independent_kind(untagged) if is_entry and not (entries.has_secret and find_secret(untagged)) else ""
        found.append((start, kind))
        if kind != "marked":  # The rest is cut as if those were absent, so they need no second reading.
            rest.append(untagged)
        start, line = start + len(section), line + section.count("\n")
    is_flat = is_flat_log("".join(rest), h3_entries=entries.h3_entries)
    return ((start, kind if is_flat or kind == "marked" else "") for start, kind in found)


def appended_entries(
    read: Callable[[str], list[Entry]], text: str, length: int, gaps: Gaps, is_known: Callable[[str], bool]
) -> list[Entry] | None:
    """The entries of `text` beyond those of its first `length` characters, in which `gaps` were found.

    `is_known` says whether one of those earlier entries has an id.
    """
    if len(text) - gaps[-1][1] > _LONGEST_TAIL:
        return None
    old = "".join(text[start:stop] for (_, start), (stop, _) in pairwise([(0, 0), *gaps, (length, length)]))
    new = old + text[length:]
    before, after = read(old), read(new)
    if not isinstance(before, RegularEntries) or not isinstance(after, RegularEntries):
        return None
    if after[: len(before)] != before or (before.h3_entries, before.has_secret) != (after.h3_entries, after.has_secret):
        return None
    was_flat, is_flat = (is_flat_log(without_tags(sketch), h3_entries=after.h3_entries) for sketch in (old, new))
    if was_flat and not is_flat:
        return None
    shift = sum(text.count("\n", start, stop) for start, stop in gaps)
    added: dict[str, Entry] = {}
    for entry in after[len(before) :]:
        entry_id = _id_in_file(entry, text, lambda other: other in added or is_known(other))
        if entry_id is None:
            return None
        added[entry_id] = entry._replace(id=entry_id, line=entry.line + shift, end_line=entry.end_line + shift)
    return list(added.values())


def _id_in_file(entry: Entry, text: str, is_taken: Callable[[str], bool]) -> str | None:
    """An id without a marker counts the earlier entries of the same title, and the sketch lacks those in its gaps."""
    if not is_taken(entry.id):
        return entry.id
    namesakes = list(takewhile(is_taken, (short_id(entry.file, entry.title, str(number)) for number in count(1))))
    if entry.id not in namesakes or entry.id in text or namesakes[-1] in text:  # A marker may hold one of these.
        return None
    return short_id(entry.file, entry.title, str(len(namesakes) + 1))
