"""Globs as agents' rule files write them: `**` spans folders, braces list choices, and `*.py` fits at any depth."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache

_BRACES = re.compile(r"\{([^{}]*+)\}")
_MAX_CHOICES = 256


def matches(glob: str, path: str) -> bool:
    names = path.split("/")
    return any(_fits(parts, names) for parts in _choices(glob))


@lru_cache(maxsize=4096)
def _choices(glob: str) -> list[list[str]]:
    pending, choices = [glob], list[list[str]]()
    while pending and len(choices) < _MAX_CHOICES:
        pattern = pending.pop()
        if braces := _BRACES.search(pattern):
            pending += [pattern[: braces.start()] + choice + pattern[braces.end() :] for choice in braces[1].split(",")]
        else:
            choices.append(pattern.split("/") if "/" in pattern else ["**", pattern])
    return choices


def _fits(parts: list[str], names: list[str]) -> bool:
    taken = {0}  # How many of the path's names the parts so far can stand for.
    for part in parts:
        if part == "**":
            taken = set(range(min(taken), len(names) + 1))
        else:  # A folder may really be called `[id]`.
            taken = {at + 1 for at in taken if at < len(names) and (names[at] == part or fnmatchcase(names[at], part))}
        if not taken:
            return False
    return len(names) in taken
