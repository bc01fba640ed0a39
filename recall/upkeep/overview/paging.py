"""One page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

Item = TypeVar("Item")


@dataclass(frozen=True)
class Paged(Generic[Item]):
    rows: list[Item]
    total: int
    page: int  # From 1.
    pages: int

    def map(self, describe: Callable[[Item], Any]) -> "Paged[Any]":
        return replace(self, rows=[describe(row) for row in self.rows])


def paged(items: Sequence[Item], page: int, size: int) -> Paged[Item]:
    """A page past the end gives the last one, since settling things shortens a list."""
    pages = max((len(items) + size - 1) // size, 1)
    page = min(max(page, 1), pages)
    return Paged(list(items[(page - 1) * size : page * size]), len(items), page, pages)
