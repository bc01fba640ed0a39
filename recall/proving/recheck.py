"""Running receipts' checks again, to renew or refute them. However many it settles, a recheck writes one record."""

import time
from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.words import join_words
from recall.code.checkout import Checkout
from recall.code.targets import split_target
from recall.entries.view import View
from recall.evidence.advice import UNDONE
from recall.evidence.grades import Grade
from recall.evidence.kinds import Kind, RunStatus
from recall.evidence.ledger import Ledger
from recall.evidence.naming import receipts_named
from recall.evidence.rechecks import NewStep
from recall.project.root import MEMORY
from recall.project.wording import list_some
from recall.proving.attempts import Announce, attempt_fields, explain_failure, judged, with_changes_meanwhile
from recall.proving.batches import Observed, run_together
from recall.proving.checks import checked_timeout
from recall.proving.portable import portable_output
from recall.proving.receipts import describe_entry
from recall.proving.recheck_plan import Job, Rechecked, Result, plan
from recall.proving.recorded import run_as_recorded
from recall.proving.runner import Run
from recall.proving.runners import Finding, spelled_command
from recall.proving.runners import Result as Seen
from recall.proving.sources import capture

_SCOPE_SPELLED_OUT = 3
_RECORDED_TEST_FAILS = "The test as it was recorded fails on today's code."


