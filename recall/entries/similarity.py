"""How alike two entries are in their words. It cannot tell agreement from contradiction."""

import re

from indexer.analysis import analyse
from indexer.base.text import one_line
from indexer.corpus import Corpus
from indexer.entries import Entry
from indexer.scoring import Query
from recall.entries.view import undated

SIMILAR = 0.5


def wording(entry: Entry) -> str:
    """Equal for exact duplicates, whatever their dates and layout."""
    return one_line(_own_text(entry))


def term_set(entry: Entry) -> frozenset[str]:
    return frozenset(analyse(_own_text(entry)).split())


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def similar_entries(corpus: Corpus, entry: Entry, types: tuple[str, ...] = (), limit: int = 3) -> list[Entry]:
    terms = term_set(entry)
    title = frozenset(analyse(undated(entry.title)).split())

    def closeness(other: Entry) -> float:
        # Titles are short, so it takes more for two of them to count as alike.
        of_titles = likeness(title, frozenset(analyse(undated(other.title)).split())) - 0.15
        return max(likeness(terms, term_set(other)), of_titles)

    nearby = [found.entry for found in Query(undated(entry.text), [corpus]).search(corpus, 20, types)]
    alike = [other for other in nearby if other.id != entry.id and not other.is_event and closeness(other) >= SIMILAR]
    return sorted(alike, key=closeness, reverse=True)[:limit]


def _own_text(entry: Entry) -> str:
    """Without the date, and without the origin that `promote` adds."""
    return re.sub(r"\n- \*\*Origin\*\*: .*, entry \w+$", "", undated(entry.text))
