"""A list that says what was skipped while it was made."""

from collections.abc import Iterable
from typing import TypeVar

_Row = TypeVar("_Row")


class Listing(list[_Row]):
    def __init__(self, rows: Iterable[_Row] = (), warnings: Iterable[str] = ()) -> None:
        super().__init__(rows)
        self.warnings = list(dict.fromkeys(warnings))
