"""Where the paths and symbols that an entry names are in today's checkout."""

import posixpath
import re
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.mentions import Mentions, last_word
from recall.code.checkout import Checkout
from recall.code.past import Past
from recall.code.removed import by_name, ending_in
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, clean_target, is_test_file, join_target, split_target
from recall.project.files import is_code

_SECONDS_IN_A_HURRY, _SECONDS = 0.3, 20
_SEVERAL_WORDS = re.compile(r"[^\W_][_.][^\W_]|[a-z][A-Z]")


class RemovedSymbol(NamedTuple):
    symbol: str  # As the entry names it.
    was_in: str

    def __str__(self) -> str:
        return f"{self.symbol}, which is no longer in {self.was_in}"


class Places:
    """An instance describes one moment. In a hurry, looking up a symbol can raise `BusyError`."""

    def __init__(self, checkout: Checkout, *, hurried: bool = False) -> None:
        self._checkout, self._hurried = checkout, hurried
        self.past = Past(checkout, _SECONDS_IN_A_HURRY if hurried else _SECONDS)
        self._definitions: dict[str, list[str]] = {}
        self._today: dict[str, str | None] = {}

    def look_up(self, words: Iterable[str]) -> None:
        """Far quicker for many last words at once than for each."""
        if new := set(words) - self._definitions.keys():
            self._definitions |= self._checkout.finder.ending_in(new, _SECONDS_IN_A_HURRY if self._hurried else None)

    def definitions(self, word: str) -> list[str]:
        self.look_up([word])
        return self._definitions[word]

    def targets(self, named: Mentions, known: Collection[str] = ()) -> list[str]:
        """What is declared, and what the text names if that is one place. `known` targets come first."""
        certain = [*known, *filter(None, map(self.today, named.declared))]
        paths = list(filter(None, map(self._named_path, named.paths)))
        files = {split_target(target)[0] for target in certain + paths}
        symbols = [found for symbol in named.symbols if (found := self._named_symbol(symbol, files))]
        # In "`get` in cache.py", the file only says where the symbol is.
        narrowed = {split_target(target)[0] for target in certain + paths + symbols if "::" in target}
        return list(dict.fromkeys(certain + symbols + [path for path in paths if path not in narrowed]))

    def today(self, target: str) -> str | None:
        """Where a target is now, or was last. None if the project never had its path."""
        if target not in self._today:
            self._today[target] = self._followed(target)
        return self._today[target]

    def removed_symbols(self, named: Mentions) -> list[RemovedSymbol]:
        """Those that git shows were defined here, and that are now nowhere. A removed file is not reported again."""
        removed = []
        for target in filter(lambda target: "::" in target, named.declared + named.paths):
            word = last_word(target)
            if former := self.past.former_places(word):
                place = self.today(target) if target in named.declared else self._named_path(target)
                if place in former and self.past.exists(path := split_target(place)[0]):
                    removed.append(RemovedSymbol(split_target(place)[1], path))
        for symbol in named.symbols:
            former = [place for place in self.past.former_places(last_word(symbol)) if _answers_to(place, symbol)]
            if former and not self._lives_on(symbol, former):
                removed.append(RemovedSymbol(symbol, split_target(former[0])[0]))
        return list(dict.fromkeys(removed))

    def _lives_on(self, symbol: str, former: list[str]) -> bool:
        names = {split_target(place)[1] for place in former}
        if any(_answers_to(at, symbol) or split_target(at)[1] in names for at in self.definitions(last_word(symbol))):
            return True
        # A plain word that the code still uses may as well mean an argument, a key or a library's name.
        return not _SEVERAL_WORDS.search(symbol) and self._checkout.finder.is_mentioned(symbol)

    def _followed(self, target: str) -> str | None:
        try:
            path, symbol = split_target(clean_target(target, "target"))
        except MemError:
            return None
        path = self.past.follow(path)
        if symbol and language_of(path) and not self._checkout.outlines.hash_of(path, symbol):
            return self._missing_symbol(path, symbol)
        return join_target(path, symbol) if self.past.ever_had(path) else None

    def _missing_symbol(self, path: str, symbol: str) -> str | None:
        name = symbol.removesuffix(OWN)
        word = last_word(name)
        members = [other for other in self._checkout.outlines.of(path) if other.endswith(f".{name}")]
        if len(members) == 1 and join_target(path, name) not in self.past.former_places(word):
            return join_target(path, members[0])  # A method, named without its class.
        holders = [at for at, other in map(split_target, self.definitions(word)) if other == name]
        moved = [at for at in holders if self.past.has_arrived(word, at)]
        if not moved and _SEVERAL_WORDS.search(name):  # Another `main` is no sign of a move, but `parse_date` is.
            moved = [at for at in holders if is_test_file(at) == is_test_file(path)]
        if len(moved) == 1:
            return join_target(moved[0], symbol)
        return join_target(path, symbol) if self.past.ever_had(path) else None

    def _named_path(self, target: str) -> str | None:
        path, symbol = split_target(target)
        if not self.past.exists(path):
            found = ending_in(path, self._present) or ending_in(path, self._former)
            if len({self.past.follow(place) for place in found}) != 1:
                return None
            path = found[0]
        return self.today(join_target(path, symbol)) if is_code(path) else None

    def _named_symbol(self, symbol: str, files: Collection[str]) -> str | None:
        word = last_word(symbol)
        found = [place for place in self.definitions(word) if _answers_to(place, symbol)]
        if not found:
            former = (place for place in self.past.former_places(word) if _answers_to(place, symbol))
            found = list(dict.fromkeys(filter(None, map(self.today, former))))
        found = [place for place in found if split_target(place)[0] in files] or found
        found = [place for place in found if not is_test_file(split_target(place)[0])] or found
        return found[0] if len(found) == 1 else None

    @cached_property
    def _present(self) -> dict[str, list[str]]:
        return by_name(self._checkout.all_files)

    @cached_property
    def _former(self) -> dict[str, list[str]]:
        return by_name(self.past.moves)


def _answers_to(place: str, symbol: str) -> bool:
    """`shop/cart.py::Cart.add` answers to `add`, `Cart.add`, `cart.Cart.add` and `shop.Cart.add`."""
    path, name = split_target(place)
    if f".{name}".endswith(f".{symbol}"):
        return True
    modules = posixpath.splitext(path)[0].split("/")
    return symbol.endswith(f".{name}") and set(symbol.removesuffix(f".{name}").split(".")) <= set(modules)
