"""From what the user typed to a task: its scope, its guards and its command."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from indexer.base.errors import MemError
from recall.code.changes import targets_of_change
from recall.code.checkout import Checkout
from recall.code.edits import Change, find_change
from recall.code.following import places_today
from recall.code.guards import guards_named_in
from recall.code.symbols.languages import LANGUAGE_NAMES, language_of
from recall.code.targets import split_target, typed_target
from recall.project.files import is_code
from recall.project.root import Project
from recall.project.wording import list_some
from recall.proving.attempts import LOCAL_RUN, Task
from recall.proving.checks import Check
from recall.proving.runners.placeholders import GUARDS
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
    commit: str | None = None,
    run_id: str = LOCAL_RUN,
) -> Task:
    for name in (run_id, task_id):
        if not re.fullmatch(r"\w[\w.-]{0,99}", name):
            raise MemError(f"{name!r} cannot name a run or a task.", "Use letters, digits, dots and dashes.")
    checkout = Checkout(project)
    scope = sorted({_existing(checkout, typed, "scope") for typed in scope})
    guards = sorted({_existing(checkout, typed, "guard") for typed in guards})
    command = trusted_command(project, check)
    change = _change_for(project, scope, since, commit)
    takes_guards = not guards and (not scope or commit or GUARDS in command)
    if not scope or takes_guards:
        source, tests = targets_of_change(project, change) if change or not scope else ([], [])
        if not scope and not source:
            raise _no_scope(since, commit, has_tests=bool(tests))
        source = [] if scope else source
        tests = tests if takes_guards else []
        if change and change.commit:
            places = places_today(checkout, change.commit, source + tests)
            source, tests = _still_there(source, places, "code"), _still_there(tests, places, "tests")
            change = change._replace(moves=tuple((then, now) for then, now in places.items() if then != now))
        scope, guards = scope or source, guards or tests
    inferred = tuple(guards) if takes_guards else ()
    guards += guards_named_in(checkout, command, check.cwd, scope, guards)
    return Task(run_id, task_id, scope, guards, check, command, {}, change, inferred)


def _change_for(project: Project, scope: list[str], since: str | None, commit: str | None) -> Change | None:
    try:
        change = find_change(project, since, commit)
    except MemError:
        if scope and not (since or commit):  # A named scope can be checked without git.
            return None
        raise
    return change._replace(within=tuple(scope)) if change else None


def _no_scope(since: str | None, commit: str | None, *, has_tests: bool) -> MemError:
    period = f"in {commit}" if commit else f"since {since or 'the last commit'}"
    return MemError(
        f"No {'code but tests' if has_tests else 'code'} has changed {period}, so there is no scope to take.",
        "Name one with --scope, or name a committed fix with --since HEAD~1 or --commit REV.",
    )


def _still_there(targets: list[str], places: dict[str, str], what: str) -> list[str]:
    found = sorted({places[target] for target in targets if target in places})
    if targets and not found:
        raise MemError(
            f"Nothing is left today of the {what} that the commit changed: {list_some(targets)}.",
            "Name what took its place with --scope and --guard.",
        )
    return found


def _existing(checkout: Checkout, typed: str, what: str) -> str:
    target = typed_target(checkout.project, typed, what)
    path, symbol = split_target(target)
    if not is_code(path):
        raise MemError(f"The {what} {path} is not code: it is memory, or a tool's cache.", "Name the code.")
    if not checkout.project.path(path).exists():
        raise MemError(f"The {what} {path} does not exist.", "Give a path from the project's root.")
    if symbol:
        checkout.outlines.refuse_large_file(path, what)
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
