"""Choosing the fixes of a history, proving each, and following its receipt."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from benchmarks.lifetime.measures import FIXES, TITLES, MainLine, is_called_a_fix
from benchmarks.lifetime.oracle import fingerprints, unchanged_guards
from benchmarks.lifetime.scratch import Scratch, scratch_copy
from indexer.base.errors import MemError
from recall import Memory
from recall.code.targets import is_test_file, split_target
from recall.entries.view import open_view
from recall.evidence.ledger import Ledger
from recall.project.root import Project
from recall.proving.attempts import AttemptFailedError
from recall.proving.checks import fill_placeholders
from recall.proving.planning import plan_task
from recall.proving.receipts import prove
from recall.proving.recheck import Recheck
from recall.proving.runner import run_command
from recall.proving.trust import typed_check

MAX_SOURCE_FILES = 3  # More is a merged branch or a sweep, not one fix.
TIMEOUT = 60
_NOT_SOURCE = re.compile(r"(^|/)(tests?|docs?|examples?)/|(^|/)(conftest|setup)\.py$")


class LeftOutError(Exception):
    """Why a commit does not count. It is decided before any later commit is looked at."""


@dataclass
class Undoing:
    """A receipt while its fix is undone and its tests fail."""

    eligible_before_recheck: bool
    eligible_after_recheck: bool


@dataclass
class Fix:
    commit: str
    subject: str
    scope: list[str]
    guards: list[str]
    undone_at_once: Undoing
    # By distance in commits.
    files_unchanged: dict[int, bool] = field(default_factory=dict)
    eligible: dict[int, bool] = field(default_factory=dict)
    # At the last distance.
    tests: str = ""  # changed, or else how the unchanged tests ran: passed, failed, timed-out
    recheck: str = ""
    changed: list[str] = field(default_factory=list)
    eligible_after_recheck: bool = False
    undone_later: Undoing | None = None


@dataclass
class History:
    name: str
    head: str
    measure: str
    fixes: list[Fix] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)


def replay(
    clone: Path, python: str, wanted: int, horizon: int, announce: Callable[[History, Fix], None]
) -> list[History]:
    """For each measure, the latest `wanted` commits that it counts and that have `horizon` more after them."""
    with scratch_copy(clone) as scratch:
        line = MainLine(scratch)
        histories = [History(clone.resolve().name, line.commits[0][:8], measure) for measure in TITLES]
        for position, commit in enumerate(line.commits[:-1]):
            trial = _Trial(scratch, python, commit)
            for history in histories:
                if len(history.fixes) == wanted or not (later := line.later(position, history.measure, horizon)):
                    continue
                try:
                    history.fixes.append(trial.follow(history.measure, later))
                except LeftOutError as reason:
                    history.left_out[str(reason)] = history.left_out.get(str(reason), 0) + 1
                else:
                    announce(history, history.fixes[-1])
        return histories


class _Trial:
    """One commit and its receipt. The measures share whatever work they have in common."""

    def __init__(self, scratch: Scratch, python: str, commit: str) -> None:
        self._scratch = scratch
        self._commit = commit
        self._command = [python, "-m", "pytest", "-qx", "--assert=plain", "--tb=line", "{guards}"]
        self._states: dict[str, tuple[bool, bool]] = {}
        self._followed: list[tuple[dict[int, str], Fix]] = []

    def follow(self, measure: str, later: dict[int, str]) -> Fix:
        sources = self._sources
        if measure == FIXES and not is_called_a_fix(self._scratch, self._commit, sources):
            raise LeftOutError("is not called a fix")
        for earlier, fix in self._followed:
            if earlier == later:
                return fix
        self._followed.append((later, self._follow(later)))
        return self._followed[-1][1]

    @cached_property
    def _sources(self) -> list[str]:
        changed = self._scratch.changed(f"{self._commit}^", self._commit)
        sources = [path for path in changed if path.endswith(".py") and not _is_not_source(path)]
        if not sources or not any(path.endswith(".py") and is_test_file(path) for path in changed):
            raise LeftOutError("does not change both source and tests")
        if len(sources) > MAX_SOURCE_FILES:
            raise LeftOutError(f"changes more than {MAX_SOURCE_FILES} source files")
        return sources

    @cached_property
    def _proof(self) -> tuple[list[str], list[str], dict[str, str], Undoing]:
        """The scope, the guards and their fingerprints, and how the receipt fares with the fix undone."""
        self._scratch.start_at(self._commit)
        scope, guards = self._prove()
        self._scratch.keep_memory()
        recorded = fingerprints(self._scratch.root, guards)
        undone = self._undo(guards)
        if undone is None:
            raise LeftOutError("its tests do not fail without it")
        return scope, guards, recorded, undone

    def _follow(self, later: dict[int, str]) -> Fix:
        scratch = self._scratch
        scope, guards, recorded, undone = self._proof
        subject = scratch.git("log", "-1", "--format=%s", self._commit).strip()
        fix = Fix(self._commit[:8], subject, scope, guards, undone)

        files = {split_target(target)[0] for target in scope + guards}
        for distance, commit in later.items():
            if commit not in self._states:
                scratch.visit(commit)
                self._states[commit] = files.isdisjoint(scratch.changed(self._commit, commit)), self._is_eligible()
            fix.files_unchanged[distance], fix.eligible[distance] = self._states[commit]

        scratch.visit(later[max(later)])
        test_files = list(filter(is_test_file, scratch.git("ls-files", "-z").split("\0")))
        located = unchanged_guards(scratch.root, recorded, test_files)
        fix.tests = "changed" if located is None else self._run(located)
        for row in Recheck(open_view(Project(scratch.root))).run():
            fix.recheck, fix.changed = row.result, row.changed
        fix.eligible_after_recheck = self._is_eligible()
        if located and fix.tests == "passed":
            fix.undone_later = self._undo(located)
        return fix

    def _prove(self) -> tuple[list[str], list[str]]:
        """What `mem prove ENTRY --since HEAD~1 -- COMMAND` does."""
        project = Project(self._scratch.root)
        entry = Memory(project.root).remember("lesson", f"The fix in {self._commit[:8]}")
        try:
            task = plan_task(project, "fix", typed_check(project, self._command, TIMEOUT), since="HEAD~1")
            if not task.guards:
                raise LeftOutError("adds or edits no test")
            view = open_view(project)
            prove(view, view.entry(entry), task)
        except AttemptFailedError as error:
            raise LeftOutError("its tests do not pass here") from error
        except MemError as error:
            raise LeftOutError(f"refused: {error.cause}") from error
        return task.scope, task.guards

    def _undo(self, guards: Sequence[str]) -> Undoing | None:
        """None if the fix cannot be undone here, or if its tests do not notice."""
        if not self._scratch.undo(self._commit, self._sources) or self._run(guards) != "failed":
            return None
        before = self._is_eligible()
        Recheck(open_view(Project(self._scratch.root))).run()
        return Undoing(before, self._is_eligible())

    def _run(self, guards: Sequence[str]) -> str:
        return run_command(fill_placeholders(self._command, [], guards), self._scratch.root, TIMEOUT).status

    def _is_eligible(self) -> bool:
        ledger = Ledger(open_view(Project(self._scratch.root)))
        (receipt,) = ledger.local.receipts
        return ledger.verdict(receipt).reason is None


def _is_not_source(path: str) -> bool:
    return is_test_file(path) or bool(_NOT_SOURCE.search(path))
