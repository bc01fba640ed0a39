"""Ways to put the recorded guards back among today's code. Old source code never comes back with them."""

import posixpath
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.code.changes import is_test_path
from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.symbols.languages import language_of
from recall.code.symbols.splicing import with_old_symbols
from recall.code.targets import by_file, clean_target, is_inside, join_target, overlap, split_target
from recall.evidence.history import Step
from recall.project.files import is_code
from recall.project.wording import list_some
from recall.proving.sources import Recorded


class Restoration(NamedTuple):
    files: dict[str, bytes | None]  # What to write. None removes a file.
    places: dict[str, str]  # Where each recorded guard then stands, if it is put back or has moved.
    restored: list[str]  # The guards that are put back, in those places.


class Restorer:
    """Raises `MemError` if a guard cannot be had as it was recorded."""

    def __init__(self, checkout: Checkout, anchor: Step, scope: Sequence[str]) -> None:
        self._checkout = checkout
        self._hashes: dict[str, str] = anchor.attempt["guardHashes"]
        self._twins: list[str] = anchor.attempt["twins"]
        self._moved = {old: new for old, new in anchor.drift.moved.items() if old in self._hashes}
        self._scope = [*anchor.attempt["scope"], *scope]
        self._changed = by_file(key for key in anchor.drift.guards if key in self._hashes)
        self._added = [key for key in anchor.drift.guards if key not in self._hashes]
        for key in anchor.drift.guards:
            self._refuse_unsafe(key)
        recorded = Recorded(checkout, anchor)
        self._files = {path: self._find(recorded, path) for path in self._changed}

    def ways(self) -> Iterator[Restoration]:
        """The recorded files where they were. Then, since those may no longer run, the tests in today's files."""
        first = self._restoration(keeps_todays_files=False)
        if first:
            yield first
        second = self._restoration(keeps_todays_files=True)
        if second and (first is None or second.files != first.files):
            yield second

    def _refuse_unsafe(self, key: str) -> None:
        path, symbol = split_target(key)
        self._checkout.project.path(path)  # The record may have come with a clone.
        if clean_target(key, "guard") != key or not is_code(path):
            raise MemError(f"The recorded guard {key} names no code of this project.")
        has_inline_tests = not symbol and path.endswith(".rs") and not is_test_path(path)
        if has_inline_tests or self._holds_scope(key):
            raise MemError(f"The guard {key} holds source code too, so its recorded form would hide today's code.")

    def _holds_scope(self, target: str) -> bool:
        """A scope that is a folder, or a file with inline tests, covers tests without making them source code."""
        path, symbol = split_target(target)
        if any(is_inside(covered, target) for covered in self._scope):
            return True
        is_test = is_test_path(path) or "test" in symbol.lower()
        return not is_test and overlap([target], self._scope)

    def _find(self, recorded: Recorded, path: str) -> bytes:
        for keys in (by_file(self._hashes)[path], self._changed[path]):
            if (data := recorded.file(path, {key: self._hashes[key] for key in keys})) is not None:
                return data
        guards = list_some(self._changed[path])
        raise MemError(f"Neither the receipt nor git's history holds {guards} as it was recorded.")

    def _restoration(self, *, keeps_todays_files: bool) -> Restoration | None:
        files: dict[str, bytes | None] = dict.fromkeys(self._added)  # A folder's new file could switch its tests off.
        places = dict(self._moved)
        for path, keys in self._changed.items():
            is_whole = self._is_only_tests(path) and not keeps_todays_files
            for key in keys:
                places[key] = key if is_whole else self._place_today(key)
                place, symbol = split_target(places[key])
                if is_whole or not symbol:
                    files[place] = self._files[path]
                else:
                    files[place] = self._spliced(path, symbol, place, files.get(place) or self._checkout.read(place))
        if not self._is_as_recorded(files, places):
            return None
        return Restoration(files, places, [places[key] for keys in self._changed.values() for key in keys])

    def _place_today(self, key: str) -> str:
        """A guard that was moved as well as edited is known by its name."""
        if self._checkout.hashes([key]) or key in self._twins:
            return key
        path, symbol = split_target(key)
        namesakes = [
            other
            for other in self._checkout.namesakes(key)
            if _is_same_kind(path, split_target(other)[0]) and not self._holds_scope(other)
        ]
        if len(namesakes) == 1:
            return namesakes[0]
        neighbours = {split_target(new)[0] for old, new in self._moved.items() if split_target(old)[0] == path}
        is_gone = self._checkout.read(path) is None
        return join_target(neighbours.pop(), symbol) if symbol and is_gone and len(neighbours) == 1 else key

    def _spliced(self, path: str, symbol: str, place: str, today: bytes | None) -> bytes | None:
        if today is None:
            return self._files[path] if self._is_only_tests(path) else None
        recorded = Source(path, self._files[path])
        spliced = Source(place, today).with_symbol_from(recorded, symbol)
        if self._is_only_tests(path) and (language := language_of(path)):
            # This adds only the helpers and imports that it needs, and that today's file has lost.
            return with_old_symbols(spliced, recorded.without_other_tests([symbol]), [], language)
        return spliced

    def _is_only_tests(self, path: str) -> bool:
        return is_test_path(path) and not self._holds_scope(path)

    def _is_as_recorded(self, files: Mapping[str, bytes | None], places: Mapping[str, str]) -> bool:
        """Also of the unchanged guards, where they share a file with a restored one."""
        for key, wanted in self._hashes.items():
            place = places.get(key, key)
            if (path := split_target(place)[0]) in files:
                data = files[path]
                if data is None or not self._checkout.holds(data, {place: wanted}):
                    return False
        return True


def pointed_at(command: Sequence[str], cwd: str, places: Mapping[str, str], renames: Mapping[str, str]) -> list[str]:
    """The command, where it names a guard's file, naming each file in which that file's guards now stand.

    `places` has every guard. `renames` says which other files the command may already have been pointed at."""
    words = []
    for word in command:
        typed, separator, rest = word.partition("::")
        path = posixpath.normpath(posixpath.join(cwd, typed))
        named = join_target(path, rest.partition("[")[0].replace("::", "."))
        files = {
            split_target(place)[0]
            for key, place in places.items()
            for spelling in (key, place, *_renamed(key, renames))
            if split_target(spelling)[0] == path and overlap([named], [spelling])
        }
        if files <= {path}:
            words.append(word)
        else:
            spelled = [f"./{posixpath.relpath(file, cwd)}{separator}{rest}" for file in sorted(files)]
            words += [new for new in spelled if new not in words]
    return words


def _renamed(key: str, renames: Mapping[str, str]) -> list[str]:
    path, symbol = split_target(key)
    return [join_target(split_target(new)[0], symbol) for old, new in renames.items() if split_target(old)[0] == path]


def _is_same_kind(path: str, other: str) -> bool:
    return language_of(path) == language_of(other) and is_test_path(path) == is_test_path(other)
