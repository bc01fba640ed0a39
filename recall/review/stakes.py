"""What a change means for one receipt, before and after its guards are run."""

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.code.targets import split_target
from recall.evidence.advice import UNDONE
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Reason, Receipt, Verdict
from recall.project.wording import list_some
from recall.review.change import ChangeUnderReview
from recall.review.results import State

if TYPE_CHECKING:
    from recall.proving.recheck_plan import Rechecked


class Stake(NamedTuple):
    receipt: Receipt
    state: State
    targets: list[str]  # What the change touches of its scope and guards. It may be nothing.
    guards: list[str]
    grade: Grade | None
    detail: str
    remedy: str
    is_guard_edited: bool = False
    output: str | None = None


class _Watched(NamedTuple):
    scope: list[str]
    guards: list[str]
    vacated: list[str]  # Where those that have moved used to be.
    stale_guards: list[str]


def stake_of(change: ChangeUnderReview, ledger: Ledger, entry: Entry, receipt: Receipt, verdict: Verdict) -> Stake:
    watched = _watched(ledger, entry, receipt)
    targets = change.touched_of([*watched.scope, *watched.guards, *watched.vacated])
    # A receipt for a whole file goes stale even if only a comment changes.
    seen = {split_target(target)[0] for target in targets}
    targets += [path for path in verdict.changed if path in change.edits and path not in seen]
    edited_guards = change.touched_of(watched.stale_guards)
    state, detail = _judged(verdict, edited_guards)
    return Stake(receipt, state, targets, watched.guards, verdict.grade, detail, verdict.remedy, bool(edited_guards))


def after_run(stake: Stake, row: "Rechecked") -> Stake:
    from recall.proving.recheck_plan import Result

    if row.result in (Result.RENEWED, Result.CURRENT):
        grade = Grade(row.grade) if row.grade else stake.grade
        return stake._replace(state=State.HOLDS, grade=grade, detail=row.detail or "Its check passed just now.")
    if row.result is Result.REFUTED:
        state, detail = State.FAILING, row.detail
    elif row.result is Result.NEEDS_REVIEW and stake.state is not State.HOLDS:
        state, detail = State.GUARD_CHANGED if stake.is_guard_edited else State.UNCHECKED, row.detail
    else:
        state, detail = stake.state, f"{stake.detail} It was not checked now: {row.detail}"
    return stake._replace(state=state, detail=detail, remedy=row.remedy or stake.remedy, output=row.output)


def deciding(stakes: list[Stake]) -> list[Stake]:
    """Those of an entry's receipts that bear on the change, worst first."""
    touched = [stake for stake in stakes if stake.targets] or stakes
    holding = [stake for stake in touched if stake.state is State.HOLDS]
    covered = {target for stake in holding for target in stake.targets}
    # A newer proof of the same code stands in for a stale one, but nothing makes up for a failure.
    kept = [
        stake
        for stake in touched
        if stake.state in (State.HOLDS, State.FAILING) or not (holding and covered.issuperset(stake.targets))
    ]
    return sorted(kept, key=lambda stake: stake.state.rank)


def _watched(ledger: Ledger, entry: Entry, receipt: Receipt) -> _Watched:
    """Its targets where they are today, which a renewal or a move may have changed."""
    if receipt.origin == LOCAL:
        with suppress(MemError):  # The verdict names a damaged record.
            basis = ledger.local.history(receipt).basis(entry)
            moved = basis.drift.moved
            scope, guards = ([moved.get(t, t) for t in basis.attempt[part]] for part in ("scope", "guards"))
            return _Watched([*scope, *moved.values()], guards, list(moved), basis.drift.guards)
    return _Watched(list(receipt.scope), list(receipt.guards), [], [])


def _judged(verdict: Verdict, edited_guards: list[str]) -> tuple[State, str]:
    if verdict.reason is None:
        return State.HOLDS, "Its check has passed on this very code."
    if verdict.reason is Reason.REFUTED:
        return State.FAILING, f"Its guards fail: {UNDONE}."
    if edited_guards:
        return State.GUARD_CHANGED, f"The change edits or removes its guard: {list_some(edited_guards)}."
    if verdict.reason is Reason.STALE_ENTRY:
        return State.UNCHECKED, "The entry has been edited since it was proved."
    if verdict.reason is Reason.STALE_SOURCE:
        return State.UNCHECKED, "Its code has changed, and its guards have not been run since."
    return State.UNCHECKED, f"Its receipt cannot be judged. {verdict.detail}".strip()
