"""The lexical score. A corpus proposes candidates; this one formula scores them, indexed or not."""

import math
import time
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

from indexer.analysis import analyse
from indexer.corpus import Corpus
from indexer.entries import Entry
from indexer.passages import Analysed

# Repeats keep counting for longer than in stock BM25, since the other parts count each term only once.
K1 = 8.0
B = 0.9
LENGTH_PADDING = 200  # Added to every length: among short entries, a longer one is no less to the point.
TITLE_REPEATS = 2
ENTRY_WEIGHT = 0.5
PASSAGE_WEIGHT = 0.5
OPENING_WEIGHT = 0.25
TITLE_WEIGHT = 1.75
TITLE_HALVING = 6  # A title of so many terms gets half of that weight: each word says more of a short one.
PAIR_WEIGHT = 0.75
RARITY_POWER = 0.75  # Under 1, so that one rare word, which may be there by chance, does not outweigh the rest.
MAX_QUERY_REPEATS = 2  # So that a pasted log does not drown the question.
HALF_LIFE_DAYS = 30
MAX_QUERY_TERMS = 64


class Scored(NamedTuple):
    entry: Entry
    score: float
    passage: int
    parts: dict[str, float]  # They add up to the score before fading.
    terms: dict[str, float]  # What each matched term gave to the whole entry's part.
    fade: float = 1.0


def inverse_frequency(count: int, size: int) -> float:
    return math.log(1 + (size - count + 0.5) / (count + 0.5))


def fade(entry: Entry) -> float:
    if not entry.time:
        return 1.0
    return math.pow(0.5, max(time.time() - entry.time, 0) / 86400 / HALF_LIFE_DAYS)


def best_first(scored: Scored) -> tuple[float, str, int]:
    return -scored.score, scored.entry.file, scored.entry.line


class Query:
    """A query's terms, weighed against everything that will be searched, so that scores compare."""

    def __init__(self, text: str, corpora: Sequence[Corpus]) -> None:
        in_order = analyse(text).split()
        repeats = Counter(in_order)
        self.terms = list(repeats)
        self.size = sum(corpus.size for corpus in corpora)
        self.average_length = sum(corpus.total_length for corpus in corpora) / max(self.size, 1)
        self._damping_per_term = K1 * B / (self.average_length + LENGTH_PADDING)
        counts = {term: sum(corpus.frequency(term) for corpus in corpora) for term in self.terms}
        rarest = sorted(filter(counts.__getitem__, counts), key=counts.__getitem__)[:MAX_QUERY_TERMS]
        self.weights = weights = {
            term: inverse_frequency(counts[term], self.size) ** RARITY_POWER * min(repeats[term], MAX_QUERY_REPEATS)
            for term in rarest
        }
        # For each term, those that directly follow it in the query, and what each such pair weighs.
        self._followers: dict[str, dict[str, float]] = {term: {} for term in weights}
        for first, second in pairwise(in_order):
            if first != second and first in weights and second in weights:
                self._followers[first][second] = (weights[first] + weights[second]) / 2

    def search(self, corpus: Corpus, pool: int, types: Collection[str] = ()) -> list[Scored]:
        if not self.weights:
            return []
        return sorted(map(self.score, corpus.candidates(list(self.weights), pool, types)), key=best_first)

    def score(self, item: Analysed) -> Scored:
        weights = self.weights
        entry, passages = item.entry, item.passages
        title = item.title.split()
        in_title = weights.keys() & title
        counts = dict.fromkeys(in_title, TITLE_REPEATS)
        for term in filter(weights.__contains__, passages[0].split()):
            counts[term] = counts.get(term, 0) + 1
        opening = covered = self._weight_of(counts)
        best = 0
        if len(passages) > 1:
            found = [list(filter(weights.__contains__, passage.split())) for passage in passages]
            merits = [(self._weight_of(in_title.union(matches)), len(matches)) for matches in found]
            best = merits.index(max(merits))
            covered = merits[best][0]
            counts = Counter(chain(*found, *[in_title] * TITLE_REPEATS))

        text = f" {item.terms()} "
        damping = K1 * (1 - B) + self._damping_per_term * (item.length + LENGTH_PADDING)
        terms = {}
        pairs = 0.0
        for term, weight in weights.items():
            if count := counts.get(term):
                terms[term] = ENTRY_WEIGHT * (K1 + 1) * weight * count / (count + damping)
                for second, pair_weight in self._followers[term].items():
                    if second in counts and f" {term} {second} " in text:
                        pairs += pair_weight
        parts = {
            "entry": sum(terms.values()),
            "passage": PASSAGE_WEIGHT * covered,
            "opening": OPENING_WEIGHT * opening,
            "title": TITLE_WEIGHT * TITLE_HALVING / (TITLE_HALVING + len(title)) * self._weight_of(in_title),
            "pairs": PAIR_WEIGHT * pairs,
        }
        faded = fade(entry)
        return Scored(entry, sum(parts.values()) * faded, best, parts, terms, faded)

    def _weight_of(self, terms: Iterable[str]) -> float:
        """An exact sum, so that entries tie whatever the order of their words."""
        return math.fsum(map(self.weights.__getitem__, terms))
