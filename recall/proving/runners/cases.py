"""What a runner reported, in one form for all runners."""

import re
from enum import StrEnum
from typing import NamedTuple

from recall.code.targets import split_target
from recall.project.root import is_under

# How Python, Node, Vite and Java say that something is not installed.
MISSING_PACKAGE = re.compile(
    r"(?m)^ {0,8}(?:E +|\w*Error(?: \[\w+\])?: |java\.lang\.)?"
    r"((?:ModuleNotFoundError|NoClassDefFoundError|Cannot find (?:module|package) "
    r"|Failed to (?:load url|resolve import) ).*)"
)


class Outcome(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    SKIPPED = "skipped"  # Also what was expected to fail, or is yet to be written.
    BROKEN = "broken"  # It could not be collected, built or set up, or it never came to an end.


class Place(NamedTuple):
    path: str  # From the project's root. Empty if it is unknown.
    names: tuple[str, ...] = ()  # Groups, then the test. With none, it is the whole file or folder.

    def is_in(self, guard: str) -> bool:
        path, symbol = split_target(guard)
        if not symbol:
            return bool(self.path) and is_under(self.path, path)
        # By whole names, since a title may hold dots. A symbol has a title as it is written, with its escapes.
        enclosing = (".".join(self.names[:length]) for length in range(1, len(self.names) + 1))
        return self.path == path and re.sub(r"\\(['\"\\])", r"\1", symbol) in enclosing

    def holds(self, guard: str) -> bool:
        path, symbol = split_target(guard)
        if not self.names:
            return bool(self.path) and is_under(path, self.path)
        return self.path == path and symbol.startswith(".".join(self.names) + ".")


class Case(NamedTuple):
    place: Place
    outcome: Outcome
    detail: str = ""
    inherited_from: Place | None = None

    @property
    def label(self) -> str:
        return "::".join(filter(None, [self.place.path, ".".join(self.place.names)])) or "The run"

    def is_in(self, guard: str) -> bool:
        return self.place.is_in(guard) or (self.inherited_from is not None and self.inherited_from.is_in(guard))


def failure(place: Place, message: str) -> Case:
    """A test that ended in an error. One that lacks a package says nothing about the code."""
    missing = MISSING_PACKAGE.search(message)
    return Case(place, Outcome.BROKEN, missing[1]) if missing else Case(place, Outcome.FAILED)


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[0-9;]*m|\x1b\(B|\r(?=\n)", "", text)


def first_line(message: str) -> str:
    missing = MISSING_PACKAGE.search(message)
    return missing[1] if missing else message.strip().partition("\n")[0]
