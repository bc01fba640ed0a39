"""Find an entry that its file's cut does not give, and cut the file around it."""

from collections import defaultdict
from collections.abc import Collection

from indexer.entries import Entry, short_id
from indexer.markdown import GRAINS
from indexer.sources import Reader
from recall.entries.catalog import read_markdown

Name = tuple[str, str]  # An entry's id, and the hash of its body if that is known.


def names_in(label: str, text: str, names: Collection[Name]) -> list[Name]:
    """Those that some cut of this file would give."""
    return sorted(_find(label, _cuts(label, text), names))


def read_around(reader: Reader, names: Collection[Name], label: str, text: str, warnings: list[str]) -> list[Entry]:
    """The named entries, and the coarsest pieces that cover the rest of what `reader` gives."""
    own, cuts = reader(label, text, warnings), _cuts(label, text)
    marked = {entry.id for entry in cuts[0]} & {entry.id for entry in cuts[-1]}  # No cut changes these.
    kept = {entry.id: entry for entry in (*_find(label, cuts, names).values(), *(e for e in own if e.id in marked))}
    free = {line for entry in own for line in _lines(entry)} - {line for e in kept.values() for line in _lines(e)}
    for entry in (entry for entries in (own, *cuts) for entry in entries):
        if free.issuperset(_lines(entry)):
            free.difference_update(_lines(entry))
            entry_id = short_id(entry.id, str(entry.line)) if entry.id in kept else entry.id
            kept[entry_id] = entry._replace(id=entry_id)
    return sorted(kept.values(), key=lambda entry: entry.line)


def _cuts(label: str, text: str) -> list[list[Entry]]:
    return [read_markdown(label, text, [], shape=grain) for grain in GRAINS]


def _find(label: str, cuts: list[list[Entry]], names: Collection[Name]) -> dict[Name, Entry]:
    """What each name means: by its id and body, else by its id, else by its body under a new heading."""
    by_id: dict[str, list[Entry]] = defaultdict(list)
    by_title: dict[str, list[Entry]] = defaultdict(list)
    by_body: dict[str, Entry] = {}
    for entry in (entry for entries in cuts for entry in entries):
        by_id[entry.id].append(entry)
        by_title[entry.title].append(entry)
        by_body.setdefault(entry.body_hash, entry)
    found = {}
    for entry_id, body_hash in names:
        if likely := by_id.get(entry_id):
            # An id counts the entries above that have the same title, and another cut may count otherwise.
            namesakes = (*likely, *by_title[likely[0].title])
            same = next((entry for entry in namesakes if entry.body_hash == body_hash), likely[0])
            found[entry_id, body_hash] = same._replace(id=entry_id)
        elif body_hash and body_hash in by_body:
            found[entry_id, body_hash] = by_body[body_hash]
    return found


def _lines(entry: Entry) -> range:
    return range(entry.line, entry.end_line + 1)
