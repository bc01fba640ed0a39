"""Running a proof's guards as they were recorded against today's code, in a scratch copy."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from indexer.base.errors import MemError
from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.targets import is_inside, split_target
from recall.code.trees import File
from recall.evidence.history import Step
from recall.project.root import Project
from recall.proving.attempts import Task
from recall.proving.restoring import Restoration, Restorer, pointed_at
from recall.proving.runners import Finding, OnStart, Result, run_check
from recall.proving.runners.placeholders import GUARDS
from recall.proving.scratch import Scratch, scratch_copy

MAX_BROKEN = 20  # Each edited guard costs a command that reports no tests one more run.
_NO_CODE = b"(]\n"  # In no language, and no JSON.


def run_as_recorded(project: Project, anchor: Step, task: Task, announce: OnStart | None = None) -> Finding:
    """`task` is the recheck's, for today's targets. Only a recorded guard that is seen to run passes or fails."""
    findings = []
    try:
        restorer = Restorer(Checkout(project), anchor, task.scope)
        with scratch_copy(project) as scratch:
            trial = _Trial(project, scratch, anchor, task, announce)
            for way in restorer.ways():
                findings.append(trial.run(way))
                if findings[-1].result is not Result.NOT_RUN:
                    return findings[-1]
    except MemError as error:
        return Finding.not_run(error.cause)
    if findings:
        return findings[0]
    return Finding.not_run("The recorded guard cannot be put back into today's file unchanged.")


class _Trial:
    def __init__(self, project: Project, scratch: Scratch, anchor: Step, task: Task, announce: OnStart | None) -> None:
        self._project = project
        self._scratch = scratch
        self._anchor = anchor
        self._task = task
        self._announce = announce

    def run(self, way: Restoration) -> Finding:
        with self._written(way.files):
            finding = self._run_restored(way, self._announce)
            if finding.result is Result.PASSED and not finding.saw_tests:
                return self._unless_unused(way, finding)
        if finding.result is Result.FAILED and self._fails_only_in_the_copy():
            return Finding.not_run("The check passes here, but not in a scratch copy, which lacks what git ignores.")
        return finding

    def _run_restored(self, way: Restoration, announce: OnStart | None = None) -> Finding:
        task, attempt = self._task, self._anchor.attempt
        places = {key: way.places.get(key, key) for key in attempt["guardHashes"]}
        folders = [self._anchor.drift.moved.get(guard, guard) for guard in attempt["guards"] if guard not in places]
        guards = folders + [place for place in places.values() if not any(is_inside(place, f) for f in folders)]
        command = pointed_at(task.command, task.check.cwd, places, task.renames)
        ran = self._scratch.run(
            command, cwd=task.check.cwd, scope=task.scope, guards=guards, timeout=task.check.timeout, announce=announce
        )
        return ran.finding(guards)

    def _unless_unused(self, way: Restoration, passed: Finding) -> Finding:
        """Without a report, the check may have run some other test. So it must fail when a restored one does."""
        if len(way.restored) > MAX_BROKEN:
            return Finding.not_run(f"The check reports no tests, and over {MAX_BROKEN} of its guards have changed.")
        for guard in way.restored:
            path, symbol = split_target(guard)
            failing = Source(path, way.files[path] or b"").with_failing(symbol) if symbol else None
            with self._written({path: failing or _NO_CODE}):
                if self._run_restored(way).result is Result.PASSED:
                    return Finding.not_run(f"The check passes even with {guard} broken, so it does not run that guard.")
        return passed

    def _fails_only_in_the_copy(self) -> bool:
        """Today's check tells a fault of the copy from one of the code."""
        task = self._task
        cwd, scope, guards, timeout = task.check.cwd, task.scope, task.guards, task.check.timeout
        files_are_gone = not any((self._project.root / split_target(guard)[0]).exists() for guard in guards)
        if not guards or (files_are_gone and GUARDS in task.command):
            return False
        in_copy = self._scratch.run(task.command, cwd=cwd, scope=scope, guards=guards, timeout=timeout)
        if in_copy.finding(guards).result is Result.PASSED:
            return False
        here = run_check(task.command, root=self._project.root, cwd=cwd, scope=scope, guards=guards, timeout=timeout)
        return here.finding(guards).result is Result.PASSED

    @contextmanager
    def _written(self, files: Mapping[str, bytes | None]) -> Iterator[None]:
        copy = Checkout(Project(self._scratch.root))
        for path in files:
            copy.project.path(path)  # Refuses a link out of the copy, such as one to a borrowed folder.
        before = {path: copy.read(path) for path in files}
        self._write(files)
        yield
        self._write(before)

    def _write(self, files: Mapping[str, bytes | None]) -> None:
        for path, data in files.items():
            is_script = data is not None and data.startswith(b"#!")  # If it was deleted, its mode went with it.
            self._scratch.write(path, File(data, is_executable=True) if data and is_script else data)
