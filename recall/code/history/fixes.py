"""What is kept of a past fix."""

from typing import Any, NamedTuple


class PastFix(NamedTuple):
    """Credentials in its texts are masked."""

    commit: str
    parent: str
    date: str  # As 2026-01-31.
    subject: str  # Of a merge that git or a forge worded, what its branch was about.
    message: str  # Of a merge, with the messages of its branch.
    pull_request: str  # Its title, or "".
    changelog: tuple[str, ...]  # The lines that it added.
    scope: tuple[str, ...]  # The source targets that it changed, as they were then.
    guards: tuple[str, ...]  # The tests that it added or changed, as they were then.
    is_revert: bool
    is_reverted: bool
    lines_changed: int  # In source code, without tests.


class Reading(NamedTuple):
    """What one step turned out to be. It depends on nothing that came later, so it is kept by commit."""

    moves: tuple[tuple[str, str], ...] = ()
    reverts: tuple[str, ...] = ()  # Commits, or subjects.
    branch: tuple[str, ...] = ()
    is_split: bool = False  # A wide merge, whose commits were read one by one.
    fix: tuple[Any, ...] = ()  # The fields of a `PastFix`.
    added: tuple[tuple[str, tuple[str, ...]], ...] = ()  # Telling lines, by path.
