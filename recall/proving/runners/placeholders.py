"""Filling in `{guards}` and `{scope}`. Each target becomes an argument of its own, so none is read as shell syntax."""

import posixpath
from collections.abc import Sequence

from indexer.base.errors import MemError
from recall.code.targets import split_target
from recall.project.wording import list_some
from recall.proving.runners.base import Runner

GUARDS, SCOPE, JUNIT = "{guards}", "{scope}", "{junit}"


def fill(runner: Runner, scope: Sequence[str], guards: Sequence[str]) -> None:
    values = {SCOPE: list(dict.fromkeys(runner.typed(split_target(target)[0]) for target in scope))}
    if GUARDS in runner.launcher + runner.arguments:
        values[GUARDS] = _spelled(runner, guards)
    runner.launcher = [filled for word in runner.launcher for filled in values.get(word, [word])]
    runner.arguments = [filled for word in runner.arguments for filled in values.get(word, [word])]


def _spelled(runner: Runner, guards: Sequence[str]) -> list[str]:
    tests = [guard for guard in guards if _runs(runner, guard)]
    if not tests and runner.name in (None, "junit"):  # Its tests may be of any kind: scripts, or tables of cases.
        tests = list(guards)
    elif not tests:
        tests = [test for guard in guards for test in _served_by(runner, split_target(guard)[0])]
    if not tests:
        among = f" among the guards ({list_some(guards)})" if guards else ""
        raise MemError(f"The command holds {GUARDS}, but there is no test{among}.", "Name one with --guard.")
    return runner.spell(list(dict.fromkeys(tests)))


def _runs(runner: Runner, target: str) -> bool:
    path = split_target(target)[0]
    return (path.endswith(runner.suffixes) or (runner.root / path).is_dir()) and runner.declared.is_test(target)


def _served_by(runner: Runner, path: str) -> list[str]:
    """The tests in a helper's own file, or else in the nearest folder around it that has any."""
    if _runs(runner, path):
        return [path]
    while True:
        path = posixpath.dirname(path)
        tests = [file for file in runner.declared.files_under(path) if _runs(runner, file)]
        if tests or not path:
            return tests
