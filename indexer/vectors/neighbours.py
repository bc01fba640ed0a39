"""Reading the vectors for a query."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from indexer.entries import Entry
from indexer.lexical.snapshot import Snapshot
from indexer.vectors.noise import Noise
from indexer.vectors.store import MAX_NEAREST, Store
from indexer.vectors.texts import passage_texts, text_key

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors


class Neighbours:
    """How near entries are to one query."""

    def __init__(self, store: Store, snapshot: Snapshot, query: "Vectors") -> None:
        self._store = store
        self._snapshot = snapshot
        self._query = query
        self.noise = Noise.of(query, store.decoys())

    def nearest(self, limit: int, types: Collection[str]) -> list[Entry]:
        """The entries that hold the nearest passages, of those that are nearer than noise."""
        count = 4 * limit
        while True:
            nearest = self._store.nearest(self._query, count, types)
            found = [key for key, cosine in nearest if self.noise.is_exceeded_by(cosine)]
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

    def cosines(self, entry: Entry) -> dict[int, float]:
        """By the passage's position. One that still waits is left out."""
        vectors = (self._store.vector(text_key(text)) for text in passage_texts(entry))
        return {at: float(vector @ self._query) for at, vector in enumerate(vectors) if vector is not None}
