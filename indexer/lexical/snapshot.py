"""Reading the index as it stood at one commit."""

import marshal
import re
from collections.abc import Collection, Iterator, Sequence

import tantivy
from tantivy import DocAddress, Occur, Query

from indexer.corpus import Key, file_order
from indexer.entries import Entry
from indexer.lexical.manifest import Manifest
from indexer.passages import Analysed

MAX_KEY_LENGTH = 4096
_FEW_VALUES = 128  # Up to this many are looked up one by one sooner than a set of them is compiled.


class Snapshot:
    def __init__(self, index: tantivy.Index, manifest: Manifest) -> None:
        self._schema = index.schema
        self._searcher = index.searcher()
        self.manifest = manifest
        self.size = self._searcher.num_docs
        self.total_length = manifest.total_length
        self.warnings = manifest.warnings()
        self._has_fading = self._searcher.doc_freq("fades", True) > 0
        self._has_successors = bool(self._searcher.terms_with_prefix("supersedes", "", limit=1))
        self._frequencies: dict[str, int] = {}

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            # `doc_freq` would count deleted entries too, and make scores depend on the index's history.
            count = self._searcher.doc_freq("terms", term)
            if not count or not self.manifest.has_deletions:
                return count
            self._frequencies[term] = self._count(Query.term_query(self._schema, "terms", term, "basic"))
        return self._frequencies[term]

    def candidates(self, terms: Sequence[str], limit: int, types: Collection[str]) -> list[Analysed]:
        query = Query.boolean_query(
            [(Occur.Should, Query.term_query(self._schema, "terms", term, "freq")) for term in terms]
        )
        if types:
            query = query.and_must_match(Query.const_score_query(self._any_of("type", types), 0))
        if not self._has_fading:
            return self._load(self._top(query, limit))
        fades = Query.const_score_query(Query.term_query(self._schema, "fades", True, "basic"), 0)
        fading = query.and_must_match(fades)
        best = self._top(query.and_must_not_match(fades), limit) + self._top(fading, limit)
        addresses = best + self._top(fading, limit, order_by="time")
        return self._load(list({(at.segment_ord, at.doc): at for at in addresses}.values()))

    def find(self, key: Key, values: Collection[str]) -> list[Entry]:
        if not values or (key == "supersedes" and not self._has_successors):
            return []
        return self._entries(self._any_of(key, [value[:MAX_KEY_LENGTH] for value in values]))

    def values(self, key: Key, prefix: str = "") -> list[str]:
        return [value for value, _ in self._searcher.terms_with_prefix(key, prefix)]

    def last_in(self, file: str, limit: int) -> list[Entry]:
        return [item.entry for item in self._load(self._top(self._any_of("file", [file]), limit, order_by="line"))]

    def with_id_prefix(self, prefix: str) -> list[Entry]:
        if not re.fullmatch(r"[0-9a-f]{1,64}", prefix):
            return []
        return self._entries(Query.regex_query(self._schema, "id", f"{prefix}.*"))

    def entries(self) -> Iterator[Entry]:
        for label in sorted(self.manifest.files):
            yield from self.find("file", [label])

    def lengths_by_fingerprint(self, label: str) -> dict[int, int]:
        """What the index holds of one file."""
        addresses = self._all(self._any_of("file", [label]))
        fingerprints = self._searcher.fast_field_values("fingerprint", addresses)
        lengths = self._searcher.fast_field_values("length", addresses)
        return dict(zip(fingerprints, lengths, strict=True))  # type: ignore[arg-type]

    def analysed_in(self, label: str) -> list[Analysed]:
        return self._load(self._all(self._any_of("file", [label])))

    def _any_of(self, key: Key, values: Collection[str]) -> Query:
        if len(values) > _FEW_VALUES:
            return Query.term_set_query(self._schema, key, list(values))
        terms = [Query.term_query(self._schema, key, value, "basic") for value in values]
        return Query.boolean_query([(Occur.Should, term) for term in terms])

    def _count(self, query: Query) -> int:
        return self._searcher.search(query, 1, count=True).count  # type: ignore[attr-defined,no-any-return]

    def _top(self, query: Query, limit: int, order_by: str | None = None) -> list[DocAddress]:
        limit = max(min(limit, self.size), 1)
        return [at for _, at in self._searcher.search(query, limit, False, order_by).hits]

    def _all(self, query: Query) -> list[DocAddress]:
        few = self._top(query, 32)
        return few if len(few) < 32 else self._top(query, self._count(query))

    def _load(self, addresses: list[DocAddress]) -> list[Analysed]:
        stored = [marshal.loads(document["stored"][0]) for document in map(self._searcher.doc, addresses)]
        return [Analysed(Entry._make(entry), title, passages, length) for entry, title, passages, length in stored]

    def _entries(self, query: Query) -> list[Entry]:
        return sorted((item.entry for item in self._load(self._all(query))), key=file_order)
