"""Nexus runs as a source of attempts. They are only ever read.

Where the project lay, and which build of a shell ran the check, are not compared: its own hashes decide.
"""

import os
import re
from graphlib import CycleError, TopologicalSorter
from typing import Any

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.storage import derived
from recall.project.root import Project, clean_path
from recall.project.wording import list_some
from recall.stores.bmad.files import NEXUS
from recall.stores.bmad.runs import AcceptedTask, read_run
from recall.stores.bmad.snapshots import Snapshots

_CACHE_VERSION = 1


class OutdatedError(MemError):
    def __init__(self, task_id: str, changed: list[str]) -> None:
        cause = f"The Nexus task {task_id} is outdated: {list_some(changed)} changed since it was verified."
        super().__init__(cause, "Restore that, or back the entry anew with: mem prove")
        self.changed = changed


class Nexus:
    """Each run is loaded once, and each file hashed once, so an instance describes one moment."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._snapshots = Snapshots(project)
        self._runs: dict[str, dict[str, Any] | MemError] = {}
        self._current: dict[tuple[str, str], AcceptedTask] = {}

    def has_run(self, run_id: str) -> bool:
        is_id = re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,63}", run_id)
        return bool(is_id) and self._project.path(f"{NEXUS}/runs/{run_id}.json").exists()

    def source(self, run_id: str, task_id: str) -> Json:
        """What a receipt records of an accepted, current task. Any other task raises `MemError`."""
        tasks: dict[str, AcceptedTask] = {}
        pending = [task_id]
        while pending:
            if (needed := pending.pop()) not in tasks:
                if (run_id, needed) not in self._current:
                    self._current[run_id, needed] = self._current_task(run_id, needed)
                tasks[needed] = self._current[run_id, needed]
                pending += tasks[needed].depends_on
        try:
            TopologicalSorter({name: task.depends_on for name, task in tasks.items()}).prepare()
        except CycleError as error:
            raise MemError(f"The Nexus task {task_id} rests on tasks that depend on each other.") from error
        return tasks[task_id].source

    def _current_task(self, run_id: str, task_id: str) -> AcceptedTask:
        tasks = self._tasks(run_id)
        if task_id not in tasks:
            raise MemError(f"The Nexus run {run_id} has no task {task_id}.", f"It has: {list_some(list(tasks))}")
        if isinstance(tasks[task_id], tuple):
            raise MemError(*tasks[task_id])
        task = AcceptedTask(*tasks[task_id])
        root = self._project.root
        changed = {path for path in task.required if not os.path.exists(f"{root}/{clean_path(path, 'path')}")}
        for paths, recorded in task.snapshots:
            changed |= {path for path, _ in self._snapshots.take(paths).items() ^ recorded.items()}
        if changed:
            raise OutdatedError(task_id, sorted(changed))
        return task

    def _tasks(self, run_id: str) -> dict[str, Any]:
        if run_id not in self._runs:
            try:
                self._runs[run_id] = self._load(run_id)
            except MemError as error:
                self._runs[run_id] = error
        loaded = self._runs[run_id]
        if isinstance(loaded, MemError):
            raise loaded
        return loaded

    def _load(self, run_id: str) -> dict[str, Any]:
        if not self.has_run(run_id):
            raise MemError(f"The Nexus run {run_id} is not in {NEXUS}/runs.", "Restore it.")
        project, label = self._project, f"{NEXUS}/runs/{run_id}.json"
        cache = project.cache / "nexus" / run_id
        return derived(project.path(label), cache, _CACHE_VERSION, lambda: read_run(project, label, run_id))
