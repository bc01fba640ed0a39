"""The lexical score. A corpus proposes candidates; this one formula scores them, indexed or not."""

import math
import time
from collections.abc import Collection, Sequence
from typing import NamedTuple

from indexer.analysis import analyse
from indexer.corpus import Corpus
from indexer.entries import Entry
from indexer.passages import Analysed

K1 = 1.2
B = 0.75
PASSAGE_WEIGHT = 0.5
TITLE_WEIGHT = 0.2
TYPICAL_PASSAGE_TERMS = 90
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
        self.terms = list(dict.fromkeys(analyse(text).split()))
        self.size = sum(corpus.size for corpus in corpora)
        self._average_length = max(sum(corpus.total_length for corpus in corpora), 1) / max(self.size, 1)
        counts = {term: sum(corpus.frequency(term) for corpus in corpora) for term in self.terms}
        rarest = sorted(filter(counts.__getitem__, counts), key=counts.__getitem__)[:MAX_QUERY_TERMS]
        self.weights = {term: inverse_frequency(counts[term], self.size) for term in rarest}

    def search(self, corpus: Corpus, pool: int, types: Collection[str] = ()) -> list[Scored]:
        if not self.weights:
            return []
        return sorted(map(self.score, corpus.candidates(list(self.weights), pool, types)), key=best_first)

    def score(self, item: Analysed) -> Scored:
        weights = self.weights
        passages = [passage.split() for passage in item.passages]
        matches = [[term for term in passage if term in weights] for passage in passages]
        in_title = [term for term in item.title.split() if term in weights]
        terms = self._bm25([term for found in matches for term in found], item.length / self._average_length)
        typical = min(self._average_length, TYPICAL_PASSAGE_TERMS)
        by_passage = [
            sum(self._bm25(found + in_title if at else found, len(passages[at]) / typical).values())
            for at, found in enumerate(matches)
        ]
        best = max(by_passage)
        parts = {
            "entry": sum(terms.values()),
            "passage": PASSAGE_WEIGHT * best,
            "title": TITLE_WEIGHT * sum(weights[term] for term in dict.fromkeys(in_title)),
        }
        faded = fade(item.entry)
        return Scored(item.entry, sum(parts.values()) * faded, by_passage.index(best), parts, terms, faded)

    def _bm25(self, found: list[str], relative_length: float) -> dict[str, float]:
        damping = K1 * (1 - B + B * relative_length)
        counts: dict[str, int] = {}
        for term in found:
            counts[term] = counts.get(term, 0) + 1
        return {term: self.weights[term] * n * (K1 + 1) / (n + damping) for term, n in counts.items()}
