"""One commit: proving it, undoing it, and following its receipt. `mem` is used only through `Memory`."""

import os
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from benchmarks.lifetime.measures import FIXES, is_called_a_fix
from benchmarks.lifetime.oracle import TIMEOUT, fingerprints, pytest_command, run_tests, unchanged_guards, weaken
from benchmarks.lifetime.results import REFUSED, Fix, Proof, Tests, Undoing, Weakening
from benchmarks.lifetime.scratch import Scratch
from recall import MemError, Memory
from recall.code.targets import is_test_file, split_target

MAX_SOURCE_FILES = 3  # More is a merged branch or a sweep, not one fix.
_NOT_SOURCE = re.compile(r"(^|/)(tests?|docs?|examples?)/|(^|/)(conftest|setup)\.py$")


class LeftOutError(Exception):
    """Why a commit does not count. It is decided before any later commit is looked at."""


class Trial:
    """The measures share whatever work they have in common."""

    def __init__(self, scratch: Scratch, commit: str, *, in_depth: bool) -> None:
        self._scratch = scratch
        self._in_depth = in_depth
        self._commit = commit
        self._fingerprints: dict[str, str] = {}
        self._states: dict[str, tuple[bool, bool]] = {}
        self._endings: dict[str, Fix] = {}

    def qualify(self, measure: str) -> None:
        """Raises `LeftOutError` unless the measure counts this commit."""
        self.qualify_by_its_change(measure)
        if isinstance(self._start, LeftOutError):
            raise self._start

    def qualify_by_its_change(self, measure: str) -> None:
        """The part of `qualify` that runs no test."""
        if not self.sources or not any(path.endswith(".py") and is_test_file(path) for path in self._changed):
            raise LeftOutError("does not change both source and tests")
        if len(self.sources) > MAX_SOURCE_FILES:
            raise LeftOutError(f"changes more than {MAX_SOURCE_FILES} source files")
        if measure == FIXES and not self._is_fix:
            raise LeftOutError("is not called a fix")

    def follow(self, later: dict[int, str]) -> Fix:
        """`later` has the commit at each distance."""
        start = self._start
        assert isinstance(start, Fix)
        files = {split_target(target)[0] for target in start.scope + start.guards}
        for commit in later.values():
            if commit not in self._states:
                self._scratch.visit(commit)
                untouched = files.isdisjoint(self._scratch.changed(self._commit, commit))
                self._states[commit] = untouched, self._is_eligible()
        last = later[max(later)]
        if last not in self._endings:
            self._endings[last] = self._ending(replace(start), last)
        return replace(
            self._endings[last],
            files_unchanged={distance: self._states[commit][0] for distance, commit in later.items()},
            eligible={distance: self._states[commit][1] for distance, commit in later.items()},
        )

    @cached_property
    def _changed(self) -> list[str]:
        return self._scratch.changed(f"{self._commit}^", self._commit)

    @cached_property
    def sources(self) -> list[str]:
        python_files = [path for path in self._changed if path.endswith(".py")]
        return [path for path in python_files if not is_test_file(path) and not _NOT_SOURCE.search(path)]

    @cached_property
    def _is_fix(self) -> bool:
        return is_called_a_fix(self._scratch, self._commit, self.sources)

    @cached_property
    def _start(self) -> Fix | LeftOutError:
        try:
            return self._try_at_its_commit()
        except LeftOutError as reason:
            return reason

    def _try_at_its_commit(self) -> Fix:
        scratch = self._scratch
        proof, scope, guards = self._prove(scratch.python)
        if not guards:
            raise LeftOutError("adds or edits no test")
        if proof.grade == REFUSED and self._run(guards) is not Tests.PASSED:
            raise LeftOutError("its tests do not pass here")
        scratch.keep_memory()
        self._fingerprints = fingerprints(scratch.root, guards)
        if not self._undo() or self._run(guards) is not Tests.FAILED:
            raise LeftOutError("its tests do not fail without it")
        subject = scratch.git("log", "-1", "--format=%s", self._commit).strip()
        fix = Fix(self._commit[:8], subject, scope, guards, proof, self._recheck_undone())
        if self._is_fix and self._in_depth:
            fix.weakened = self._weaken(guards)
            if any(path.startswith("src/") for path in self.sources):
                with scratch.editable_install() as python:
                    fix.editable_proof = self._prove(python)[0]
        return fix

    def _prove(self, python: str) -> tuple[Proof, list[str], list[str]]:
        """The proof, its scope and its guards. Only a fix's grade is measured, so only a fix is undone by `mem`."""
        self._scratch.start_at(self._commit)
        memory = Memory(self._scratch.root)
        entry = memory.remember("lesson", f"The fix in {self._commit[:8]}")
        command = [*pytest_command(python), "{guards}"]
        started, used = time.perf_counter(), _processor_time()
        try:
            record = memory.add_receipt(entry, command, since="HEAD~1", timeout=TIMEOUT, undo=self._is_fix).record
            grade, why = record["grade"], record.get("gradeReason") or ""
        except MemError as error:
            if "written" not in error.details:  # The check was never run.
                raise LeftOutError(f"refused: {error.cause}") from error
            record, grade, why = error.details["written"], REFUSED, error.cause
        proof = Proof(grade, why, round(time.perf_counter() - started, 2), round(_processor_time() - used, 2))
        return proof, record["scope"], record["guards"]

    def _weaken(self, guards: Sequence[str]) -> Weakening | None:
        """None if even the emptied tests fail without the fix, as when they import something that it added."""
        scratch = self._scratch
        scratch.visit(self._commit)
        weaken(scratch.root, guards)
        if not self._undo() or self._run(guards) is not Tests.PASSED:
            return None
        together = self._recheck_undone()

        scratch.visit(self._commit)
        weaken(scratch.root, guards)
        Memory(scratch.root).recheck()
        renewed = self._is_eligible()
        self._undo()
        return Weakening(together, renewed, self._recheck_undone())

    def _ending(self, fix: Fix, commit: str) -> Fix:
        scratch = self._scratch
        scratch.visit(commit)
        test_files = list(filter(is_test_file, scratch.git("ls-files", "-z").split("\0")))
        located = unchanged_guards(scratch.root, self._fingerprints, test_files)

        def run_as_recorded() -> Tests:
            if located is not None:
                return self._run(located)
            with scratch.files_from(self._commit, {split_target(guard)[0] for guard in fix.guards}):
                return self._run(fix.guards)

        fix.recorded_tests = run_as_recorded()
        fix.tests = Tests.CHANGED if located is None else fix.recorded_tests
        for row in Memory(scratch.root).recheck():
            fix.recheck, fix.recheck_detail, fix.changed = row.result, row.detail, row.changed
        fix.eligible_after_recheck = self._is_eligible()
        if fix.recorded_tests is Tests.PASSED and self._undo() and run_as_recorded() is Tests.FAILED:
            fix.undone_later = self._recheck_undone()
        return fix

    def _undo(self) -> bool:
        return self._scratch.undo(self._commit, self.sources)

    def _recheck_undone(self) -> Undoing:
        before = self._is_eligible()
        Memory(self._scratch.root).recheck()
        return Undoing(before, self._is_eligible())

    def _run(self, guards: Sequence[str]) -> Tests:
        return run_tests(self._scratch.python, self._scratch.root, guards)

    def _is_eligible(self) -> bool:
        return any(outcome.eligible for outcome in Memory(self._scratch.root).outcomes())


def _processor_time() -> float:
    used = os.times()
    return used.user + used.system + used.children_user + used.children_system
