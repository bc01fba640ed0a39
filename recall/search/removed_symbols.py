"""The symbols that an entry names, which the code once defined and now does not."""

from functools import cached_property
from typing import TYPE_CHECKING

from indexer.base.errors import BusyError
from indexer.entries import Entry
from indexer.mentions import mentions
from recall.entries.view import View

if TYPE_CHECKING:
    from recall.code.places import Places, RemovedSymbol


class RemovedSymbols:
    """Git is asked nothing until an entry names a symbol."""

    def __init__(self, view: View) -> None:
        self._view = view

    def named_by(self, entry: Entry) -> "list[RemovedSymbol]":
        named = mentions(entry)
        if not named.symbols and not any("::" in target for target in named.declared + named.paths):
            return []
        try:
            return self._places.removed_symbols(named)
        except BusyError:  # A hook had rather show the entry without the warning than not at all.
            return []

    @cached_property
    def _places(self) -> "Places":
        from recall.code.checkout import Checkout
        from recall.code.places import Places

        return Places(Checkout(self._view.project), hurried=self._view.hurried)
