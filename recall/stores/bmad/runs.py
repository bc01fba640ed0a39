"""Reading a Nexus run: all that can be told of its tasks without looking at the code."""

import re
from typing import Any, NamedTuple

from indexer.base.data import Json, parse_object
from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_text
from recall.project.root import Project
from recall.project.shapes import fits
from recall.stores.bmad.javascript import has_hash, json_hash

_INTEGRATIONS = ("pending", "accepted", "rejected")
_EXECUTIONS = ("running", "blocked", "ambiguous", "completed", "failed", "cancelled")
_VERIFICATIONS = ("pending", "running", "passed", "failed", "ambiguous")


class AcceptedTask(NamedTuple):
    depends_on: list[str]
    snapshots: list[tuple[list[str], dict[str, str]]]  # Paths, and the hashes that must be found under them.
    required: list[str]  # Paths that must exist.
    source: Json  # What a receipt records of it.


def read_run(project: Project, label: str, run_id: str) -> dict[str, Any]:
    """For each task, the fields of an `AcceptedTask` as a list, or the cause and remedy of its refusal."""
    envelope = parse_object(read_text(project.path(label), 32 * MIB), label)
    try:
        if _is_sound(envelope, run_id):
            pairs = zip(envelope["run"]["plan"]["tasks"], envelope["run"]["tasks"], strict=True)
            return {task["id"]: _verdict(run_id, definition, task) for definition, task in pairs}
    except (KeyError, TypeError, AttributeError, IndexError, ValueError):
        pass
    raise MemError(f"{label} is damaged: its hashes or fields are wrong.", "Restore it from a copy.")


def _verdict(run_id: str, definition: Json, task: Json) -> list[Any] | tuple[str, str]:
    try:
        _check_passed_and_accepted(definition, task)
        source = _source(run_id, definition, task)
    except MemError as error:
        return error.cause, error.remedy
    attempt = task["attempts"][-1]
    commands = [*definition["checks"], *filter(None, [definition.get("execution")])]
    protected = definition["resourceHashes"] | _own_programs(commands, attempt)
    snapshots = [
        (list(protected), protected),
        (definition["scope"], attempt["verification"]["scopeHashes"]),
        (definition["artifacts"], attempt["verification"]["artifactHashes"]),
    ]
    required = [*definition["artifacts"], *(command["cwd"] for command in commands)]
    names = [*definition["dependsOn"], *required, *definition["scope"]]
    if not fits(names, [str]) or not fits([hashes for _, hashes in snapshots], [{str: str}]):
        raise TypeError
    return [definition["dependsOn"], snapshots, required, source]


def _own_programs(commands: list[Json], attempt: Json) -> dict[str, str]:
    """A check's program counts only if it was part of the project, wherever the project lay then."""
    old_root = str((attempt.get("baseline") or {}).get("repository")).replace("\\", "/")
    programs = {command["command"].replace("\\", "/"): command["commandHash"] for command in commands}
    own = {path[len(old_root) + 1 :]: was for path, was in programs.items() if path.startswith(f"{old_root}/")}
    return {path: was for path, was in own.items() if not re.search(r"(^|/)(node_modules|\.?venv)/", path)}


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
