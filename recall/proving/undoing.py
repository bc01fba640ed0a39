"""Red, then green: whether the guards pass with a change, and fail with its source part undone."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.code.edits import Change, find_change
from recall.code.reversal import undone_files
from recall.code.targets import split_target
from recall.code.trees import File
from recall.project.repositories import nearest_with
from recall.project.root import Project
from recall.project.wording import list_some
from recall.proving.attempts import Announce, Task
from recall.proving.past_tests import PastTests
from recall.proving.runners import Finding, Result
from recall.proving.scratch import Scratch, scratch_copy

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
    return Undoing(True, f"It passes with the change. Without it, this fails: {list_some(failed, 3)}", failed)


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

    trial = _Trial(project, task, change, undone, announce)
    green = trial.with_change()
    _require_pass(green, change)
    red = trial.without_change()
    if red.result is Result.NOT_RUN:
        raise MemError(
            f"With the change undone the guards did not run, which shows nothing. {red.cause}",
            "A test that also loads with the old code can show it; or narrow what is undone with --scope.",
        )
    failed = [test for test in red.failed if test in green.passed]
    # Go fails a test along with its subtest, which says more.
    failed = [test for test in failed if not any(other.startswith(f"{test}.") for other in failed)]
    if not failed:
        raise _passes_anyway(sorted(undone), is_past=bool(change.commit))
    if change.commit:
        return _failing_as_they_are_today(failed, PastTests(project, change, task.guards, green.passed), trial)
    return failed


class _Trial:
    """Each run has a copy of its own, so that nothing that an earlier one left behind can fail a test."""

    def __init__(
        self, project: Project, task: Task, change: Change, undone: dict[str, File | None], announce: Announce
    ) -> None:
        self._project, self._task, self._undone, self._announce = project, task, undone, announce
        self._commit = change.commit
        self._stamp: object = None

    def with_change(self, prepare: Callable[[Scratch], None] | None = None) -> Finding:
        with scratch_copy(self._project, commit=self._commit) as scratch:
            self._stamp = scratch.stamp
            return self._run(scratch, prepare, f"at {self._commit[:10]}" if self._commit else "in a copy")

    def without_change(self, prepare: Callable[[Scratch], None] | None = None) -> Finding:
        with scratch_copy(self._project, commit=self._commit) as scratch:
            if scratch.stamp != self._stamp:
                raise MemError("The code was edited while the check ran, so nothing was undone.", "Prove it again.")
            # Removals come first, since a file may give way to a folder.
            for path, file in sorted(self._undone.items(), key=lambda item: item[1] is not None):
                scratch.write(path, file)
            return self._run(scratch, prepare, "with the change undone")

    def _run(self, scratch: Scratch, prepare: Callable[[Scratch], None] | None, stage: str) -> Finding:
        if prepare:
            prepare(scratch)
        task = self._task
        checked = scratch.run(
            task.command,
            cwd=task.check.cwd,
            scope=task.scope,
            guards=task.guards,
            timeout=task.check.timeout,
            announce=lambda words: self._announce(words, f"{stage}, with today's test" if prepare else stage),
        )
        return checked.finding(task.guards)


def _failing_as_they_are_today(failed: list[str], past: PastTests, trial: _Trial) -> list[str]:
    """Of the tests that failed without a past fix. If all have been edited since, their new form is tried."""
    left = [test for test in failed if past.is_still_there(test)]
    if unchanged := [test for test in left if past.is_as_it_was(test)]:
        return unchanged
    update = partial(past.bring_up_to_date, left)
    passed = set(left).intersection(trial.with_change(update).passed) if left else set()
    if passed and (failing := [test for test in trial.without_change(update).failed if test in passed]):
        return failing
    raise MemError(
        f"Without the change {list_some(failed, 3)} failed, but that test has been edited or removed since, "
        "and today's form of it does not show the fix.",
        "See whether the lesson still holds.",
    )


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
