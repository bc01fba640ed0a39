"""The past fixes that are most worth a lesson."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from heapq import heappop, heappush

from indexer.base.text import well_formed
from indexer.secrets import mask
from recall.code.changes import targets_of_change
from recall.code.checkout import Checkout
from recall.code.declared import DeclaredTests
from recall.code.edits import Change
from recall.code.following import places_today
from recall.code.history import FixHistory
from recall.code.history.fixes import PastFix
from recall.project.git import git
from recall.project.root import Project
from recall.upkeep.learn.failures import Failures
from recall.upkeep.learn.learnt import LearntCommits
from recall.upkeep.learn.wording import cause_of, title_of
from recall.upkeep.learn.worth import worth

_LOST_TESTS = 3  # What a fix loses in worth if nearly all of its tests are gone.


@dataclass
class Candidate:
    commit: str
    date: str
    title: str
    body: str  # The cause, as its author told it. It may be empty.
    scope: list[str]  # Where the code that it changed is today.
    guards: list[str]
    diff: str | None = None
    failure: str | None = None  # Why the last try did not prove it.


def ranked(project: Project, history: FixHistory, learnt: LearntCommits) -> Iterator[tuple[PastFix, Candidate]]:
    """Best first. Finding a fix's code today is the slow part, so it is done only as far as the caller reads."""
    seen: set[tuple[str, ...]] = set()  # A cherry-pick puts one fix into the history twice.
    for fix, candidate in _still_guarded(project, history):
        key = (candidate.title, *candidate.guards)
        if key not in seen and not learnt.entry_id(fix.commit, candidate.title, candidate.guards):
            yield fix, candidate
        seen.add(key)


def untried_first(
    best_first: Iterable[tuple[PastFix, Candidate]], failures: Failures, limit: int
) -> list[tuple[PastFix, Candidate]]:
    """Each fix is slow to find, so no more are read than it takes."""
    untried, failed = [], []
    for fix, candidate in best_first:
        if failures.latest(fix.commit):
            failed.append((fix, candidate))
        else:
            untried.append((fix, candidate))
        if len(untried) == limit:
            break
    return (untried + failed)[:limit]


def _still_guarded(project: Project, history: FixHistory) -> Iterator[tuple[PastFix, Candidate]]:
    declared = DeclaredTests(project.root)
    queue: list[tuple[float, int, Candidate | None]] = []
    for age, fix in enumerate(history.fixes):
        if fix.guards and not fix.is_revert and not fix.is_reverted:
            heappush(queue, (-worth(fix, title_of(fix), cause_of(fix), age), age, None))
    while queue:
        cost, age, candidate = heappop(queue)
        fix = history.fixes[age]
        if candidate:
            yield fix, candidate
            continue
        scope, guards = history.today(fix)
        if scope and any(map(declared.is_test, guards)):
            lost = max(1 - len(guards) / len(fix.guards), 0)
            heappush(queue, (cost + _LOST_TESTS * lost, age, _candidate(fix, scope, guards)))


def named_candidate(project: Project, history: FixHistory, change: Change) -> tuple[PastFix, Candidate]:
    """Any commit may be named, also one that does not read like a fix."""
    if fix := next((fix for fix in history.fixes if fix.commit == change.commit), None):
        return fix, _candidate(fix, *history.today(fix))
    fix = _as_fix(project, change)
    places = places_today(Checkout(project), fix.commit, fix.scope + fix.guards)
    scope, guards = (sorted({places[old] for old in part if old in places}) for part in (fix.scope, fix.guards))
    return fix, _candidate(fix, scope, guards)


def _as_fix(project: Project, change: Change) -> PastFix:
    commit = str(change.commit)
    date = (git(project.root, "show", "-s", "--format=%as", commit, "--") or "").strip()
    message = mask(well_formed(git(project.root, "log", "--format=%B", f"{change.base}..{commit}", "--") or ""))
    scope, guards = targets_of_change(project, change)
    return PastFix(
        commit=commit,
        parent=change.base,
        date=date,
        subject=message.partition("\n")[0],
        message=message,
        pull_request="",
        changelog=(),
        scope=tuple(scope),
        guards=tuple(guards),
        is_revert=False,
        is_reverted=False,
        lines_changed=0,
    )


def _candidate(fix: PastFix, scope: list[str], guards: list[str]) -> Candidate:
    return Candidate(fix.commit, fix.date, title_of(fix), cause_of(fix), scope, guards)
