"""The past fixes whose lines a change removes or rewrites."""

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from recall.code.changes import is_test_path
from recall.code.history import FixHistory
from recall.code.history.fixes import PastFix
from recall.code.line_keys import keys_of
from recall.code.lost_lines import LostLines, Texts, telling_keys
from recall.code.targets import OWN, split_target
from recall.project.git import git_bytes
from recall.project.root import Project

_NAMES_A_COMMIT = 7  # The fewest digits.


class Undone(NamedTuple):
    fix: PastFix
    guards: list[str]  # Its tests that still exist, where they are today.
    lines: dict[str, list[int]]  # Those that it loses, numbered as they were before the change.

    def is_told_by(self, text: str, guards: Iterable[str]) -> bool:
        """Whether an entry is this fix's lesson: it names the commit, or all of the fix's tests guard it."""
        return self.fix.commit[:_NAMES_A_COMMIT] in text or (bool(self.guards) and set(guards).issuperset(self.guards))


class FixedLines:
    """The lines that a branch's fixes added, by the present names of their files. Reverted fixes have none."""

    def __init__(self, project: Project, history: FixHistory) -> None:
        self._project, self._history = project, history
        self._fixes: dict[str, list[PastFix]] = {}
        for fix in (fix for fix in history.fixes if not fix.is_reverted):
            for path in {split_target(target)[0] for target in fix.scope}:
                self._fixes.setdefault(history.moved(fix, path), []).append(fix)

    def may_lie_in(self, paths: Iterable[str]) -> bool:
        return not self._fixes.keys().isdisjoint(paths)

    def watched(self) -> dict[str, bytes]:
        """For each file, their keys, one to a line. They are quick to load so."""
        found = {path: set[bytes]().union(*(keys for _, keys in self._in(path))) for path in self._fixes}
        return {path: b"\n".join(sorted(keys)) for path, keys in found.items() if keys}

    def undone_by(self, texts: Texts, without: Container[str] = ()) -> list[Undone]:
        """Newest first. `without` has the commits of the change itself."""
        source = {path: pair for path, pair in texts.items() if not is_test_path(path)}
        lost = LostLines(source)
        created = [path for path, (before, _) in source.items() if before is None]
        lines: dict[str, dict[str, list[int]]] = {}
        for path in sorted(lost.before.keys() - created):
            # A file is known by its latest name, and the change may hold the commit that gave it that.
            names = [path, *created] if source[path][1] is None else [path]
            owned: set[int] = set()  # A line that two fixes added is the newer one's.
            for fix, keys in (pair for name in names for pair in self._in(name)):
                if fix.commit not in without and (numbers := set(self._lost_of(fix, keys, lost, path)) - owned):
                    lines.setdefault(fix.commit, {})[path] = sorted(numbers)
                    owned |= numbers
        fixes = [fix for fix in self._history.fixes if fix.commit in lines]
        return [Undone(fix, self._history.today(fix._replace(scope=()))[1], lines[fix.commit]) for fix in fixes]

    def _in(self, path: str) -> Iterator[tuple[PastFix, set[bytes]]]:
        return ((fix, telling_keys(self._history.added_lines(fix, path))) for fix in self._fixes.get(path, ()))

    def _lost_of(self, fix: PastFix, keys: set[bytes], lost: LostLines, path: str) -> Iterator[int]:
        """A like line outside the symbols that the fix changed is not the fix's, unless it has moved there since."""
        before, after = lost.before[path], lost.after[path]
        scope = {split_target(target)[1].removesuffix(OWN) for target in fix.scope}
        strays: dict[bytes, int] = {}
        for key in (key for key in keys if lost.is_lost(path, key)):
            was = before.symbols_with(key)
            if own := was.keys() & scope:
                yield from (was[symbol] for symbol in own - after.symbols_with(key).keys())
            elif was and not after.counts[key]:
                strays[key] = min(was.values())
        older = self._keys_before(fix) if strays else set()
        yield from (number for key, number in strays.items() if key not in older)

    def _keys_before(self, fix: PastFix) -> set[bytes]:
        paths = {split_target(target)[0] for target in fix.scope}
        texts = (git_bytes(self._project.root, "cat-file", "blob", f"{fix.parent}:./{path}") for path in paths)
        return {key for text in texts for key in keys_of(text or b"")}
