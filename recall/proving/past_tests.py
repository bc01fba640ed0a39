"""What has become of the tests that failed without a past fix.

A receipt rests on today's tests. One that was edited since the fix may have been weakened, or changed along with the
behaviour, so that its earlier form failed says nothing of it.
"""

import re
from collections.abc import Sequence

from recall.code.changes import is_test_path
from recall.code.checkout import Checkout
from recall.code.edits import Change
from recall.code.excerpts import Source
from recall.code.symbols.languages import language_of
from recall.code.symbols.splicing import with_old_symbols
from recall.code.targets import OWN, join_target, overlap, split_target
from recall.code.trees import Tree
from recall.project.root import Project
from recall.proving.scratch import Scratch


class PastTests:
    """Tests and guards are given by the names that they had at the commit."""

    def __init__(self, project: Project, change: Change, guards: Sequence[str], reported: Sequence[str]) -> None:
        """`reported` are the tests that ran at the commit. The other guards are their helpers and data."""
        assert change.commit
        self._checkout, self._moves = Checkout(project), change.moves
        paths = {split_target(target)[0] for target in (*guards, *reported)}
        self._files = {path: file.data for path, file in Tree(project.root, change.commit).read(paths).items()}
        helpers = [
            guard for guard in guards if split_target(guard)[0] in self._files and not overlap([guard], reported)
        ]
        self._edited_helpers = [helper for helper in helpers if not self._is_unchanged(helper)]

    def is_still_there(self, test: str) -> bool:
        return split_target(test)[0] in self._files and bool(self._todays_hashes(self._definition_of(test)))

    def is_as_it_was(self, test: str) -> bool:
        return not self._edited_helpers and self._is_unchanged(self._definition_of(test))

    def bring_up_to_date(self, tests: Sequence[str], scratch: Scratch) -> None:
        """Put today's form of these tests, and of the helpers that were edited, into a copy of the commit."""
        copy = Checkout(Project(scratch.root))
        for target in dict.fromkeys([*map(self._definition_of, tests), *self._edited_helpers]):
            path, symbol = split_target(target)
            today = self._checkout.read(self._todays_file(target))
            if symbol and today is not None:
                today = _spliced(path, symbol.removesuffix(OWN), Source(path, today), into=copy.read(path) or b"")
            scratch.write(path, today)

    def _definition_of(self, test: str) -> str:
        """A runner also names subtests and cases, which are no symbols. Failing any, it is the whole file."""
        path, symbol = split_target(test)
        symbols = self._checkout.outlines.of_content(path, self._files[path]) if language_of(path) else ()
        while symbol and symbol not in symbols:
            symbol = symbol.rpartition(".")[0]
        return join_target(path, symbol)

    def _is_unchanged(self, target: str) -> bool:
        hashes = self._todays_hashes(target)
        return bool(hashes) and self._checkout.holds(self._files[split_target(target)[0]], hashes)

    def _todays_hashes(self, target: str) -> dict[str, str]:
        return self._checkout.hashes([join_target(self._todays_file(target), split_target(target)[1])])

    def _todays_file(self, target: str) -> str:
        place = next((now for then, now in self._moves if overlap([then], [target])), target)
        return split_target(place)[0]


def _spliced(path: str, symbol: str, source: Source, into: bytes) -> bytes:
    """Today's helpers and imports come along only if it needs a new one, since they may name what came later."""
    earlier, pieces = Source(path, into), source.pieces()
    spliced = earlier.with_symbol_from(source, symbol)
    on_offer = _words(pieces[""]) | pieces.keys()
    needs_more = (_words(source.text_of(symbol)) & on_offer) - _words(earlier.text_of(""))
    if needs_more and is_test_path(path) and (language := language_of(path)):
        return with_old_symbols(spliced, source.without_other_tests([symbol]), [], language)
    return spliced


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
