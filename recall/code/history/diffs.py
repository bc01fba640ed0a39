"""What many commits changed, from one git process for each kind of question."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.code.history.steps import Commit
from recall.code.symbols.languages import SUFFIXES
from recall.code.trees import blobs_in
from recall.project.git import Question, git_fault

# Git takes a larger file for binary, and spends no time on it.
DIFF_TREE = ("-c", "core.bigFileThreshold=1m", "diff-tree", "-r", "-M", "-l200", "--relative")
PATCH = ("-p", "--no-ext-diff", "--no-textconv", "--no-color")
CHANGELOG = re.compile(
    r"(?i)(^|/)(change(s|log)|news|history|release[-_]?notes)(\.(md|rst|txt|adoc))?$"
    r"|(^|/)(\.changeset|changelog(\.d)?|changes|news(fragments)?)/[^/]+\.(md|rst|txt|bugfix)$"
)
_WORTH_A_PATCH = (
    *(f"*{suffix}" for suffix in SUFFIXES),
    *(f":(icase)*{word}*" for word in ("change", "news", "history", "release")),
)
_BLOBS = re.compile(rb"\nindex (\w+)\.\.(\w+)")
_PLACE = re.compile(rb"-\S+ \+(\d+)")


class ChangedFile(NamedTuple):
    old_path: str
    path: str
    old_blob: str
    blob: str
    is_there: bool  # As a regular file, after the change.


class Hunk(NamedTuple):
    line: int  # The first added one, counted from 1. If none was added, the one before the gap.
    removed: list[bytes]
    added: list[bytes]


class Diffs:
    """Each commit is compared with its first parent."""

    def __init__(self, root: Path, timeout: float) -> None:
        self._root, self._timeout = root, timeout

    def files(self, commits: list[Commit]) -> dict[str, list[ChangedFile]]:
        changed: dict[str, list[ChangedFile]] = {commit.id: [] for commit in commits}
        words = iter(self._compare(commits, "--raw", "-z").decode(errors="surrogateescape").split("\0"))
        commit = ""
        for word in words:
            if not word.startswith(":"):
                commit = word
                continue
            _, mode, old_blob, blob, status = word.split()
            old_path = next(words)
            path = next(words) if status.startswith("R") else old_path
            changed[commit].append(ChangedFile(old_path, path, old_blob, blob, mode.startswith("100")))
        return changed

    def hunks(self, commits: list[Commit]) -> dict[tuple[str, str], list[Hunk]]:
        """Of code and changelogs, by the blobs before and after. That spares us git's quoting of paths."""
        output = self._compare(commits, *PATCH, "-U0", "--full-index", "--no-commit-id", "--", *_WORTH_A_PATCH)
        found = {}
        for patch in output.split(b"\ndiff --git "):
            heading, *hunks = patch.split(b"\n@@ ")
            if blobs := _BLOBS.search(heading):
                found[blobs[1].decode(), blobs[2].decode()] = [_hunk(text) for text in hunks]
        return found

    def blobs(self, names: Iterable[str]) -> dict[str, bytes]:
        wanted = list(dict.fromkeys(names))
        found = dict(zip(wanted, blobs_in(self._ask(wanted, "cat-file", "--batch")), strict=False))
        if len(found) < len(wanted):
            raise self._failure()
        return found

    def _compare(self, commits: list[Commit], *options: str) -> bytes:
        return self._ask([f"{one.id} {one.parents[0]}" for one in commits], *DIFF_TREE, "--stdin", *options)

    def _ask(self, lines: list[str], *arguments: str) -> bytes:
        if not lines:
            return b""
        given = "".join(f"{line}\n" for line in lines).encode()
        output = Question(self._root, *arguments, given=given, timeout=self._timeout).data()
        if output is None:
            raise self._failure()
        return output

    def _failure(self) -> MemError:
        return git_fault(self._root) or MemError(
            "git did not give the files of older commits, so their fixes are missing.",
            "If this is a partial clone, use one without --filter.",
        )


def _hunk(text: bytes) -> Hunk:
    heading, *lines = text.split(b"\n")
    place = _PLACE.match(heading)
    removed, added = ([line[1:] for line in lines if line.startswith(sign)] for sign in (b"-", b"+"))
    return Hunk(int(place[1]) if place else 0, removed, added)
