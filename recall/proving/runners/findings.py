"""What a run of a check shows about some guards."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from indexer.base.text import one_line
from recall.evidence.kinds import RunStatus
from recall.project.wording import list_some
from recall.proving.runner import Run
from recall.proving.runners.cases import MISSING_PACKAGE, Case, Outcome

_KILLED_IN_A_SHELL = (129, 130, 137, 143)  # 128 plus SIGHUP, SIGINT, SIGKILL or SIGTERM.
_KILLED = re.compile(r"(?m)^make(\[\d+\])?: \*\*\* .*(Killed|Terminated|Error (137|143))$")
_NO_TESTS = re.compile(
    r"(?m)^(=* ?no tests ran in |Ran 0 tests in |running 0 tests$|No tests? (files )?found|# tests 0$"
    r"|=* ?(\d+ (skipped|deselected|xfailed|warnings?),? )+in \d|test result: ok\. 0 passed)"
    r"|\[no tests to run\]$|\[no test files\]$"
)
_SOME_TESTS = re.compile(r"(?m)\b[1-9]\d* (passed|failed|passing|failing)|^Ran [1-9]|^--- FAIL|^ok\s+\S+\s+\S+(\t.*)?$")
_NOT_BUILT = re.compile(
    r"(?m)(?<!\d)\d+ errors? during collection|\[(build|setup) failed\]$|^error: could not compile.*"
    r"|^\w*pytest.*: error: unrecognized arguments.*"
)
_NOT_INSTALLED = re.compile(
    r"(?m)^make(\[\d+\])?: \*\*\* (.*Error 12[67]$|No rule to make target.*)"
    r"|\bpython[\w.]*: No module named [\w.]+$|^npm (error|ERR!) Missing script.*"
)
_ERROR = re.compile(r"(?im)^(?!warning).{0,200}\berror\b(?!: usage).*(?:(?<=:)\s+.+)?")


class Result(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not-run"


class Finding(NamedTuple):
    result: Result
    cause: str  # A sentence, unless it passed.
    saw_tests: bool  # It rests on guards that are tests, and not merely on how the command ended.
    failed: list[str]
    passed: list[str]

    @classmethod
    def not_run(cls, cause: str) -> "Finding":
        return cls(Result.NOT_RUN, cause, False, [], [])


class CheckRun(NamedTuple):
    command: list[str]  # As a person would type it.
    run: Run
    runner: str | None = None  # None for an unknown command.
    cases: Sequence[Case] = ()
    tests: frozenset[str] = frozenset()  # The guards that are expected to run.

    def finding(self, guards: Sequence[str]) -> Finding:
        """For all of the guards that the check was run with, or for some of them."""
        if cause := _interruption(self.run):
            return Finding.not_run(cause)
        if self.runner is None:
            return _by_exit_status(self.run)
        by_guard = {guard: [case for case in self.cases if case.is_in(guard)] for guard in guards}
        tests = {guard: cases for guard, cases in by_guard.items() if cases or guard in self.tests}
        relevant = [case for cases in tests.values() for case in cases] if tests else self.cases
        failed, passed = _labels(relevant, Outcome.FAILED), _labels(relevant, Outcome.PASSED)
        if failed:
            return Finding(Result.FAILED, f"{list_some(failed)} failed.", bool(tests), failed, passed)
        for guard, cases in tests.items() if tests else [(None, self.cases)]:
            if cause := self._why_unproven(guard, cases):
                return Finding.not_run(cause)
        if self.run.exit_code and not any(case.outcome in (Outcome.FAILED, Outcome.BROKEN) for case in self.cases):
            return Finding.not_run(f"No test failed, but the check ended with exit status {self.run.exit_code}.")
        return Finding(Result.PASSED, "", bool(tests), [], passed)

    def _why_unproven(self, guard: str | None, cases: Sequence[Case]) -> str:
        around = [case for case in self.cases if guard and case.place.holds(guard)]
        if any(case.place.path.startswith(f"{guard}/") for case in cases):  # What has no place may be in this folder.
            around += [case for case in self.cases if not case.place.path]
        if broken := [case for case in [*cases, *around] if case.outcome == Outcome.BROKEN]:
            blamed = [case for case in [*broken, *self.cases] if case.outcome == Outcome.BROKEN and case.detail]
            return _could_not_run((blamed or broken)[0])
        if any(case.outcome == Outcome.PASSED for case in cases):
            return ""
        if cases or any(case.outcome == Outcome.SKIPPED for case in around):
            subject = f"The guard {guard}" if guard else "Every test"
            return f"{subject} was skipped, or is expected to fail."
        absence = f"The guard {guard} did not run." if guard else "No tests ran."
        if elsewhere := [case for case in self.cases if case.outcome == Outcome.BROKEN]:
            return f"{absence} {_could_not_run(elsewhere[0])}"
        if self.cases:
            return absence
        complaint = _complaint(self.run.output) if self.run.exit_code else ""
        return f"{absence} {self.runner} said: {complaint}" if complaint else f"{absence} {self.runner} reported none."


def _labels(cases: Sequence[Case], outcome: Outcome) -> list[str]:
    return list(dict.fromkeys(case.label for case in cases if case.outcome == outcome))


def _could_not_run(case: Case) -> str:
    return f"{case.label} could not run: {_sentence(case.detail or 'the run ended before it')}"


def _sentence(text: str) -> str:
    return text.strip()[:300].rstrip(".") + "."


def _complaint(output: str) -> str:
    """A line that ends with a colon is taken with the next one. With no error named, the last line has to do."""
    found = MISSING_PACKAGE.search(output) or _ERROR.search(output)
    said = one_line(found[0]) if found else output.strip().rpartition("\n")[2]
    return _sentence(said) if said else ""


def _interruption(run: Run) -> str:
    if run.status == RunStatus.TIMED_OUT:
        return "The check timed out."
    if run.status == RunStatus.NOT_STARTED:
        return "The check could not start."
    code = run.exit_code or 0
    if code < 0 or code in _KILLED_IN_A_SHELL or (code and _KILLED.search(run.output)):
        return "The check was killed."
    return ""


def _by_exit_status(run: Run) -> Finding:
    """An unknown command may still hide a runner, whose plainest signs are heeded."""
    signs = (pattern.search(run.output) for pattern in (MISSING_PACKAGE, _NOT_INSTALLED, _NOT_BUILT))
    if run.exit_code and (sign := next(filter(None, signs), None)):
        return Finding.not_run(f"The check could not run its tests: {_sentence(sign[0])}")
    if _NO_TESTS.search(run.output) and not _SOME_TESTS.search(run.output):
        return Finding.not_run("No tests ran.")
    if run.exit_code:
        return Finding(Result.FAILED, f"The check failed with exit status {run.exit_code}.", False, [], [])
    return Finding(Result.PASSED, "", False, [], [])
