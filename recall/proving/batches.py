"""Running many tasks' checks in few calls. Nothing is recorded here."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from indexer.base.errors import MemError
from recall.project.root import Project
from recall.proving.attempts import Announce, Task, run_task
from recall.proving.runners import CheckRun, Finding, Result, batch_form, has_test
from recall.proving.runners.placeholders import GUARDS, SCOPE


class Observed(NamedTuple):
    position: int  # Of its task.
    run: CheckRun | None  # None if the command could not be put together.
    finding: Finding


def run_together(project: Project, tasks: Sequence[Task], announce: Announce) -> Iterator[list[Observed]]:
    """What each call showed, as soon as it has ended. Every task is in exactly one of the lists."""
    groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
    forms: dict[int, tuple[str, ...]] = {}
    for position, task in enumerate(tasks):
        if has_test(project.root, task.guards) and (form := batch_form(task.command, project.root, task.check.cwd)):
            forms[position] = form
            groups[task.check.cwd, form].append(position)
        else:
            groups[_call_of(task)].append(position)
    for positions in groups.values():
        while len({_call_of(tasks[position]) for position in positions}) > 1:
            # Only passes are taken from a shared run, since one test can break another, or stop the runner early.
            shared = _merged([tasks[position] for position in positions], forms[positions[0]])
            observed = _observe(project, shared, tasks, positions, announce)
            passed = [seen for seen in observed if seen.finding.result == Result.PASSED]
            failed = [seen.position for seen in observed if seen.finding.result == Result.FAILED]
            yield passed
            yield from _one_by_one(project, tasks, failed, announce)
            positions = [seen.position for seen in observed if seen.finding.result == Result.NOT_RUN]
            if not failed:  # Nothing stopped the runner, so another shared run would show no more.
                break
        yield from _one_by_one(project, tasks, positions, announce)


def _one_by_one(
    project: Project, tasks: Sequence[Task], positions: list[int], announce: Announce
) -> Iterator[list[Observed]]:
    calls: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for position in positions:
        calls[_call_of(tasks[position])].append(position)
    for alike in calls.values():
        shared = _merged([tasks[position] for position in alike], tasks[alike[0]].command)
        yield _observe(project, shared, tasks, alike, announce)


def _call_of(task: Task) -> tuple[object, ...]:
    """Equal for tasks that run the very same command."""
    scope = task.scope if SCOPE in task.command else []
    guards = task.guards if GUARDS in task.command else []
    return task.check.cwd, tuple(task.command), tuple(scope), tuple(guards)


def _merged(tasks: list[Task], command: Sequence[str]) -> Task:
    return tasks[0]._replace(
        command=list(command),
        scope=list(dict.fromkeys(target for task in tasks for target in task.scope)),
        guards=list(dict.fromkeys(guard for task in tasks for guard in task.guards)),
        check=tasks[0].check._replace(timeout=max(task.check.timeout for task in tasks)),
    )


def _observe(
    project: Project, shared: Task, tasks: Sequence[Task], positions: list[int], announce: Announce
) -> list[Observed]:
    try:
        run = run_task(project, shared, announce)
    except MemError as error:
        return [Observed(position, None, Finding.not_run(str(error))) for position in positions]
    return [Observed(position, run, run.finding(tasks[position].guards)) for position in positions]
