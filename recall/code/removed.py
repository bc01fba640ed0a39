"""Paths that an entry names, which git once tracked and which are now gone."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from indexer.base.storage import load_cached, save_cached, signature
from recall.project.git import git, git_paths
from recall.project.root import Project

_CACHE_VERSION = 1
_MAX_COMMITS = 20_000
_URL = re.compile(r"://\S+")
_PATH = re.compile(r"(?a)[\w.@+-]+(?:[/\\][\w.@+-]+)*")
_FILE_NAME = re.compile(r"(?a)\w\w\.[A-Za-z]\w{0,9}$")


class RemovedPath(NamedTuple):
    path: str
    moved_to: str | None

    def __str__(self) -> str:
        return f"{self.path}, which " + (f"moved to {self.moved_to}" if self.moved_to else "was removed")


def named_paths(text: str) -> list[str]:
    words = (word.replace("\\", "/").rstrip(".") for word in _PATH.findall(_URL.sub(" ", text)))
    paths = (re.sub(r"^(\.\.?/)+", "", word) for word in words if "/" in word or _FILE_NAME.search(word))
    return list(dict.fromkeys(filter(None, paths)))


class RemovedPaths:
    """Most paths in entries are bare file names, so they are matched by suffix."""

    def __init__(self, project: Project, *, timeout: float = 20) -> None:
        self._project = project
        self._timeout = timeout

    def in_text(self, text: str) -> list[RemovedPath]:
        return [found for path in named_paths(text) if not self._exists(path) and (found := self._fate(path))]

    def _exists(self, path: str) -> bool:
        return os.path.lexists(f"{self._project.root}/{path}")

    def _fate(self, named: str) -> RemovedPath | None:
        by_name, moves = self._history
        matches = [path for path in by_name.get(posixpath.basename(named), ()) if f"/{path}".endswith(f"/{named}")]
        if not matches or any(map(self._exists, matches)):
            return None
        now: str | None = matches[0]
        visited = set()
        while now and now not in visited and not self._exists(now):
            visited.add(now)
            now = moves.get(now) or _folder_move(now, moves)
        return RemovedPath(path=named, moved_to=now if now and self._exists(now) else None)

    @cached_property
    def _history(self) -> tuple[dict[str, list[str]], dict[str, str]]:
        """Every path ever tracked, by its last part; and where each removed one went, or ""."""
        root = self._project.root
        stamp = _repository_stamp(root)
        if stamp is None:
            return {}, {}
        cache = self._project.cache / "paths"
        cached_stamp, head, committed, history = load_cached(cache, _CACHE_VERSION) or (None, "", {}, None)
        if cached_stamp == stamp:
            return history  # type: ignore[return-value]
        new_head = (git(root, "rev-parse", "--verify", "-q", "HEAD") or "").strip()
        if head and git(root, "merge-base", "--is-ancestor", head, new_head) is None:
            head, committed = "", {}
        span = f"{head}..{new_head}" if head else new_head
        removals = self._removals("log", "--format=", f"-n{_MAX_COMMITS}", span) if new_head else {}
        if removals is None:
            return {}, {}
        committed |= removals
        moves = committed | (self._removals("diff", "--cached") or {})
        history = _by_name([*(git_paths(root, "ls-files", "-z") or []), *moves]), moves
        save_cached(cache, _CACHE_VERSION, (stamp, new_head, committed, history))
        return history

    def _removals(self, *command: str) -> dict[str, str] | None:
        options = (
            "--name-status",
            "-z",
            "-M",
            "--diff-filter=DR",
            "--relative",
            "--no-ext-diff",
            "--no-textconv",
        )
        output = git(self._project.root, *command, *options, timeout=self._timeout)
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


def _folder_move(folder: str, moves: dict[str, str]) -> str | None:
    """Git records only the moves of files. A folder has moved if they all went to one place."""
    tails = {old.removeprefix(folder): new for old, new in moves.items() if new and old.startswith(f"{folder}/")}
    places = {new.removesuffix(tail) for tail, new in tails.items() if new.endswith(tail)}
    return places.pop() if len(places) == 1 else None


def _by_name(paths: Iterable[str]) -> dict[str, list[str]]:
    by_name: dict[str, list[str]] = {}
    for path in dict.fromkeys(place for file in paths for place in _with_folders(file)):
        by_name.setdefault(posixpath.basename(path), []).append(path)
    return by_name


def _with_folders(path: str) -> Iterator[str]:
    while path:
        yield path
        path = posixpath.dirname(path)


def _repository_stamp(root: Path) -> list[object] | None:
    """Differs after any commit, checkout or staging, and costs no process."""
    dot_git = next((folder / ".git" for folder in (root, *root.parents) if (folder / ".git").exists()), None)
    if dot_git is None:
        return None
    if dot_git.is_file():
        dot_git = dot_git.parent / dot_git.read_text(errors="replace").partition("gitdir:")[2].strip()
    files = (dot_git / name for name in ("HEAD", "index", "logs/HEAD"))
    return [signature(file.stat()) if file.exists() else None for file in files]
