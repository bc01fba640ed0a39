"""How alike two entries are in their words. It cannot tell agreement from contradiction."""

import math
import re
from collections.abc import Collection
from functools import cache

from indexer.analysis import analyse
from indexer.base.text import one_line
from indexer.corpus import Corpus
from indexer.entries import Entry
from indexer.scoring import Query
from recall.entries.supersession import UPKEEP, successors
from recall.entries.view import undated

SIMILAR = 0.5
_WORTH_A_LOOK = 0.3  # Lower, since a rewording or a contradiction keeps little more than its subject.
_MOST_SHOWN = 3
_NO_ADVICE = (UPKEEP, "session")


def wording(entry: Entry) -> str:
    """Equal for exact duplicates, whatever their dates and layout."""
    return one_line(_own_text(entry))


def term_set(entry: Entry) -> frozenset[str]:
    return frozenset(analyse(_own_text(entry)).split())


def likeness(first: frozenset[str], second: frozenset[str]) -> float:
    return 2 * len(first & second) / max(len(first) + len(second), 1)


def similar_entries(corpus: Corpus, entry: Entry) -> list[Entry]:
    terms = term_set(entry)
    title = _title_terms(entry)

    def closeness(other: Entry) -> float:
        # Titles are short, so it takes more for two of them to count as alike.
        of_titles = likeness(title, _title_terms(other)) - 0.15
        return max(likeness(terms, term_set(other)), of_titles)

    nearby = nearby_entries(corpus, entry)
    alike = [other for other in nearby if other.id != entry.id and not other.is_event and closeness(other) >= SIMILAR]
    return sorted(alike, key=closeness, reverse=True)[:_MOST_SHOWN]


def nearby_entries(corpus: Corpus, entry: Entry) -> list[Entry]:
    return [found.entry for found in Query(undated(entry.text), [corpus]).search(corpus, 20)]


def most_alike(corpus: Corpus, entry: Entry, *, leaving_out: Collection[Entry] = ()) -> list[Entry]:
    """The live entries that whoever writes this one should see. Rare words count for more than common ones."""

    @cache
    def weight(term: str) -> float:
        return math.log(2 + corpus.size / max(corpus.frequency(term), 1))

    def cosine(first: frozenset[str], second: frozenset[str]) -> float:
        shared = first & second
        if not shared or (len(shared) == 1 and len(first | second) > 3):  # One word in common is chance.
            return 0
        return sum(map(weight, shared)) / math.sqrt(sum(map(weight, first)) * sum(map(weight, second)))

    own = term_set(entry), _title_terms(entry)
    left_out = {entry.id, *(other.id for other in leaving_out)}
    nearby = [e for e in nearby_entries(corpus, entry) if not (e.id in left_out or e.is_event or e.type in _NO_ADVICE)]
    replaced = successors(corpus, nearby)
    closeness = {
        other: max(cosine(ours, theirs) for theirs in (term_set(other), _title_terms(other)) for ours in own)
        for other in nearby
        if other.id not in replaced
    }
    alike = [other for other in closeness if closeness[other] >= _WORTH_A_LOOK]
    return sorted(alike, key=closeness.__getitem__, reverse=True)[:_MOST_SHOWN]


def _title_terms(entry: Entry) -> frozenset[str]:
    return frozenset(analyse(undated(entry.title)).split())


def _own_text(entry: Entry) -> str:
    """Without the date, and without the origin that `promote` adds."""
    return re.sub(r"\n- \*\*Origin\*\*: .*, entry \w+$", "", undated(entry.text))
