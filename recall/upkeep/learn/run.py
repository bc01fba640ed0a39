"""One run of learning: each fix is proved first, and stored only then."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.entries import Entry
from recall.code.checkout import Checkout
from recall.code.history import FixHistory
from recall.entries.remember import format_section, project_destination, remember
from recall.entries.view import View, undated
from recall.project.root import EVIDENCE, Project
from recall.project.wording import counted, list_some
from recall.proving.attempts import Announce
from recall.proving.checks import Check
from recall.proving.receipts import record_proof
from recall.upkeep.learn.candidates import Candidate, ranked
from recall.upkeep.learn.failures import Failures
from recall.upkeep.learn.learnt import COMMIT_FIELD, LearntCommits
from recall.upkeep.learn.trials import Failure, Proof, try_fixes


class Result(StrEnum):
    PROVED = "proved"
    NOT_PROVED = "not-proved"
    ALREADY_LEARNT = "already-learnt"


@dataclass
class Learnt:
    commit: str
    title: str
    scope: list[str]
    guards: list[str]
    result: Result
    reason: str  # What was seen, or what stood in the way.
    id: str | None = None  # The lesson's.
    receipt_id: str | None = None

    @classmethod
    def of(cls, fix: Candidate, result: Result, reason: str, entry_id: str | None = None) -> "Learnt":
        return cls(fix.commit, fix.title, fix.scope, fix.guards, result, reason, entry_id)


class Learning:
    def __init__(self, project: Project, open_view: Callable[[], View], check: Check) -> None:
        self._project, self._open_view, self._check = project, open_view, check
        self._failures = Failures(project)
        self.warnings: list[str] = []

    def choose(self, history: FixHistory, limit: int, *, retry: bool) -> list[Candidate]:
        """What an earlier run left half stored, and then the best of the rest."""
        learnt = LearntCommits(self._open_view())
        passed_over = 0

        def worth_trying() -> Iterator[Candidate]:
            nonlocal passed_over
            unproved = (_as_candidate(commit, entry) for commit, entry in learnt.unproved().items())
            for fixes in (unproved, (candidate for _, candidate in ranked(self._project, history, learnt))):
                for fix in fixes:
                    if retry or not self._failures.with_check(fix.commit, self._check):
                        yield fix
                    else:
                        passed_over += 1

        chosen = list(islice(worth_trying(), limit))
        if passed_over:
            self.warnings.append(
                f"Passed over {counted(passed_over, 'fix', 'fixes')} that this command did not prove before. "
                "To try again, name the commit, or give --retry."
            )
        return chosen

    def run(self, fixes: Sequence[Candidate], announce: Announce, jobs: int) -> Generator[Learnt, None, None]:
        """One row for each fix, as soon as it is stored or given up."""
        learnt = LearntCommits(self._open_view())
        unproved = learnt.unproved()
        waiting: dict[str, Candidate] = {}
        for fix in fixes:
            if fix.commit not in unproved and (row := _already_learnt(learnt, fix) or _unstorable(fix)):
                yield row
            else:
                waiting[fix.commit] = fix
        with closing(try_fixes(self._project, list(waiting), self._check, announce, jobs)) as results:
            for result in results:
                fix = waiting[result.commit]
                if isinstance(result, Failure):
                    self._failures.add(fix.commit, self._check, result.reason)
                    yield Learnt.of(fix, Result.NOT_PROVED, result.reason)
                else:
                    yield self._store(fix, result)

    def _store(self, fix: Candidate, proof: Proof) -> Learnt:
        if changed := Checkout(self._project).drift(proof.attempt).changed:
            return Learnt.of(fix, Result.NOT_PROVED, f"{list_some(changed)} changed while the checks ran.")
        # The entry and the receipt each take the memory's lock. This one spans both, and the look before them.
        with locked(self._project.path(EVIDENCE)):
            view = self._open_view()
            learnt = LearntCommits(view)
            entry = learnt.unproved().get(fix.commit)
            if entry is None:
                if row := _already_learnt(learnt, fix):
                    return row
                stored = remember(project_destination(view), "lesson", fix.title, fix.body, _fields(fix))
                self.warnings += stored.warnings
                entry = self._open_view().entry(stored.written.id)
            receipt = record_proof(self._project, entry, proof.attempt, proof.undoing, fix.commit)
        title, scope, guards = undated(entry.title), receipt["scope"], receipt["guards"]
        return Learnt(fix.commit, title, scope, guards, Result.PROVED, receipt["gradeReason"], entry.id, receipt["id"])


def _fields(fix: Candidate) -> list[tuple[str, str]]:
    return [(COMMIT_FIELD, fix.commit)]


def _as_candidate(commit: str, entry: Entry) -> Candidate:
    return Candidate(commit, entry.date, undated(entry.title), "", [], [])


def _already_learnt(learnt: LearntCommits, fix: Candidate) -> Learnt | None:
    entry_id = learnt.entry_id(fix.commit, fix.title, fix.guards)
    return Learnt.of(fix, Result.ALREADY_LEARNT, f"The entry {entry_id} has it.", entry_id) if entry_id else None


def _unstorable(fix: Candidate) -> Learnt | None:
    """Wording that would be refused is refused before any check runs."""
    try:
        format_section("lesson", fix.title, fix.body, _fields(fix), [])
    except MemError as error:
        return Learnt.of(fix, Result.NOT_PROVED, str(error))
    return None