class Recheck:
    def __init__(
        self, view: View, announce: Announce, *, reaffirmed_by: str | None = None, timeout: float | None = None
    ) -> None:
        self._view = view
        self._project = view.project
        self.ledger = Ledger(view)
        self._announce = announce
        self._reaffirmed_by = reaffirmed_by
        self._timeout = None if timeout is None else checked_timeout(timeout)
        self._steps: list[NewStep] = []
        self._recorded_says: dict[str, str] = {}  # By receipt, why its recorded test renewed nothing.

    def run(self, references: Sequence[str] = (), *, everything: bool = False, record: bool = True) -> list[Rechecked]:
        """Recheck the named receipts, or else those that are stale."""
        jobs, rows = self._plan(references, everything)
        try:
            waiting = []
            for job in jobs:
                if row := self._settle_by_recorded_test(job):
                    rows.append(row)
                else:
                    waiting.append(job)
            for call in run_together(self._project, [job.task_as_it_stands for job in waiting], self._announce):
                after = Checkout(self._project)
                rows += [self._conclude(waiting[seen.position], seen, after) for seen in call]
        finally:  # What was seen before an interruption is kept.
            if self._steps and record:
                with locked(self._project.path(MEMORY)):
                    self.ledger.local.records.write_recheck(self._steps)
        return rows

    def dry_run(self, references: Sequence[str] = (), *, everything: bool = False) -> list[Rechecked]:
        jobs, rows = self._plan(references, everything)
        for job in jobs:
            as_recorded = self._wants_recorded_test(job)
            row = job.row(Result.WOULD_RUN, "Its guard has changed, so it runs as recorded." if as_recorded else "")
            task = job.task
            try:
                row.command = spelled_command(
                    task.command, root=self._project.root, cwd=task.check.cwd, scope=task.scope, guards=task.guards
                )
            except MemError as error:
                row.detail = row.detail or error.cause
            row.holds = job.is_current
            rows.append(row)
        return rows

    def _plan(self, references: Sequence[str], everything: bool) -> tuple[list[Job], list[Rechecked]]:
        named = dict.fromkeys(
            receipt for reference in references for receipt in receipts_named(self._view, self.ledger, reference)
        )
        receipts = list(named or self.ledger.receipts.values())
        planned = [
            plan(self.ledger, receipt, verdict, named=bool(named), everything=everything, timeout=self._timeout)
            for receipt, verdict in zip(receipts, self.ledger.verdicts(receipts), strict=True)
        ]
        jobs = [job for job in planned if isinstance(job, Job)]
        return jobs, [row for row in planned if isinstance(row, Rechecked)]

    def _wants_recorded_test(self, job: Job) -> bool:
        return bool(job.edited_guards) and not job.is_entry_edited and not self._reaffirmed_by

    def _settle_by_recorded_test(self, job: Job) -> Rechecked | None:
        """None if today's tests should be run."""
        if self._wants_recorded_test(job):
            started = time.monotonic()
            finding = run_as_recorded(
                self._project, job.anchor, job.task, lambda words: self._announce(words, "as recorded")
            )
            if absence := self._absence_of_proof(job, finding):
                finding = Finding.not_run(absence)
            has_passed = finding.result == Seen.PASSED
            # It passed on this very code before, so a failure now is no mere change of interface.
            has_refuted = finding.result == Seen.FAILED and job.has_passed_here_as_recorded
            if has_passed or has_refuted:
                status = RunStatus.PASSED if has_passed else RunStatus.FAILED
                run = Run(status, 0 if has_passed else None, "", round((time.monotonic() - started) * 1000))
                attempt = attempt_fields(self._project, job.task, job.before, run, finding)
                return self._settle(job, attempt, finding, Checkout(self._project), as_recorded=True)
            self._recorded_says[job.receipt.id] = _about_recorded_test(finding)
        if job.gone_guards and not self._reaffirmed_by:
            return self._without_guard(job)
        return None

    def _conclude(self, job: Job, seen: Observed, after: Checkout) -> Rechecked:
        if seen.run is None:
            return self._without_guard(job) if job.gone_guards else job.row(Result.NOT_RUN, seen.finding.cause)
        run = judged(seen.run.run, seen.finding)
        attempt = attempt_fields(self._project, job.task_as_it_stands, job.before, run, seen.finding)
        if job.gone_guards and run.status != RunStatus.PASSED:
            return self._without_guard(job)
        return self._settle(job, attempt, seen.finding, after, as_recorded=False)

    def _settle(self, job: Job, attempt: Json, finding: Finding, after: Checkout, *, as_recorded: bool) -> Rechecked:
        attempt = with_changes_meanwhile(attempt, after)
        if attempt["status"] == RunStatus.FAILED:
            return self._refute(job, attempt)
        if attempt["status"] != RunStatus.PASSED:
            return job.row(Result.NOT_RUN, *explain_failure(attempt), attempt["output"])
        doubt, absence = None if as_recorded else job.doubt, self._absence_of_proof(job, finding)
        if absence and not job.edited_guards and not self._reaffirmed_by:
            remedy = f"See that it runs. To do without it: mem recheck --reaffirm {job.receipt.id[:8]}"
            return job.row(Result.NOT_RUN, absence, remedy, attempt["output"])
        if doubt and not self._reaffirmed_by:
            return self._leave_for_review(job, attempt, doubt)
        has_other_tests = bool(absence or (job.edited_guards and not as_recorded))
        grade = _grade(job, finding, has_other_tests=has_other_tests)
        return self._renew(job, attempt, grade, reaffirmed=bool(doubt or absence), as_recorded=as_recorded)

    def _absence_of_proof(self, job: Job, finding: Finding) -> str | None:
        """A guard that holds many tests passes with any one of them, but only some were seen to need the fix."""
        if not (job.failed_without and finding.result == Seen.PASSED and finding.saw_tests):
            return None
        # By the end of its name, since a test may have moved to another file, or into a group.
        endings = tuple(f".{split_target(test)[1] or test}" for test in job.failed_without)
        passed = (portable_output(test, self._project.root) for test in finding.passed)
        if any(f".{split_target(test)[1] or test}".endswith(endings) for test in passed):
            return None
        return f"What failed without the fix did not run: {list_some(job.failed_without, 3)}."

    def _refute(self, job: Job, attempt: Json) -> Rechecked:
        if not job.history.is_refuted:
            self._steps.append(_step(job, Kind.REFUTATION, attempt))
        detail = f"{explain_failure(attempt)[0]} So {UNDONE}."
        remedy = f"Mend the code, or replace the entry: mem remember ... --supersedes {job.entry.id}"
        return job.row(Result.REFUTED, detail, remedy, attempt["output"])

    def _leave_for_review(self, job: Job, attempt: Json, doubt: str) -> Rechecked:
        # A clearance lets an earlier pass on this same code count again. An edited test must not bring that about.
        if job.history.is_refuted and (job.basis.drift.changed or not job.edited_guards):
            self._steps.append(_step(job, Kind.CLEARANCE, attempt))
        detail = f"Its check passed, but {doubt}. {self._recorded_says.get(job.receipt.id, '')}".strip()
        reaffirm = f"mem recheck --reaffirm {job.receipt.id[:8]}"
        remedy = f"Read `mem show {job.entry.id} --diff`. If the entry is still true: {reaffirm}"
        return job.row(Result.NEEDS_REVIEW, detail, remedy)

    def _renew(self, job: Job, attempt: Json, grade: Grade, *, reaffirmed: bool, as_recorded: bool) -> Rechecked:
        if job.is_current and not reaffirmed and grade == job.basis.grade:
            row = job.row(Result.CURRENT)
        else:
            row = job.row(Result.RENEWED)
            step = _step(job, Kind.RENEWAL, attempt)._replace(memory=describe_entry(job.entry), grade=grade)
            if reaffirmed:
                row.detail = f"Reaffirmed by {self._reaffirmed_by}."
                if job.anchor.grade == Grade.PROVED and grade != Grade.PROVED:
                    row.detail += f" It is now {grade}, since today's guards were never seen to fail."
                sources = capture(self._project, job.entry, attempt["scope"], attempt["guards"])
                step = step._replace(reaffirmed_by=self._reaffirmed_by, sources=sources)
            elif as_recorded:
                fate = "is no longer there" if job.gone_guards else "has changed"
                guards = list_some(job.gone_guards or job.edited_guards)
                row.detail = f"The test passes as it was recorded. {guards} {fate}."
                step = step._replace(as_recorded=True)
            self._steps.append(step)
        row.holds, row.grade = True, grade
        return row

    def _without_guard(self, job: Job) -> Rechecked:
        """A command that fails for want of its test refutes nothing."""
        detail = f"The guard {list_some(job.gone_guards)} is gone. {self._recorded_says.get(job.receipt.id, '')}"
        remedy = _proving_anew(job)
        if self._recorded_says.get(job.receipt.id) == _RECORDED_TEST_FAILS:
            look = f"Read `mem show {job.entry.id} --diff`, and restore the fix if it was undone."
            remedy = f"{look} If the entry still holds, give it a test of today: {remedy}"
        return job.row(Result.NEEDS_REVIEW, detail.strip(), remedy)


def _step(job: Job, kind: Kind, attempt: Json) -> NewStep:
    return NewStep(job.receipt.id, kind, job.history.sequence + 1, attempt)


def _proving_anew(job: Job) -> str:
    """The command, with as much filled in as is known."""
    scope = job.task.scope if len(job.task.scope) <= _SCOPE_SPELLED_OUT else ["PATH"]
    check = ["--check", job.task.check.name] if job.task.check.name else ["--", "COMMAND"]
    targets = [word for target in scope for word in ("--scope", target)]
    return join_words(
        ["mem", "prove", job.entry.id, "--supersedes", job.receipt.id[:8], *targets, "--guard", "TEST", *check]
    )


def _grade(job: Job, finding: Finding, *, has_other_tests: bool) -> Grade:
    """A proof outlasts a renewal only with the very tests that were seen to fail."""
    if not finding.saw_tests:
        return Grade.CHECKED
    return Grade.PROVED if job.anchor.grade == Grade.PROVED and not has_other_tests else Grade.TESTED


def _about_recorded_test(finding: Finding) -> str:
    if finding.result == Seen.FAILED:
        return _RECORDED_TEST_FAILS
    return f"The test could not be run as it was recorded. {finding.cause}"
