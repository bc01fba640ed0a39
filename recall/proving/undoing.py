"""Red, then green: whether the guards pass with a change, and fail with its source part undone."""

from collections.abc import Callable
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.code.edits import Change, find_change
from recall.code.reversal import undone_files
from recall.code.targets import split_target
from recall.project.repositories import nearest_with
from recall.project.root import Project
from recall.project.wording import list_some
from recall.proving.attempts import Task
from recall.proving.runners import Finding, Result
from recall.proving.scratch import Scratch, scratch_copy

Announce = Callable[[list[str], str], None]

_NAME_THE_FIX = "If the fix is committed, name it with --since REF or --commit REV."


class Undoing(NamedTuple):
    is_proved: bool
    why: str  # For the user, in whole sentences.
    failed: list[str]  # The tests that fail without the change.


def try_undoing(project: Project, task: Task, announce: Announce) -> Undoing:
    """What stands in the way is an answer too, so nothing is raised."""
    try:
        failed = _tests_that_need_the_change(project, task, announce)
    except MemError as error:
        return Undoing(False, str(error), [])
    verb = "fails" if len(failed) == 1 else "fail"
    return Undoing(True, f"With the change undone, {list_some(failed, 3)} {verb}.", failed)


def _tests_that_need_the_change(project: Project, task: Task, announce: Announce) -> list[str]:
    if nearest_with(project.root, ".git") is None:
        raise MemError("There is no git history, so there is no change to undo.")
    change = task.change or find_change(project)  # Where git failed, asking again says why.
    if change is None:
        raise MemError("Nothing has been committed yet, so there is no earlier code to go back to.")
    task = _as_it_was(task, change)
    undone = undone_files(project, change, task.guards)
    if not undone:
        raise _nothing_to_undo(change)
    if not task.guards:
        raise MemError("There is no guard that could fail without the change.", "Name the test with --guard.")

    with scratch_copy(project, commit=change.commit) as first:
        green = _run(first, task, announce, f"at {change.commit[:10]}" if change.commit else "in a copy")
    _require_pass(green, change)
    # A second copy, so that nothing that the first run left behind can fail a test.
    with scratch_copy(project, commit=change.commit) as second:
        if second.stamp != first.stamp:
            raise MemError("The code was edited while the check ran, so nothing was undone.", "Prove it again.")
        for path in sorted(undone, key=lambda path: undone[path] is not None):  # A file may give way to a folder.
            second.write(path, undone[path])
        red = _run(second, task, announce, "with the change undone")

    if red.result is Result.NOT_RUN:
        raise MemError(
            f"With the change undone the guards did not run, which shows nothing. {red.cause}",
            "A test that also loads with the old code can show it; or narrow what is undone with --scope.",
        )
    failed = [test for test in red.failed if test in green.passed]
    if red.result is not Result.FAILED or not failed:
        raise _passes_anyway(sorted(undone), is_past=bool(change.commit))
    return failed


def _run(scratch: Scratch, task: Task, announce: Announce, stage: str) -> Finding:
    checked = scratch.run(
        task.command,
        cwd=task.check.cwd,
        scope=task.scope,
        guards=task.guards,
        timeout=task.check.timeout,
        announce=lambda words: announce(words, stage),
    )
    return checked.finding(task.guards)


def _require_pass(finding: Finding, change: Change) -> None:
    if finding.result is Result.PASSED:
        if not finding.saw_tests:
            raise MemError("The command reported no tests, so undoing shows nothing.", "Have it write {junit}.")
        return
    cause = f"{list_some(finding.failed, 3)} failed." if finding.failed else finding.cause
    if change.commit:
        raise MemError(
            f"The check does not pass at {change.commit[:10]}, so the change was not undone. {cause}",
            "That commit may need other packages than those installed today.",
        )
    raise MemError(
        f"The check does not pass in a scratch copy, so the change was not undone. {cause}",
        "It may need what the copy lacks: git's own folder, or large ignored files.",
    )


def _passes_anyway(undone: list[str], *, is_past: bool) -> MemError:
    first = "So they don't show the fix here." if is_past else "Add a test that fails without the fix."
    copy = "Or they may run an installed or built copy, and not this code"
    in_src = any(path.startswith("src/") and path.endswith(".py") for path in undone)
    return MemError(
        f"The guards also pass with the change to {list_some(undone, 3)} undone.",
        f"{first} {copy}: install the project with `pip install -e .`" if in_src else f"{first} {copy}.",
    )


def _nothing_to_undo(change: Change) -> MemError:
    what = "nothing in the scope" if change.within else "nothing but tests"
    if change.commit:
        return MemError(f"There is nothing to undo: {change.commit[:10]} changes {what}.", "Name the fix's commit.")
    return MemError(f"There is nothing to undo: {what} has changed since {change.base[:10]}.", _NAME_THE_FIX)


def _as_it_was(task: Task, change: Change) -> Task:
    """With the names that its targets had at the change's commit."""
    former = {now: then for then, now in change.moves}
    files = {split_target(now)[0]: split_target(then)[0] for now, then in former.items()}
    parts = (word.partition("::") for word in task.command)
    return task._replace(
        scope=[former.get(target, target) for target in task.scope],
        guards=[former.get(target, target) for target in task.guards],
        command=[files.get(path, path) + separator + test for path, separator, test in parts],
    )
