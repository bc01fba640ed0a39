"""A corpus read straight from the files, for when no index is wanted or none can be kept."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any

from indexer.corpus import Key, key_values
from indexer.entries import Entry
from indexer.passages import Analysed, analyse_entry
from indexer.scoring import inverse_frequency
from indexer.sources import SourceFile, read_entries


class UnindexedCorpus:
    def __init__(self, entries: Iterable[Entry], warnings: Sequence[str] = ()) -> None:
        self.analysed = [analyse_entry(entry) for entry in entries]
        self._lookups: dict[Key, dict[str, list[int]]] = {}
        self.size = len(self.analysed)
        self.total_length = sum(item.length for item in self.analysed)
        self.warnings = list(warnings)

    @classmethod
    def read(cls, files: Iterable[SourceFile]) -> "UnindexedCorpus":
        warnings: list[str] = []
        ordered = sorted(files, key=lambda file: file.label)
        return cls([entry for file in ordered for entry in read_entries(file, warnings)], warnings)

    def frequency(self, term: str) -> int:
        return self._frequencies[term]

    def candidates(self, terms: Sequence[str], limit: int, types: Collection[str]) -> list[Analysed]:
        if not self.total_length:
            return []
        scores = self._bm25.get_scores(terms)
        matches = [self.analysed[at] for at in (-scores).argsort(kind="stable") if scores[at] > 0]
        matches = [item for item in matches if not types or item.entry.type in types]
        fading = [item for item in matches if item.entry.time]
        newest = sorted(fading[limit:], key=lambda item: -item.entry.time)
        return [item for item in matches if not item.entry.time][:limit] + fading[:limit] + newest[:limit]

    def find(self, key: Key, values: Collection[str]) -> list[Entry]:
        positions = {position for value in values for position in self._lookup(key).get(value, ())}
        return [self.analysed[position].entry for position in sorted(positions)]

    def values(self, key: Key, prefix: str = "") -> list[str]:
        return [value for value in self._lookup(key) if value.startswith(prefix)]

    def _lookup(self, key: Key) -> dict[str, list[int]]:
        if key not in self._lookups:
            self._lookups[key] = defaultdict(list)
            for position, item in enumerate(self.analysed):
                for value in key_values(item.entry, key):
                    self._lookups[key][value].append(position)
        return self._lookups[key]

    def last_in(self, file: str, limit: int) -> list[Entry]:
        return self.find("file", [file])[: -limit - 1 : -1]

    def with_id_prefix(self, prefix: str) -> list[Entry]:
        return [entry for entry in self.entries() if entry.id.startswith(prefix)]

    def entries(self) -> Iterator[Entry]:
        return (item.entry for item in self.analysed)

    @cached_property
    def _frequencies(self) -> Counter[str]:
        return Counter(term for item in self.analysed for term in set(item.terms().split()))

    @cached_property
    def _bm25(self) -> Any:
        from rank_bm25 import BM25Okapi

        bm25 = BM25Okapi([item.terms().split() for item in self.analysed], k1=1.2, b=0.75)
        # The stock weight is zero or less for a word in half the entries, which empties small memories.
        bm25.idf = {term: inverse_frequency(count, self.size) for term, count in self._frequencies.items()}
        return bm25
