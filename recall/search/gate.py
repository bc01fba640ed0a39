"""The relevance gate: is a hit worth putting before an agent that did not ask for it?

A score only orders one query's hits. The gate needs a measure that means the same in every memory, so it asks how much
that is specific the prompt shares with one passage. docs/gate.md has the method, and `benchmarks/gate.py` measures it.
"""

import math
from collections.abc import Iterable

from indexer.analysis import analyse
from indexer.corpus import Corpus
from indexer.passages import split_passages
from indexer.scoring import MAX_QUERY_TERMS, Query, Scored, inverse_frequency
from recall.search.vocabulary import specificity

_LEAST_SHARED = 0.85  # One specific word, or a widespread and a common one, or three common ones.
# From a logistic fit, rounded.
_THRESHOLD = 0.6
_SHARED = 3.7
_SHARE_OF_TITLE = 14.0
_MOST_SPECIFIC = 1.4
_LOG_PROMPT = -4.6  # A longer prompt shares more by chance.
_SHARE_UNKNOWN = -3.8
_IMAGINED_ENTRIES = 100  # Two entries say little of how rare a word is, so each word starts out as rare.
_HALF_GROWN = 10  # A word that a memory of a few entries lacks is no sign of another subject.
_MAX_PROMPT = 4000
_POOL = 20


class Gate:
    def __init__(self, corpus: Corpus, prompt: str) -> None:
        if len(prompt) > _MAX_PROMPT:  # What is pasted usually stands in the middle.
            prompt = f"{prompt[: _MAX_PROMPT // 2]} {prompt[-_MAX_PROMPT // 2 :]}"
        self._corpus = corpus
        self._prompt = prompt
        self._searched_whole = len(set(analyse(prompt).split())) <= MAX_QUERY_TERMS
        # Taken whole, "double-check" would be a word that no list holds.
        terms = set(analyse(prompt.replace("-", " ")).split())
        counts = {term: corpus.frequency(term) for term in terms if specificity(term)}
        size = corpus.size + _IMAGINED_ENTRIES
        self._weights = {
            term: specificity(term) * inverse_frequency(count, size) / inverse_frequency(0, size)
            for term, count in counts.items()
        }
        self._known = {term for term, count in counts.items() if count}

    def hits(self) -> list[Scored]:
        """The prompt's matches, best first, whether they pass or not. Where none could pass, there is no search."""
        if _specificity_of(self._known) < _LEAST_SHARED:
            return []
        return Query(self._prompt, [self._corpus]).search(self._corpus, _POOL)

    def passes(self, scored: Scored) -> bool:
        entry = scored.entry
        title = set(analyse(entry.title).split())
        # Analysing a passage is slow, and none can pass where the whole entry would not.
        if self._searched_whole and not self._is_enough(self._known.intersection(scored.terms), title):
            return False
        passage = analyse(f"{entry.context} {entry.keywords} {split_passages(entry.text)[scored.passage]}").split()
        return self._is_enough(self._known & title.union(passage), title)

    def _is_enough(self, shared: set[str], title: set[str]) -> bool:
        if _specificity_of(shared) < _LEAST_SHARED:
            return False
        whole_prompt = self._weight_of(self._weights)
        unknown = 1 - self._weight_of(self._known) / whole_prompt
        grown = self._corpus.size / (self._corpus.size + _HALF_GROWN)
        merit = (
            _SHARED * self._weight_of(shared)
            + _SHARE_OF_TITLE * _specificity_of(title & shared) / (1 + _specificity_of(title))
            + _MOST_SPECIFIC * max(map(specificity, shared))
            + _LOG_PROMPT * math.log1p(whole_prompt)
            + _SHARE_UNKNOWN * unknown * grown
        )
        return merit >= _THRESHOLD

    def _weight_of(self, terms: Iterable[str]) -> float:
        return math.fsum(map(self._weights.__getitem__, terms))


def _specificity_of(terms: Iterable[str]) -> float:
    return math.fsum(map(specificity, terms))
