"""Which checks can share one call of their runner."""

import re
from collections.abc import Sequence
from pathlib import Path

from recall.code.declared import DeclaredTests
from recall.proving.runners.placeholders import GUARDS, JUNIT, SCOPE
from recall.proving.runners.recognition import recognise


def batch_form(command: Sequence[str], root: Path, cwd: str) -> tuple[str, ...] | None:
    """The command with one `{guards}` for the words that select tests. None unless every word is understood.

    The form runs only guards, so it stands for a check only if `has_test` holds for that check's guards.
    """
    runner = recognise(command, root, cwd)
    if runner.name in (None, "junit") or any(mark in word for word in command for mark in (SCOPE, JUNIT)):
        return None
    kept = []
    words = iter(runner.arguments)
    for word in words:
        name, equals, _ = word.partition("=")
        if word and re.fullmatch(runner.plain_flags, word):
            kept.append(word)
        elif name and re.fullmatch(runner.plain_options, name):
            kept += [word] if equals else [word, next(words, "")]
        elif word != GUARDS and (word.startswith("-") or not runner.is_selector(word)):
            return None
    return None if GUARDS in kept else (*runner.launcher, *kept, GUARDS)


def has_test(root: Path, guards: Sequence[str]) -> bool:
    return any(map(DeclaredTests(root).is_test, guards))
