"""The fixes in a branch's history: those with a test, and reverts."""

import os
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from indexer.corpus import Progress
from indexer.secrets import mask
from recall.code.history.fixes import PastFix, Reading
from recall.code.history.index import Index, current_index
from recall.code.targets import join_target, split_target
from recall.project.git import git_bytes
from recall.project.root import Project, is_under

if TYPE_CHECKING:
    from recall.code.checkout import Checkout

__all__ = ["FixHistory", "PastFix"]


class FixHistory:
    """An instance describes one moment."""

    def __init__(
        self, project: Project, *, hurried: bool = False, progress: Progress | None = None, seconds: float | None = None
    ) -> None:
        """If `hurried`, it raises `BusyError` rather than read many commits. After `seconds` it reads no older ones."""
        self._project = project
        index = current_index(project, hurried=hurried, seconds=seconds, progress=progress)
        self.warnings = index.warnings
        self.has_commits = bool(index.head or index.order)
        self.is_whole = bool(index.head)
        self.fixes: list[PastFix] = []  # Newest first.
        self._added: dict[str, dict[str, tuple[str, ...]]] = {}
        self._moved_since: dict[str, dict[str, str]] = {}
        self._moves: dict[str, str] = {}
        self._collect(index)

    def in_files(self, paths: Iterable[str]) -> list[PastFix]:
        """Those that changed the source of these files or folders, whatever their names were then."""
        wanted = set(paths)
        places = {place for fix in self.fixes for place in self._source_files(fix)}
        matching = {place for place in places if place in wanted or any(is_under(place, path) for path in wanted)}
        return [fix for fix in self.fixes if not matching.isdisjoint(self._source_files(fix))]

    def moved(self, fix: PastFix, target: str) -> str:
        """The target under its file's present name. Unlike `today`, this reads no code."""
        path, symbol = split_target(target)
        place = self._moved_since[fix.commit].get(path, path)
        if place in self._moves and not os.path.lexists(f"{self._project.root}/{place}"):
            place = self._moves[place]  # It was moved on another branch, at an earlier date.
        return join_target(place, symbol)

    def today(self, fix: PastFix) -> tuple[list[str], list[str]]:
        """Its scope and its guards, where they are today. What is gone is left out."""
        return self._surviving(fix, fix.scope), self._surviving(fix, fix.guards)

    def added_lines(self, fix: PastFix, path: str) -> list[str]:
        """The telling source lines that it added to what is today `path`, without their margins."""
        added = self._added[fix.commit]
        return [line for then, lines in added.items() if self.moved(fix, then) == path for line in lines]

    def diff(self, fix: PastFix, limit: int) -> str:
        """Its source, then its tests, in at most `limit` characters."""
        from recall.code.history.diffs import DIFF_TREE, PATCH

        sources = dict.fromkeys(split_target(target)[0] for target in fix.scope)
        tests = {split_target(target)[0] for target in fix.guards} - sources.keys()
        command = ("--literal-pathspecs", *DIFF_TREE, *PATCH, fix.parent, fix.commit, "--")
        patches = (git_bytes(self._project.root, *command, *paths) or b"" for paths in (sources, tests) if paths)
        text, note = mask(b"".join(patches).decode(errors="replace")), "\n[The rest is cut.]"
        return text if len(text) <= limit else (text[: max(limit - len(note), 0)] + note)[:limit]

    def _source_files(self, fix: PastFix) -> set[str]:
        return {self.moved(fix, split_target(target)[0]) for target in fix.scope}

    def _surviving(self, fix: PastFix, targets: Iterable[str]) -> list[str]:
        found = []
        for target in (self.moved(fix, target) for target in targets):
            try:
                places = [target] if self._checkout.hashes([target]) else self._checkout.namesakes(target)
            except MemError:  # A path that no target can name.
                continue
            found += places if len(places) == 1 else []
        return list(dict.fromkeys(found))

    @cached_property
    def _checkout(self) -> "Checkout":
        from recall.code.checkout import Checkout

        return Checkout(self._project)

    def _collect(self, index: Index) -> None:
        """Going back in time, the moves and reverts met so far are those that came after."""
        reverted: set[str] = set()
        for commit, reading in _readings(index):
            fix = PastFix(*reading.fix) if reading.fix else None
            names = (commit, *reading.branch)
            is_reverted = any(name.startswith(other) for other in reverted for name in names)
            if fix:
                is_reverted = is_reverted or not reverted.isdisjoint({fix.subject, fix.pull_request})
                self.fixes.append(fix._replace(is_reverted=is_reverted))
                self._added[commit] = dict(reading.added)
                paths = {split_target(target)[0] for target in (*fix.scope, *fix.guards)}
                self._moved_since[commit] = {path: self._moves[path] for path in paths if path in self._moves}
            if not is_reverted:
                reverted.update(reading.reverts)
            self._moves |= {old: self._moves.get(new, new) for old, new in reading.moves}


def _readings(index: Index) -> Iterator[tuple[str, Reading]]:
    """Those that bear on fixes, newest first."""
    readings = index.readings or {}
    for commit in index.order:
        if commit in readings and any(readings[commit]):
            yield commit, (reading := Reading(*readings[commit]))
            if reading.is_split:
                yield from ((part, Reading(*readings[part])._replace(moves=())) for part in reversed(reading.branch))
