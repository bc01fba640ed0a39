"""Proving many past fixes in few runs. Nothing is recorded here."""

from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.code.checkout import Checkout
from recall.evidence.kinds import RunStatus
from recall.project.root import Project
from recall.project.wording import counted
from recall.proving.attempts import Announce, Task, attempt_fields, how_to_start, take_snapshot, without_idle_guards
from recall.proving.batches import run_together
from recall.proving.cancelling import Cancellation, current_cancellation
from recall.proving.checks import Check
from recall.proving.planning import plan_task
from recall.proving.runners import Result, batch_form, has_test
from recall.proving.runners.recognition import recognise
from recall.proving.undoing import Undoing, try_undoing


class Proof(NamedTuple):
    commit: str
    attempt: Json  # Today's run.
    undoing: Undoing


class Failure(NamedTuple):
    commit: str
    reason: str
    runner_gave_up: bool = False  # It failed before any test.


class _Passing(NamedTuple):
    commit: str
    task: Task
    attempt: Json


def try_fixes(
    project: Project, commits: Sequence[str], check: Check, announce: Announce, jobs: int
) -> Generator[Proof | Failure, None, None]:
    """One result for each commit, as soon as it is known. Closing the iterator ends the checks that are running."""
    tasks: dict[str, Task] = {}
    for commit in commits:
        try:
            tasks[commit] = _plan(project, commit, check)
        except MemError as error:
            yield Failure(commit, error.cause)
    passing, today = [], list(_today(project, tasks, announce))
    stalled = [result for result in today if isinstance(result, Failure) and result.runner_gave_up]
    if stalled and len(stalled) == len(today):  # No fix is to blame, so none is noted as failed.
        raise MemError(f"The check ran no test at all. {stalled[0].reason}", "Make it run here, then try again.")
    for result in today:
        if isinstance(result, Failure):
            yield result
        else:
            passing.append(result)
    if passing:
        yield from _at_their_commits(project, passing, announce, jobs)


def _plan(project: Project, commit: str, check: Check) -> Task:
    task = plan_task(project, f"learn-{commit[:12]}", check, commit=commit)
    if not has_test(project.root, task.guards):
        raise MemError("It changed no test that is still there, so nothing could fail without it.")
    # A bare `pytest` would run the whole suite twice for each fix, though only the guards count.
    form = batch_form(task.command, project.root, check.cwd)
    return task._replace(command=list(form)) if form and list(form[:-1]) == task.command else task


def _today(project: Project, tasks: dict[str, Task], announce: Announce) -> Iterator[_Passing | Failure]:
    commits, planned, checkout = list(tasks), list(tasks.values()), Checkout(project)
    snapshots = [take_snapshot(checkout, task) for task in planned]
    if planned:
        announce(planned[0].command, f"today's tests of {counted(len(planned), 'fix', 'fixes')}")
    for observed in run_together(project, planned, _quietly):
        for position, checked, finding in observed:
            commit, task, before = commits[position], planned[position], snapshots[position]
            if checked and checked.run.status == RunStatus.NOT_STARTED:
                cause = f"The check could not start: {checked.run.output.strip()[-300:]}"
                raise MemError(cause, how_to_start(checked.run.output))
            if checked:
                task, finding = without_idle_guards(task, checked)
            if checked and checked.runner and checked.run.exit_code and not checked.cases:
                yield Failure(commit, finding.cause, runner_gave_up=True)
            elif not checked or finding.result != Result.PASSED:
                yield Failure(commit, f"Its tests do not pass today. {finding.cause}")
            elif not finding.saw_tests:
                yield Failure(commit, "The command reported no tests. Call a runner, or have it write {junit}.")
            else:
                run = checked.run._replace(status=RunStatus.PASSED, exit_code=0)
                before = before._replace(guards=checkout.hashes(task.guards))
                yield _Passing(commit, task, attempt_fields(project, task, before, run, finding))


def _at_their_commits(
    project: Project, passing: list[_Passing], announce: Announce, jobs: int
) -> Iterator[Proof | Failure]:
    first = passing[0].task
    announce(first.command, "each at its commit, then with the fix undone")
    if recognise(first.command, project.root, first.check.cwd).name == "cargo":
        jobs = 1  # Only one copy at a time gets the dependencies that are built already.
    cancellation = Cancellation(current_cancellation().follow)

    def undo(fix: _Passing) -> Proof | Failure:
        with cancellation.watching():
            undoing = try_undoing(project, fix.task, _quietly)
        return Proof(fix.commit, fix.attempt, undoing) if undoing.is_proved else Failure(fix.commit, undoing.why)

    workers = ThreadPoolExecutor(jobs)
    try:
        with current_cancellation().ending_with(cancellation.cancel):
            for done in as_completed([workers.submit(undo, fix) for fix in passing]):
                yield done.result()
    finally:
        cancellation.cancel()
        workers.shutdown(cancel_futures=True)  # It waits until the scratch copies are removed.


def _quietly(command: Sequence[str], purpose: str) -> None:
    """Each stage is announced once, in place of its many runs."""
