"""Reading the vectors for a query."""

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

import numpy

from indexer.entries import Entry
from indexer.lexical.snapshot import Snapshot
from indexer.vectors.noise import Noise
from indexer.vectors.store import MAX_NEAREST, Store
from indexer.vectors.texts import passage_texts, text_key

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors


class Meaning(NamedTuple):
    similarity: float  # From 0 to 1: half for the nearest passage, half for the entry as a whole.
    passage: int  # The nearest.
    is_match: bool  # Nearer than noise.


class Neighbours:
    """How near entries are to one query."""

    def __init__(self, store: Store, snapshot: Snapshot, query: "Vectors") -> None:
        self._store = store
        self._snapshot = snapshot
        self._query = query
        self._noise = Noise.of(query, store.decoys())

    def nearest(self, limit: int, types: Collection[str]) -> list[Entry]:
        """The entries that hold the nearest passages, of those that are nearer than noise."""
        count = 4 * limit
        while True:
            nearest = self._store.nearest(self._query, count, types)
            found = [key for key, cosine in nearest if self._noise.is_exceeded_by(cosine)]
            places: dict[tuple[str, str], None] = {}
            for key in found:
                for file, entry_id, entry_type in self._store.places(key):
                    if len(places) < limit and (not types or entry_type in types):
                        places[file, entry_id] = None
                if len(places) == limit:
                    break
            if len(places) == limit or len(found) < count or count >= MAX_NEAREST:
                entries = self._snapshot.find("id", {entry_id for _, entry_id in places})
                return [entry for entry in entries if (entry.file, entry.id) in places]
            count *= 4  # A few long entries took up every place.

    def meaning(self, entry: Entry) -> Meaning | None:
        """From those of its passages that have a vector, or None if they all wait."""
        stored = (self._store.vector(text_key(text)) for text in passage_texts(entry))
        vectors = {at: vector for at, vector in enumerate(stored) if vector is not None}
        if not vectors:
            return None
        cosines = {at: float(vector @ self._query) for at, vector in vectors.items()}
        best = max(cosines, key=cosines.__getitem__)
        whole = sum(cosines.values()) / (float(numpy.linalg.norm(sum(vectors.values()))) or 1)
        similarity = self._noise.similarity((cosines[best] + whole) / 2)
        return Meaning(similarity, best, self._noise.is_exceeded_by(cosines[best]))
