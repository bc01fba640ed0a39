"""The guards that a command names."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from indexer.base.errors import MemError
from recall.code.checkout import Checkout
from recall.code.declared import DeclaredTests
from recall.code.selections import selected_by_name
from recall.code.targets import clean_target, overlap, split_target
from recall.project.files import is_code
from recall.project.git import git
from recall.project.root import Project


def guards_named_in(
    checkout: Checkout, command: Sequence[str], cwd: str, scope: Sequence[str], given: Sequence[str] = ()
) -> list[str]:
    """Each file or test in the command that the given guards leave out. Of what is in the scope, only tests."""
    project = checkout.project
    declared = DeclaredTests(project.root)
    named = list(_targets(project, command, cwd))
    selected = selected_by_name(declared, command, cwd, [split_target(target)[0] for target in named])
    guards: list[str] = []
    for target in [*selected, *named]:
        with suppress(MemError, ValueError, OSError):
            path = split_target(target)[0]
            is_too_large = checkout.outlines.is_too_large_to_name(path)
            if is_too_large or clean_target(target, "guard") != target or not checkout.hashes([target]):
                target = path  # An inherited test has no symbol, and a title can be any text.
            is_source = overlap([target], scope) and not declared.is_test(target)
            if not is_source and not overlap([target], [*given, *guards]) and _is_own_file(project, path):
                guards.append(target)
    return guards


def _targets(project: Project, command: Sequence[str], cwd: str) -> Iterator[str]:
    for spelling in _spellings(command):
        path, separator, symbol = spelling.partition("::")
        with suppress(MemError, ValueError, OSError):
            relative = os.path.relpath(project.root / cwd / path, project.root)
            target = clean_target(relative + separator + symbol, "guard")
            if project.path(split_target(target)[0]).is_file():
                yield target


def _spellings(command: Sequence[str]) -> Iterator[str]:
    for position, argument in enumerate(command):
        if argument.startswith("-") or (position == 0 and not os.path.dirname(argument)):
            continue
        yield argument
        if position and command[position - 1] == "-c" and command[0].endswith("sh"):
            yield from argument.split()
        if re.fullmatch(r"\w+(\.\w+)*", argument):  # unittest's `tests.test_cache.Lru.test_get`
            parts = argument.split(".")
            for length in range(1, len(parts) + 1):
                yield "/".join(parts[:length]) + ".py::" + ".".join(parts[length:])


def _is_own_file(project: Project, path: str) -> bool:
    """An interpreter or a runner that is installed in the project differs from one machine to the next."""
    if not (is_code(path) and project.path(path).is_file()) or "node_modules" in path.split("/"):
        return False
    in_environment = ((project.root / path).parent.parent / "pyvenv.cfg").exists()
    return not in_environment and git(project.root, "check-ignore", "--", path) is None
