"""Nexus runs as a source of attempts. They are only ever read.

Where the project lay, and which build of a shell ran the check, are not compared: its own hashes decide.
"""

import re
from graphlib import CycleError, TopologicalSorter
from typing import Any

from indexer.errors import MemError
from indexer.storage import MIB, read_text
from recall.bmad.files import NEXUS
from recall.bmad.javascript import has_hash, json_hash
from recall.bmad.snapshots import Snapshots
from recall.formats import Json, list_some, parse_object
from recall.project.root import Project

_ID = re.compile(r"[a-z0-9][a-z0-9_-]{0,63}")
_INTEGRATIONS = ("pending", "accepted", "rejected")
_EXECUTIONS = ("running", "blocked", "ambiguous", "completed", "failed", "cancelled")
_VERIFICATIONS = ("pending", "running", "passed", "failed", "ambiguous")
_MALFORMED = (KeyError, TypeError, AttributeError, IndexError, ValueError)


class OutdatedError(MemError):
    def __init__(self, task_id: str, changed: list[str]) -> None:
        cause = f"The Nexus task {task_id} is outdated: {list_some(changed)} changed since it was verified."
        super().__init__(cause, "Restore that, or back the entry anew with: mem prove")
        self.changed = changed


class Nexus:
    """Each run is loaded once, and each task judged once, so an instance describes one moment."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._snapshots = Snapshots(project)
        self._runs: dict[str, dict[str, tuple[Json, Json]] | MemError] = {}
        self._current: set[tuple[str, str]] = set()

    def has_run(self, run_id: str) -> bool:
        return bool(_ID.fullmatch(run_id)) and self._project.path(_run_file(run_id)).exists()

    def source(self, run_id: str, task_id: str) -> Json:
        """What a receipt records of an accepted, current task. Any other task raises `MemError`."""
        tasks = self._tasks(run_id)
        if task_id not in tasks:
            raise MemError(f"The Nexus run {run_id} has no task {task_id}.", f"It has: {list_some(list(tasks))}")
        try:
            for needed in _with_dependencies(tasks, task_id):
                if (run_id, needed) not in self._current:
                    self._check_current(*tasks[needed])
                    self._current.add((run_id, needed))
            return _source(run_id, *tasks[task_id])
        except (*_MALFORMED, CycleError) as error:
            raise _damaged(run_id) from error

    def _tasks(self, run_id: str) -> dict[str, tuple[Json, Json]]:
        """Each task's definition and state."""
        if run_id not in self._runs:
            try:
                self._runs[run_id] = self._load(run_id)
            except MemError as error:
                self._runs[run_id] = error
        loaded = self._runs[run_id]
        if isinstance(loaded, MemError):
            raise loaded
        return loaded

    def _load(self, run_id: str) -> dict[str, tuple[Json, Json]]:
        if not self.has_run(run_id):
            raise MemError(f"The Nexus run {run_id} is not in {NEXUS}/runs.", "Restore it.")
        envelope = parse_object(read_text(self._project.path(_run_file(run_id)), 32 * MIB), _run_file(run_id))
        try:
            run = envelope["run"]
            if not _is_sound(envelope, run_id):
                raise _damaged(run_id)
            return {task["id"]: (plan, task) for plan, task in zip(run["plan"]["tasks"], run["tasks"], strict=True)}
        except _MALFORMED as error:
            raise _damaged(run_id) from error

    def _check_current(self, definition: Json, task: Json) -> None:
        _check_passed_and_accepted(definition, task)
        verification = task["attempts"][-1]["verification"]
        changed = set()
        for paths, recorded in (
            (definition["resourceHashes"], definition["resourceHashes"]),
            (definition["scope"], verification["scopeHashes"]),
            (definition["artifacts"], verification["artifactHashes"]),
        ):
            changed |= {path for path, _ in self._snapshots.take(paths).items() ^ recorded.items()}
        changed |= {path for path in definition["artifacts"] if not self._project.path(path).exists()}
        commands = [*definition["checks"], *filter(None, [definition.get("execution")])]
        changed |= {command["cwd"] for command in commands if not self._project.path(command["cwd"]).is_dir()}
        changed |= self._changed_own_programs(commands, task["attempts"][-1])
        if changed:
            raise OutdatedError(task["id"], sorted(changed))

    def _changed_own_programs(self, commands: list[Json], attempt: Json) -> set[str]:
        """A check's program counts if it lay in the project, wherever the project was then."""
        old_root = str((attempt.get("baseline") or {}).get("repository") or self._project.root).replace("\\", "/")
        programs = {command["command"].replace("\\", "/"): command["commandHash"] for command in commands}
        own = {path[len(old_root) + 1 :]: was for path, was in programs.items() if path.startswith(f"{old_root}/")}
        own = {path: was for path, was in own.items() if not re.search(r"(^|/)(node_modules|\.?venv)/", path)}
        return {path for path, was in own.items() if self._snapshots.take([path]).get(path) != was}


