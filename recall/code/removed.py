"""Paths that an entry names, which git once tracked and which are now gone."""

import os
import posixpath
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.storage import load_cached, save_cached, signature
from indexer.mentions import named_targets
from recall.code.targets import split_target
from recall.project.git import DEEPEN, git, git_fault, git_paths, is_shallow
from recall.project.repositories import git_folder, submodules_below
from recall.project.root import Project

_CACHE_VERSION = 2
_MAX_COMMITS = 20_000
_REMOVALS = ("--name-status", "-z", "-M", "--diff-filter=DR", "--relative", "--no-ext-diff", "--no-textconv")

_Moves = dict[str, str]  # Where each removed file went, or "".
_History = tuple[dict[str, list[str]], _Moves]  # With every path ever tracked, by its last part.


class RemovedPath(NamedTuple):
    path: str
    moved_to: str | None

    def __str__(self) -> str:
        return f"{self.path}, which " + (f"moved to {self.moved_to}" if self.moved_to else "was removed")


class RemovedPaths:
    """Most paths in entries are bare file names, so they are matched by suffix."""

    def __init__(self, project: Project, *, timeout: float = 20) -> None:
        self._project = project
        self._timeout = timeout
        self._unknown: list[str] = []  # Named paths that are neither here nor in what git told us.

    def doubt(self) -> MemError | None:
        """Why the texts asked about may name removed paths that were not found."""
        if not self._unknown:
            return None
        root = self._project.root
        effect = f"Whether {self._unknown[0]} was removed is therefore unknown."
        if fault := git_fault(root):
            return MemError(f"{fault.cause} {effect}", fault.remedy)
        if is_shallow(root):
            return MemError(f"This is a shallow clone, with only part of the history. {effect}", DEEPEN)
        return None

    @property
    def moves(self) -> dict[str, str]:
        """Where each file went that a commit or the staged change removed, or ""."""
        _, moves = self._history
        return moves

    def in_text(self, text: str) -> list[RemovedPath]:
        paths = dict.fromkeys(split_target(target)[0] for target in named_targets(text))
        return [found for path in paths if not self._exists(path) and (found := self._fate(path))]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(f"{self._project.root}/{path}")

    def _fate(self, named: str) -> RemovedPath | None:
        known, moves = self._history
        matches = ending_in(named, known)
        if any(map(self._exists, matches)):
            return None
        if not matches:
            self._unknown.append(named)
            return self._fate_in_submodules(named)
        now: str | None = matches[0]
        visited = set()
        while now and now not in visited and not self._exists(now):
            visited.add(now)
            now = moves.get(now) or folder_move(now, moves)
        return RemovedPath(path=named, moved_to=now if now and self._exists(now) else None)

    def _fate_in_submodules(self, named: str) -> RemovedPath | None:
        for folder, inner in self._submodules.items():
            path = named.removeprefix(f"{folder}/")
            if not inner._exists(path) and (found := inner._fate(path)):
                return RemovedPath(named, found.moved_to and f"{folder}/{found.moved_to}")
        return None

    @cached_property
    def _submodules(self) -> dict[str, "RemovedPaths"]:
        root = self._project.root
        return {
            folder.relative_to(root).as_posix(): RemovedPaths(Project(folder), timeout=self._timeout)
            for folder in submodules_below(root)
        }

    @cached_property
    def _history(self) -> _History:
        root, cache = self._project.root, self._project.cache / "paths"
        if (stamp := repository_stamp(root)) is None:
            return {}, {}
        cached: tuple[object, str, _Moves, _History] = load_cached(cache, _CACHE_VERSION) or (None, "", {}, ({}, {}))
        cached_stamp, read_up_to, committed, history = cached
        if cached_stamp == stamp:
            return history
        tracked = git_paths(root, "ls-files", "-z")
        if tracked is None:  # A refusal is no answer, and must not be kept as one.
            return {}, {}
        if (head := head_commit(root)) != read_up_to or not head:
            if not read_up_to or git(root, "merge-base", "--is-ancestor", read_up_to, head) is None:
                read_up_to, committed = "", {}
            span = f"{read_up_to}..{head}" if read_up_to else head
            removals = self._removals("log", "--format=", f"-n{_MAX_COMMITS}", span) if head else {}
            if removals is None:
                return {}, {}
            committed |= removals
            read_up_to = "" if is_shallow(root) else head  # Older commits may yet be fetched.
        moves = committed | (self._removals("diff", "--cached") or {})
        history = by_name([*tracked, *moves]), moves
        save_cached(cache, _CACHE_VERSION, (stamp, read_up_to, committed, history))
        return history

    def _removals(self, *command: str) -> _Moves | None:
        output = git(self._project.root, *command, *_REMOVALS, timeout=self._timeout)
        if output is None:
            return None
        removals: dict[str, str] = {}
        words = iter(output.split("\0"))
        for status in words:
            if status.strip():
                old = next(words)
                new = next(words) if status.strip().startswith("R") else ""
                removals.setdefault(old, new)  # The newest comes first.
        return removals


def folder_move(folder: str, moves: dict[str, str]) -> str | None:
    """Git records only the moves of files. A folder has moved if they all went to one place."""
    tails = {old.removeprefix(folder): new for old, new in moves.items() if new and old.startswith(f"{folder}/")}
    places = {new.removesuffix(tail) for tail, new in tails.items() if new.endswith(tail)}
    return places.pop() if len(places) == 1 else None


def by_name(files: Iterable[str]) -> dict[str, list[str]]:
    """These files and the folders above them, by their last part."""
    named: dict[str, list[str]] = {}
    seen = {""}
    for file in files:
        path = file
        while path not in seen:
            seen.add(path)
            folder, _, name = path.rpartition("/")
            named.setdefault(name, []).append(path)
            path = folder
    return named


def ending_in(named: str, paths_by_name: dict[str, list[str]]) -> list[str]:
    """The paths that end with this one, out of what `by_name` gave."""
    return [path for path in paths_by_name.get(posixpath.basename(named), ()) if f"/{path}".endswith(f"/{named}")]


def head_commit(root: Path) -> str:
    """Empty if nothing was ever committed, or if git gives no answer."""
    return (git(root, "rev-parse", "--verify", "-q", "HEAD") or "").strip()


def repository_stamp(root: Path) -> list[object] | None:
    """Differs after any commit, checkout, staging or deepening, and costs no process."""
    dot_git = git_folder(root)
    if dot_git is None:
        return None
    files = (dot_git / name for name in ("HEAD", "index", "logs/HEAD", "shallow"))
    return [signature(file.stat()) if file.exists() else None for file in files]
