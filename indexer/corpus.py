"""What search needs from a body of entries, with or without an index."""

from collections.abc import Callable, Collection, Iterator, Sequence
from typing import Literal, Protocol

from indexer.entries import Entry
from indexer.mentions import mention_keys
from indexer.passages import Analysed

Key = Literal["id", "file", "title", "type", "body_hash", "supersedes", "mention"]
# Told how much is done, of how much.
Progress = Callable[[int, int], None]


class Corpus(Protocol):
    size: int
    total_length: int
    warnings: list[str]

    def frequency(self, term: str) -> int:
        """How many entries hold `term`."""

    def candidates(self, terms: Sequence[str], limit: int, types: Collection[str]) -> list[Analysed]:
        """The best matches by plain BM25. Entries that fade with age are chosen apart from the rest."""

    def find(self, key: Key, values: Collection[str]) -> list[Entry]:
        """Entries that have one of `values`, in file order."""

    def values(self, key: Key, prefix: str = "") -> list[str]:
        """All that `find` could be given. An index may add some that only a deleted entry had."""

    def last_in(self, file: str, limit: int) -> list[Entry]:
        """The file's last entries, from its end upward."""

    def with_id_prefix(self, prefix: str) -> list[Entry]: ...

    def entries(self) -> Iterator[Entry]:
        """Every entry, in file order."""


def key_values(entry: Entry, key: Key) -> list[str]:
    if key == "supersedes":
        return [part for link in entry.supersedes for part in link.split(":")]
    if key == "mention":
        return mention_keys(entry)
    return [getattr(entry, key)]


def file_order(entry: Entry) -> tuple[str, int]:
    return entry.file, entry.line
