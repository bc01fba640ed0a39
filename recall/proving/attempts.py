"""Attempts: running a task's check between two sets of hashes, and accepting the result."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from stat import S_ISDIR
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from recall.code.checkout import Checkout
from recall.code.edits import Change
from recall.code.targets import split_target
from recall.entries.templates import prepare_for_git
from recall.evidence.kinds import Kind, RunStatus
from recall.evidence.records import Records
from recall.project.root import MEMORY, Project
from recall.project.wording import list_some
from recall.proving.checks import Check
from recall.proving.portable import portable_output
from recall.proving.runner import Run
from recall.proving.runners import CheckRun, Finding, Result, run_check

LOCAL_RUN = "local"
_FAILED_NAMED = 20

# Told each command that is about to run, and what that run is for if it is not the plain one.
Announce = Callable[[Sequence[str], str], None]


class Task(NamedTuple):
    run_id: str
    task_id: str
    scope: list[str]
    guards: list[str]
    check: Check
    command: list[str]  # With this machine's paths, and with its placeholders.
    renames: dict[str, str]  # Where the files that the recorded command names have moved.
    change: Change | None = None  # What to undo.
    inferred_guards: tuple[str, ...] = ()  # Those that were taken from the change, and that nobody named.


class Snapshot(NamedTuple):
    scope: dict[str, str]
    guards: dict[str, str]
    twins: list[str]


class AttemptFailedError(MemError):
    def __init__(self, attempt: Json) -> None:
        super().__init__(*explain_failure(attempt))
        self.attempt = attempt
        self.details = {"written": attempt}


def verify(project: Project, task: Task, announce: Announce) -> Json:
    """Run the check and record the attempt. One that does not pass is recorded, then raised."""
    return record_attempt(project, passing_attempt(project, task, announce))


def passing_attempt(project: Project, task: Task, announce: Announce) -> Json:
    """The fields of an attempt that passed, not yet recorded. One that does not pass is recorded, then raised."""
    checkout = Checkout(project)
    before = take_snapshot(checkout, task)
    checked = run_task(project, task, announce)
    task, finding = without_idle_guards(task, checked)
    before = before._replace(guards=checkout.hashes(task.guards))
    # A recheck asks only about the guards, but nothing new is vouched for by a check that fails.
    run = checked.run if finding.result == Result.PASSED else judged(checked.run, finding)
    fields = with_changes_meanwhile(attempt_fields(project, task, before, run, finding), Checkout(project))
    if fields["status"] != RunStatus.PASSED:
        raise AttemptFailedError(record_attempt(project, fields))
    return fields


def without_idle_guards(task: Task, checked: CheckRun) -> tuple[Task, Finding]:
    """A change may also touch a test for another platform. That one is no guard, if others did run."""
    finding = checked.finding(task.guards)
    if finding.result == Result.NOT_RUN:
        idle = [guard for guard in task.inferred_guards if checked.finding([guard]).result == Result.NOT_RUN]
        rest = [guard for guard in task.guards if guard not in idle]
        if idle and checked.finding(rest).saw_tests:
            return task._replace(guards=rest), checked.finding(rest)
    return task, finding


def take_snapshot(checkout: Checkout, task: Task) -> Snapshot:
    scope, guards = checkout.hashes(task.scope), checkout.hashes(task.guards)
    return Snapshot(scope, guards, checkout.twins(scope | guards))


def run_task(project: Project, task: Task, announce: Announce) -> CheckRun:
    project.path(task.check.cwd)  # Refuses a folder outside the project.
    return run_check(
        task.command,
        root=project.root,
        cwd=task.check.cwd,
        scope=task.scope,
        guards=task.guards,
        timeout=task.check.timeout,
        variables=_without_fresh_bytecode(project, task),
        announce=lambda words: announce(words, ""),
    )


def judged(run: Run, finding: Finding) -> Run:
    """The run, with the status of the guards in place of the command's."""
    if run.status in (RunStatus.TIMED_OUT, RunStatus.NOT_STARTED):
        return run
    return run._replace(status=RunStatus(finding.result))


def attempt_fields(project: Project, task: Task, before: Snapshot, run: Run, finding: Finding) -> Json:
    fields: Json = {
        "runId": task.run_id,
        "taskId": task.task_id,
        "check": task.check.stored(),
        "scope": task.scope,
        "guards": task.guards,
        "scopeHashes": before.scope,
        "guardHashes": before.guards,
        "twins": before.twins,
        "renames": task.renames,
        "status": run.status,
        "exitCode": run.exit_code,
        "durationMs": run.milliseconds,
        "output": portable_output(run.output, project.root),
    }
    if finding.saw_tests:
        fields["sawTests"] = True
    if finding.failed:
        fields["failed"] = stored_names(finding.failed, project)
    if run.status == RunStatus.NOT_RUN:
        fields["cause"] = portable_output(finding.cause, project.root)
    return fields


