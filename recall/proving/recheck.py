"""Running receipts' checks again, to renew or refute them."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.entries import Entry
from recall.code.checkout import Checkout
from recall.code.targets import clean_target, is_inside, join_target, overlap, split_target
from recall.entries.view import View
from recall.evidence.history import History, Step
from recall.evidence.kinds import Kind, RunStatus
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Reason, Receipt
from recall.project.root import MEMORY
from recall.project.wording import list_some
from recall.proving.attempts import (
    LOCAL_RUN,
    Snapshot,
    Task,
    explain_failure,
    record_attempt,
    take_snapshot,
    variables_for,
)
from recall.proving.checks import Check, checked_timeout, fill_placeholders, named_checks
from recall.proving.portable import portable_output
from recall.proving.receipts import describe_entry
from recall.proving.runner import Run, run_command
from recall.proving.trust import UntrustedError, current_check, trusted_command

_STALE = (Reason.STALE_SOURCE, Reason.STALE_ENTRY, Reason.REFUTED)


class Result(StrEnum):
    RENEWED = "renewed"
    CURRENT = "current"
    REFUTED = "refuted"
    NEEDS_REVIEW = "needs-review"
    UNTRUSTED = "untrusted"
    NOT_RUN = "not-run"
    SKIPPED = "skipped"


@dataclass
class Rechecked:
    id: str
    ref: str
    result: Result
    detail: str = ""
    remedy: str = ""
    changed: list[str] = field(default_factory=list)
    output: str | None = None

    @property
    def is_failure(self) -> bool:
        return self.result in (Result.REFUTED, Result.UNTRUSTED, Result.NOT_RUN)


class _Job(NamedTuple):
    receipt: Receipt
    entry: Entry
    history: History
    basis: Step
    task: Task
    guard_hashes: dict[str, str]
    gone_guards: list[str]

    def result(self, result: Result, detail: str = "", remedy: str = "", output: str | None = None) -> Rechecked:
        return Rechecked(self.receipt.id, self.entry.title, result, detail, remedy, self.basis.drift.changed, output)


class Recheck:
    def __init__(self, view: View, *, reaffirmed_by: str | None = None, timeout: float | None = None) -> None:
        self._project = view.project
        self.ledger = Ledger(view)
        self._reaffirmed_by = reaffirmed_by
        self._timeout = timeout and checked_timeout(timeout)

    def run(
        self,
        references: Sequence[str] = (),
        *,
        everything: bool = False,
        announce: Callable[[int, int, list[str]], None] | None = None,
    ) -> list[Rechecked]:
        """Recheck the named receipts, or else those that are stale. Each distinct command runs once."""
        results = []
        groups: dict[tuple[str, ...], list[_Job]] = defaultdict(list)
        named = [self.ledger.receipt(reference) for reference in references]
        for receipt in dict.fromkeys(named) or self.ledger.local.receipts:
            planned = self._plan(receipt, named=bool(named), everything=everything)
            if isinstance(planned, _Job):
                groups[planned.task.check.cwd, *planned.task.command].append(planned)
            elif planned:
                results.append(planned)
        for position, jobs in enumerate(groups.values(), 1):
            task = jobs[0].task
            if announce:
                announce(position, len(groups), task.command)
            snapshots = [take_snapshot(self._project, job.task) for job in jobs]
            timeout = max(job.task.check.timeout for job in jobs)
            variables = variables_for(self._project, snapshots)
            run = run_command(task.command, self._project.path(task.check.cwd), timeout, variables)
            results += [self._conclude(job, before, run) for job, before in zip(jobs, snapshots, strict=True)]
        return results

    def _plan(self, receipt: Receipt, *, named: bool, everything: bool) -> _Job | Rechecked | None:
        verdict, entry = self.ledger.verdict(receipt), self.ledger.entry_of(receipt)
        if receipt.origin != LOCAL:
            return Rechecked(receipt.id, receipt.heading, Result.SKIPPED, "Nexus ran its check.", verdict.remedy)
        if entry is None or verdict.reason not in (None, *_STALE):
            if verdict.reason == Reason.SUPERSEDED and not named:
                return None
            return Rechecked(receipt.id, receipt.heading, Result.SKIPPED, str(verdict.full_reason), verdict.remedy)
        if verdict.reason is None and not (named or everything):
            return None
        history = self.ledger.local.history(receipt)
        basis = history.basis(entry)
        checkout = self.ledger.local.checkout
        guards = _followed(basis.attempt["guards"], basis)
        gone = [guard for guard in guards if not checkout.hashes([guard])]
        if gone and not self._reaffirmed_by:
            return _without_guard(receipt, entry, basis, gone)
        followed = _followed(basis.attempt["scope"], basis)
        scope = sorted({place for target in followed for place in _surviving(checkout, target)})
        try:
            task = self._task(receipt, basis, scope, [guard for guard in guards if guard not in gone])
        except MemError as error:
            result = Result.UNTRUSTED if isinstance(error, UntrustedError) else Result.NOT_RUN
            return Rechecked(receipt.id, entry.title, result, error.cause, error.remedy, basis.drift.changed)
        return _Job(receipt, entry, history, basis, task, checkout.hashes(task.guards), gone)

    def _task(self, receipt: Receipt, basis: Step, scope: list[str], guards: list[str]) -> Task:
        check = Check.from_stored(basis.attempt["check"])
        check = current_check(check, named_checks(self._project) if check.name else {})
        check = check._replace(timeout=self._timeout or check.timeout)
        self._project.path(check.cwd)
        renames = basis.attempt["renames"]
        for old, new in basis.drift.moved.items():
            renames = {typed: new if now == old else now for typed, now in renames.items()} | {old: new}
        for new in renames.values():  # They come with a clone, and go into a trusted command.
            self._project.path(split_target(clean_target(new, "moved file"))[0])
        words = trusted_command(self._project, check)
        command = [new for word in words for new in self._renamed(word, check.cwd, renames, guards)]
        command = fill_placeholders(command, scope, guards)
        return Task(LOCAL_RUN, f"recheck-{receipt.id[:12]}", scope, guards, check, command, renames)

    def _renamed(self, word: str, cwd: str, renames: dict[str, str], guards: list[str]) -> list[str]:
        """An argument that names a file or test that has moved, pointed at every place that it went to."""
        path, separator, rest = word.partition("::")
        typed = posixpath.normpath(posixpath.join(cwd, path)).removeprefix(f"{self._project.root.as_posix()}/")
        named = join_target(typed, rest.partition("[")[0].replace("::", "."))
        is_there = (self._project.root / typed).exists()
        places = [
            split_target(new)[0]
            for old, new in renames.items()
            if split_target(old)[0] == typed and overlap([old], [named]) and (new in guards or not is_there)
        ]
        if not places:
            return [word]
        still_guards = is_there and any(is_inside(guard, named) for guard in guards)
        moved = [f"./{posixpath.relpath(place, cwd)}{separator}{rest}" for place in sorted(set(places) - {typed})]
        return [word, *moved] if still_guards or not moved else moved

    def _conclude(self, job: _Job, before: Snapshot, run: Run) -> Rechecked:
        output = portable_output(run.output, self._project.root)
        if run.status not in (RunStatus.PASSED, RunStatus.FAILED):
            cause, remedy = explain_failure({"status": run.status, "check": job.task.check.stored()})
            return job.result(Result.NOT_RUN, cause, remedy, output)
        if run.status == RunStatus.FAILED and job.gone_guards:
            return _without_guard(job.receipt, job.entry, job.basis, job.gone_guards)
        if before.guards != job.guard_hashes:  # An earlier check, or a person, was at work since the plan.
            return job.result(Result.NOT_RUN, "Its guard changed during the recheck.", "Run it again.")
        doubt = self._doubt(job)
        if run.status == RunStatus.FAILED:
            kind = None if job.history.is_refuted else Kind.REFUTATION
            remedy = f"Mend the code, or replace the entry: mem remember ... --supersedes {job.entry.id}"
            result = job.result(Result.REFUTED, f"Its check failed with exit status {run.exit_code}.", remedy, output)
        elif doubt and not self._reaffirmed_by:
            kind = Kind.CLEARANCE if job.history.is_refuted else None
            remedy = f"If the entry is still true: mem recheck --reaffirm {job.receipt.id[:8]}"
            result = job.result(Result.NEEDS_REVIEW, f"Its check passed, but {doubt}.", remedy)
        elif doubt or job.basis.drift.changed or job.history.is_refuted:
            kind = Kind.RENEWAL
            result = job.result(Result.RENEWED, f"Reaffirmed by {self._reaffirmed_by}." if doubt else "")
        else:
            kind, result = None, job.result(Result.CURRENT)
        if kind:
            attempt = record_attempt(self._project, job.task, before, run)
            if attempt["status"] != run.status:
                return job.result(Result.NOT_RUN, *explain_failure(attempt))
            self._record(kind, job, attempt, self._reaffirmed_by if doubt else None)
        return result

    def _doubt(self, job: _Job) -> str | None:
        """Why a pass would show nothing."""
        if job.basis.text_hash != job.entry.text_hash:
            return f"the entry has been edited, in {job.entry.file}:{job.entry.line}"
        if job.basis.drift.guards:
            return f"its guard has changed: {list_some(job.basis.drift.guards)}"
        if job.basis.drift.scope and not job.task.guards:
            return "it has no guard, so nothing shows that the check still tests the entry"
        return None

    def _record(self, kind: Kind, job: _Job, attempt: Json, reaffirmed_by: str | None) -> None:
        fields: Json = {
            "receiptId": job.receipt.id,
            "attemptId": attempt["id"],
            "sequence": job.history.sequence + 1,
        }
        if kind == Kind.RENEWAL:
            fields |= {"memory": describe_entry(job.entry), "reaffirmedBy": reaffirmed_by}
        with locked(self._project.path(MEMORY)):
            self.ledger.local.records.write(kind, fields)


def _followed(targets: Iterable[str], basis: Step) -> list[str]:
    """The targets where they are now. What has left a folder is named by itself."""
    moved = basis.drift.moved
    stayed = [target for target in targets if target not in moved]
    arrived = [new for old, new in moved.items() if any(is_inside(old, target) for target in targets)]
    return stayed + [new for new in arrived if not any(is_inside(new, target) for target in stayed)]


def _surviving(checkout: Checkout, target: str) -> Iterator[str]:
    """What is gone could never change again, so its namesakes and what was around it are watched instead."""
    if not checkout.hashes([target]):
        yield from checkout.namesakes(target)
    while target != "." and not checkout.hashes([target]):
        path, symbol = split_target(target)
        target = join_target(path, symbol.rpartition(".")[0]) if symbol else posixpath.dirname(path) or "."
    yield target


def _without_guard(receipt: Receipt, entry: Entry, basis: Step, gone: list[str]) -> Rechecked:
    """A command that fails for want of its test refutes nothing."""
    remedy = f"mem prove {entry.id} --supersedes {receipt.id[:8]} --scope PATH -- COMMAND"
    detail = f"The guard {list_some(gone)} is gone."
    return Rechecked(receipt.id, entry.title, Result.NEEDS_REVIEW, detail, remedy, basis.drift.changed)
