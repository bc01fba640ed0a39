"""From what the user typed to a task: its scope, its guards and its command."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from indexer.base.errors import MemError
from recall.code.changes import targets_of_change
from recall.code.checkout import Checkout
from recall.code.guards import guards_named_in
from recall.code.symbols.languages import LANGUAGE_NAMES, language_of
from recall.code.targets import split_target, typed_target
from recall.project.files import is_code
from recall.project.root import Project
from recall.proving.attempts import LOCAL_RUN, Task
from recall.proving.checks import Check, fill_placeholders
from recall.proving.trust import trusted_command

NO_GUARD = (
    "This receipt has no guard, so it cannot renew itself when its code changes. "
    "Next time name the test, in the command or with --guard."
)


def plan_task(
    project: Project,
    task_id: str,
    check: Check,
    scope: Sequence[str] = (),
    guards: Sequence[str] = (),
    *,
    since: str | None = None,
    run_id: str = LOCAL_RUN,
) -> Task:
    for name in (run_id, task_id):
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise MemError(f"{name!r} cannot name a run or a task.", "Use letters, digits, dots and dashes.")
    checkout = Checkout(project)
    scope = sorted({_existing(checkout, typed, "scope") for typed in scope})
    guards = sorted({_existing(checkout, typed, "guard") for typed in guards})
    command = trusted_command(project, check)
    if not scope:
        scope, changed_tests = targets_of_change(project, since)
        guards = guards or changed_tests
    guards += guards_named_in(checkout, command, check.cwd, scope + guards)
    return Task(run_id, task_id, scope, guards, check, fill_placeholders(command, scope, guards), {})


def _existing(checkout: Checkout, typed: str, what: str) -> str:
    target = typed_target(checkout.project, typed, what)
    path, symbol = split_target(target)
    if not is_code(path):
        raise MemError(f"The {what} {path} is not code: it is memory, or a tool's cache.", "Name the code.")
    if not checkout.project.path(path).exists():
        raise MemError(f"The {what} {path} does not exist.", "Give a path from the project's root.")
    if checkout.hashes([target]):
        return target
    if not symbol:
        raise MemError(f"The {what} {target} holds no file that can be read and that git does not ignore.")
    whole_file = f"Use the whole file: --{what} {path}"
    if language_of(path) is None:
        raise MemError(f"Symbols are read in {LANGUAGE_NAMES}, and {path} is in none of them.", whole_file)
    names = [name for name in checkout.outlines.of(path) if name]
    near = [name for name in names if name.endswith(f".{symbol}")] or get_close_matches(symbol, names, 5, 0.5)
    remedy = f"Near names: {', '.join(near or names[:8])}." if names else whole_file
    raise MemError(f"There is no symbol {symbol} in {path}.", remedy)