def _run_file(run_id: str) -> str:
    return f"{NEXUS}/runs/{run_id}.json"


def _damaged(run_id: str) -> MemError:
    return MemError(f"{_run_file(run_id)} is damaged: its hashes or fields are wrong.", "Restore it from a copy.")


def _is_sound(envelope: Json, run_id: str) -> bool:
    run = envelope["run"]
    attempts = [(task, attempt) for task in run["tasks"] for attempt in task["attempts"]]
    return (
        envelope["schemaVersion"] == run["schemaVersion"] == 1
        and run["id"] == run_id
        and type(run["sequence"]) is int
        and has_hash(run, envelope["sha256"])
        and has_hash(run["plan"], run["planHash"])
        and [task["id"] for task in run["tasks"]] == [task["id"] for task in run["plan"]["tasks"]]
        and all(task["integration"] in _INTEGRATIONS for task in run["tasks"])
        and len({attempt["id"] for _, attempt in attempts}) == len(attempts)
        and all(_is_sound_attempt(attempt, run_id, task["id"]) for task, attempt in attempts)
    )


def _is_sound_attempt(attempt: Json, run_id: str, task_id: str) -> bool:
    return (
        (attempt["runId"], attempt["taskId"]) == (run_id, task_id)
        and isinstance(attempt["id"], str)
        and attempt["execution"] in _EXECUTIONS
        and attempt["verification"]["status"] in _VERIFICATIONS
        and type(attempt["verificationRounds"]) is int
        and attempt["verificationRounds"] >= 0
        and all(isinstance(attempt[key], list) for key in ("verificationHistory", "reconciliations"))
    )


def _with_dependencies(tasks: dict[str, tuple[Json, Json]], task_id: str) -> list[str]:
    """The task, then all that it depends on. A cycle raises."""
    graph: dict[str, list[str]] = {}
    pending = [task_id]
    while pending:
        if (needed := pending.pop()) not in graph:
            graph[needed] = tasks[needed][0]["dependsOn"]
            pending += graph[needed]
    return list(TopologicalSorter(graph).static_order())[::-1]


def _check_passed_and_accepted(definition: Json, task: Json) -> None:
    name = f"The Nexus task {task['id']}"
    attempt = task["attempts"][-1] if task["attempts"] else None
    if attempt and (attempt["execution"] in ("failed", "cancelled") or attempt["verification"]["status"] == "failed"):
        raise MemError(f"{name} failed in its last attempt.", "Have Nexus try it again.")
    if not attempt or not _has_passed(definition, attempt):
        raise MemError(f"{name} has not been verified.", "Verify it in Nexus, then accept it.")
    if task["integration"] != "accepted":
        raise MemError(f"{name} has not been accepted.", "Accept it in Nexus.")


def _has_passed(definition: Json, attempt: Json) -> bool:
    verification = attempt["verification"]
    if attempt["execution"] != "completed" or verification["status"] != "passed":
        return False
    environment = verification["environment"]
    return (
        (attempt.get("cancellation") or {}).get("status") != "requested"
        and verification["attemptId"] == attempt["id"]
        and environment["policy"] == "minimal-local-v1"
        and has_hash(environment["values"], environment["sha256"])
        and [check["id"] for check in verification["checks"]] == [check["id"] for check in definition["checks"]]
        and all(_is_clean_result(check, attempt["id"], environment) for check in verification["checks"])
    )


def _is_clean_result(check: Json, attempt_id: str, environment: Any) -> bool:
    is_this_attempt = check.get("attemptId") == attempt_id and check.get("environment") == environment
    return is_this_attempt and check.get("exitCode") == 0 and not check.get("error") and not check.get("signal")


def _source(run_id: str, definition: Json, task: Json) -> Json:
    attempt, integration = task["attempts"][-1], task["integrationReceipt"]
    verification = attempt["verification"]
    if (integration["attemptId"], integration["artifactHashes"]) != (attempt["id"], verification["artifactHashes"]):
        raise MemError(f"The Nexus task {task['id']} was accepted for an earlier attempt.", "Accept it again.")
    return {
        "kind": "nexus",
        "runId": run_id,
        "taskId": task["id"],
        "attemptId": attempt["id"],
        "verificationId": verification["id"],
        "verificationSha256": json_hash(verification),
        "acceptedAt": task["acceptedAt"],
        "artifactHashes": integration["artifactHashes"],
        "resourceHashes": definition["resourceHashes"],
        "scope": definition["scope"],
        "objective": definition["objective"],
        "baseline": attempt.get("baseline"),
    }
