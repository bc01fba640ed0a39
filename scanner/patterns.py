"""Git's path patterns, as `.gitignore` and `.gitattributes` hold them.

A scan meets thousands of these files. Asking git, or compiling every pattern, would take longer than the scan itself,
so a pattern is tried only where its plain letters occur.
"""

import re
from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

MAX_LINES = 2000
_WILDCARD = re.compile(r"\[[^\]]{0,50}\]|[*?\[]")
_FOREIGN = re.compile(r"([-!]?)linguist-(?:generated|vendored)(?:=(\w+))?")


class Pattern(NamedTuple):
    hint: str  # Every name that fits holds this.
    name: str
    above: tuple[str, ...]  # The folders from the pattern's own file down to the name.
    folders_only: bool
    verdict: bool


class Patterns(NamedTuple):
    """Those in force in one folder: for each file that has some, its depth and its patterns."""

    layers: tuple[tuple[int, Sequence[Pattern]], ...] = ()

    def with_layer(self, folder: str, patterns: Sequence[Pattern]) -> "Patterns":
        return Patterns((*self.layers, (folder.count("/"), patterns))) if patterns else self

    def matching(self, folder: str, names: Sequence[str], *, are_folders: bool) -> set[str]:
        """The last pattern that fits a name decides. `folder` is empty, or ends with a slash."""
        found: set[str] = set()
        joined = "/".join(names)
        for depth, patterns in self.layers:
            for pattern in [pattern for pattern in patterns if pattern.hint in joined]:
                if (are_folders or not pattern.folders_only) and _leads_to(pattern.above, folder, depth):
                    fitting = {name for name in names if pattern.hint in name and _fits(name, pattern.name)}
                    found = found | fitting if pattern.verdict else found - fitting
        return found


def ignore_patterns(text: str) -> list[Pattern]:
    return _patterns((line.removeprefix("!"), line[0] != "!") for line in _lines(text))


def foreign_patterns(text: str) -> list[Pattern]:
    """The files that `.gitattributes` calls generated or vendored."""
    return _patterns(
        (glob, not mark[1] and mark[2] != "false")
        for glob, *attributes in map(str.split, _lines(text))
        for mark in filter(None, map(_FOREIGN.fullmatch, attributes))
    )


def _lines(text: str) -> list[str]:
    return [line for line in map(str.rstrip, text.split("\n")[:MAX_LINES]) if line and line[0] != "#"]


def _patterns(globs: Iterable[tuple[str, bool]]) -> list[Pattern]:
    return [_pattern(glob, verdict) for glob, verdict in globs if len(glob) <= 200 and glob.strip("/")]


@lru_cache(maxsize=20_000)
def _pattern(glob: str, verdict: bool) -> Pattern:
    path = re.sub(r"\\(.)", r"[\1]", glob.rstrip("/").replace("[^", "[!")).replace("[!]", "!")
    *above, name = path.removeprefix("/").split("/") if "/" in path else ("**", path)
    if name == "**":
        above, name = [*above, "**"], "*"
    return Pattern(max(_WILDCARD.split(name), key=len), name, tuple(above), glob.endswith("/"), verdict)


def _fits(name: str, glob: str) -> bool:
    """Most globs are a plain name, which need not be compiled."""
    return fnmatchcase(name, glob) if "*" in glob or "?" in glob or "[" in glob else name == glob


def _leads_to(above: tuple[str, ...], folder: str, depth: int) -> bool:
    if above == ("**",):
        return True
    names = folder.split("/")[depth:-1]
    taken = {0}  # How many of the names the parts so far can stand for.
    for part in above:
        if part == "**":
            taken = set(range(min(taken), len(names) + 1))
        else:
            taken = {at + 1 for at in taken if at < len(names) and _fits(names[at], part)}
        if not taken:
            return False
    return len(names) in taken