def stored_names(tests: Sequence[str], project: Project) -> list[str]:
    return [portable_output(test, project.root) for test in tests[:_FAILED_NAMED]]


def with_changes_meanwhile(fields: Json, after: Checkout) -> Json:
    """A run says nothing of code that changed under it."""
    if fields["status"] in (RunStatus.PASSED, RunStatus.FAILED) and (changed := after.drift(fields).changed):
        return fields | {"status": RunStatus.CHANGED_MEANWHILE, "changed": changed}
    return fields


def record_attempt(project: Project, fields: Json) -> Json:
    records = Records(project)
    with locked(project.path(MEMORY)):
        prepare_for_git(project.path(MEMORY))
        last = last_attempt(records, fields["runId"], fields["taskId"])
        return records.write(Kind.ATTEMPT, {**fields, "sequence": last["sequence"] + 1 if last else 1})


def _without_fresh_bytecode(project: Project, task: Task) -> dict[str, str]:
    """Python knows bytecode by its source's size and second, so after a quick edit it could run the old code."""
    for path in {split_target(target)[0] for target in task.scope + task.guards}:
        with suppress(OSError):
            status = (project.root / path).stat()
            if S_ISDIR(status.st_mode) or (path.endswith(".py") and time.time() - status.st_mtime < 2):
                return {"PYTHONDONTWRITEBYTECODE": "1"}
    return {}


def last_attempt(records: Records, run_id: str, task_id: str) -> Json | None:
    attempts = records.about(Kind.ATTEMPT, f"{run_id}/{task_id}")
    return max(attempts, key=lambda attempt: (attempt["sequence"], attempt["ts"]), default=None)


def sound_attempt(project: Project, records: Records, run_id: str, task_id: str) -> Json:
    """The task's last attempt, if it passed and is still current."""
    if problems := records.damaged_attempts(f"{run_id}/{task_id}"):
        raise MemError(f"An attempt at {task_id} is damaged: {problems[0]}", "Restore it from git, or delete it.")
    attempt = last_attempt(records, run_id, task_id)
    again = f"Run: mem verify {task_id} --scope PATH -- COMMAND"
    if attempt is None:
        raise MemError(f"The task {task_id} of the run {run_id} has not been verified.", again)
    if attempt["status"] != RunStatus.PASSED:
        raise MemError(f"The last attempt at {task_id} failed. {explain_failure(attempt)[0]}", again)
    if changed := Checkout(project).drift(attempt).changed:
        raise MemError(f"The last attempt at {task_id} is outdated: {list_some(changed)} changed since.", again)
    return attempt


def accept(project: Project, task_id: str, run_id: str = LOCAL_RUN) -> Json:
    records = Records(project)
    with locked(project.path(MEMORY)):
        return accept_attempt(records, sound_attempt(project, records, run_id, task_id))


def accept_attempt(records: Records, attempt: Json) -> Json:
    if earlier := records.about(Kind.ACCEPTANCE, attempt["id"]):
        return earlier[0]
    fields = {"runId": attempt["runId"], "taskId": attempt["taskId"], "attemptId": attempt["id"]}
    return records.write(Kind.ACCEPTANCE, fields)


def how_to_start(output: str) -> str:
    """The remedy for a check that could not start, and said this."""
    if "No module named" in output:
        return "That Python lacks the test runner. Activate the project's environment, or name it: .venv/bin/python"
    return "See that the program is installed. It runs without a shell: give it, then each argument, unquoted."


def explain_failure(attempt: Json) -> tuple[str, str]:
    """The cause and the remedy."""
    status = attempt["status"]
    if status == RunStatus.TIMED_OUT:
        return f"The check timed out after {attempt['check']['timeout']:g} s.", "Allow more with --timeout."
    if status == RunStatus.NOT_STARTED:
        return "The check could not start.", how_to_start(attempt.get("output", ""))
    if status == RunStatus.CHANGED_MEANWHILE:
        cause = f"{list_some(attempt.get('changed', []))} changed while the check ran."
        return cause, "Run it again, or have git ignore what the check writes."
    if status == RunStatus.NOT_RUN:
        return (
            f"The check shows nothing. {attempt.get('cause', '')}".strip(),
            "See that the guards run, then try again.",
        )
    if failed := attempt.get("failed"):
        return f"The check failed in {list_some(failed, 3)}.", "Make it pass, then try again."
    return f"The check failed with exit status {attempt.get('exitCode')}.", "Make it pass, then try again."
