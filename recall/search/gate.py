"""The relevance gate: is a hit worth putting before an agent that did not ask for it?

A score only orders one query's hits. The gate needs a measure that means the same in every memory,
so it asks how much of the prompt one passage covers. The weights come from a logistic fit on the
retrieval sets, rounded; `benchmarks/gate.py` measures them.
"""

import math
from collections.abc import Iterable
from itertools import pairwise

from indexer.analysis import analyse
from indexer.corpus import Corpus
from indexer.passages import split_passages
from indexer.scoring import Query, Scored, inverse_frequency

THRESHOLD = 3.25
_SHARE_COVERED = 7.0
_SHARE_IN_PAIRS = 2.5
_SHARE_UNKNOWN = -7.5
_AMOUNT_COVERED = 0.9
_AMOUNT_IN_TITLE = 2.5
_LOG_LENGTH = -0.6
_IMAGINED_ENTRIES = 100  # Two entries say little of how rare a word is, so each word starts out as rare.
_HALF_GROWN = 10  # A word that a memory of a few entries lacks is no sign of another subject.
_MAX_PROMPT = 4000
_POOL = 20
# How people ask for anything at all.
_COURTESIES = frozenset(
    analyse("please thanks thank hi hello ok okay yes let let's want need help use continue").split()
)


class Gate:
    def __init__(self, corpus: Corpus, prompt: str) -> None:
        if len(prompt) > _MAX_PROMPT:  # What is pasted usually stands in the middle.
            prompt = f"{prompt[: _MAX_PROMPT // 2]} {prompt[-_MAX_PROMPT // 2 :]}"
        self._corpus = corpus
        self._query = Query(prompt, [corpus])
        terms = [term for term in analyse(prompt).split() if term not in _COURTESIES]
        counts = {term: corpus.frequency(term) for term in set(terms)}
        size = corpus.size + _IMAGINED_ENTRIES
        self._rarity = {term: inverse_frequency(n, size) / inverse_frequency(0, size) for term, n in counts.items()}
        self._pairs = set(pairwise(terms))
        unknown = sum(not count for count in counts.values()) / max(len(counts), 1)
        grown = corpus.size / (corpus.size + _HALF_GROWN)
        self._start = _SHARE_UNKNOWN * unknown * grown + _LOG_LENGTH * math.log(max(len(counts), 1))

    def hits(self) -> list[Scored]:
        """The prompt's matches, best first, whether they pass or not."""
        return self._query.search(self._corpus, _POOL) if self._rarity else []

    def passes(self, scored: Scored) -> bool:
        entry = scored.entry
        title = analyse(entry.title).split()
        passage = analyse(f"{entry.context} {split_passages(entry.text)[scored.passage]}").split()
        covered = self._amount({*title, *passage})
        in_pairs = sum(map(self._amount, self._pairs.intersection(pairwise(passage))))
        shares = (_SHARE_COVERED * covered + _SHARE_IN_PAIRS * in_pairs) / self._amount(self._rarity)
        amounts = _AMOUNT_COVERED * covered + _AMOUNT_IN_TITLE * self._amount(set(title))
        return self._start + shares + amounts >= THRESHOLD

    def _amount(self, terms: Iterable[str]) -> float:
        return sum(self._rarity.get(term, 0) for term in terms)
