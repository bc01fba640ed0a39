"""A review: find the entries that a change touches, judge their receipts, and run their guards if asked."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from indexer.base.words import join_words
from indexer.entries import Entry
from indexer.scoring import Scored
from indexer.secrets import mask
from recall.code.history import FixHistory
from recall.entries.view import View
from recall.evidence.advice import CAUTIONED
from recall.evidence.ledger import Ledger, Standing
from recall.evidence.local import LOCAL
from recall.evidence.verdicts import Receipt
from recall.review.change import ChangeUnderReview, staging_warning
from recall.review.memory_edits import MemoryEdits, memory_edits
from recall.review.results import Reviewed, ReviewedHit, State
from recall.review.stakes import Stake, after_run, deciding, stake_of
from recall.search.about import Subject, Subjects
from recall.search.hits import label, to_hit, to_withheld

if TYPE_CHECKING:
    from recall.proving.attempts import Announce

_UNDER_REVIEW = {None, *CAUTIONED}


class _Touched(NamedTuple):
    entry: Entry
    standing: Standing
    targets: list[str]
    stakes: list[Stake]
    deleted_receipts: list[str]

    @property
    def is_advice(self) -> bool:
        return self.standing.withheld is None or self.standing.withheld.reason in _UNDER_REVIEW


def review(
    view: View,
    ref: str | None,
    announce: "Announce",
    read_history: Callable[[], FixHistory] | None,
    *,
    run: bool,
    locate: bool,
) -> Reviewed:
    """Without `read_history` it lists no past fixes."""
    ledger = Ledger(view)
    change = ChangeUnderReview(view.project, ref, ledger.local.checkout.outlines)
    in_memory = memory_edits(change, view, ledger)
    touched = list(_touched_entries(change, view, ledger, in_memory))
    advice = [one for one in touched if one.is_advice]
    if run:
        advice = _after_running(advice, view, announce)
    hits = sorted(map(_to_hit, advice), key=lambda hit: hit.state.rank)
    if locate:
        for hit in hits:
            hit.places = change.places_of(hit.targets)
    left_out = [one for one in touched if not one.is_advice and ledger.receipts_of(one.entry)]
    withheld = [to_withheld(one.entry, one.standing.withheld) for one in left_out if one.standing.withheld]
    warnings = [*view.warnings, *in_memory.warnings, *ledger.warnings]
    if unseen := [path for path in change.only_staged if ledger.receipts_at([path])]:
        warnings.append(staging_warning(unseen))
    fixes = []
    edits_old_code = any(change.edits[path].before for path in change.code_paths)
    if read_history and edits_old_code and (history := read_history()).fixes:
        from recall.review.fixes import fixes_at_stake

        fixes = fixes_at_stake(view.project, change, history, hits, locate=locate)
    return Reviewed(
        base=change.base,
        files=len(change.edits),
        count=len(hits),
        results=hits,
        withheld=withheld,
        warnings=[mask(warning) for warning in dict.fromkeys(warnings)],
        fixes=fixes,
    )


def _touched_entries(
    change: ChangeUnderReview, view: View, ledger: Ledger, in_memory: MemoryEdits
) -> Iterator[_Touched]:
    about = {subject.entry: subject.targets for subject in _subjects(change, view, ledger)}
    entries = list(dict.fromkeys([*about, *in_memory.edited, *in_memory.deleted_receipts]))
    for entry, standing in zip(entries, ledger.standings(entries), strict=True):
        stakes, current = [], []
        for receipt in ledger.receipts_of(entry):
            verdict = ledger.verdict(receipt)
            stakes.append(stake := stake_of(change, ledger, entry, receipt, verdict))
            if verdict.reason in _UNDER_REVIEW:
                current.append(stake)
        deleted = in_memory.deleted_receipts.get(entry, [])
        targets = [target for stake in current or stakes for target in stake.targets]
        targets = list(dict.fromkeys([*targets, *change.touched_of(about.get(entry, ())), *deleted]))
        if targets:
            yield _Touched(entry, standing, targets, deciding(current), deleted)


def _subjects(change: ChangeUnderReview, view: View, ledger: Ledger) -> list[Subject]:
    """The entries about the changed code, without those that have only receipts which the change spares."""
    if not (paths := change.code_paths):
        return []
    change.outline_code()
    subjects = Subjects(view, ledger)
    if not change.is_of_branch:
        subjects.places.past.take_uncommitted({path: before for path, (before, _) in change.texts.items()})

    def is_at_stake(receipt: Receipt) -> bool:
        return not all(map(change.spares, receipt.scope + receipt.guards))

    return subjects.all_of_files(paths, is_at_stake)


def _after_running(touched: list[_Touched], view: View, announce: "Announce") -> list[_Touched]:
    from recall.proving.recheck import Recheck

    at_stake = [stake.receipt.id for one in touched for stake in one.stakes]
    if not at_stake:  # A recheck that names no receipt runs every stale one.
        return touched
    rows = {row.id: row for row in Recheck(view, announce).run(at_stake, record=False)}
    return [
        one._replace(stakes=deciding([after_run(stake, rows[stake.receipt.id]) for stake in one.stakes]))
        for one in touched
    ]


def _to_hit(touched: _Touched) -> ReviewedHit:
    plain = to_hit(Scored(touched.entry, 0.0, 0, {}, {}), None, explain=False)
    hit = ReviewedHit(**vars(plain), state=State.TOUCHED, targets=touched.targets, guards=[])
    label(hit, touched.standing)
    if touched.stakes:
        _describe_stakes(hit, touched.stakes)
    if touched.deleted_receipts and not any(stake.targets for stake in touched.stakes):
        _describe_lost_proof(hit, touched.deleted_receipts)
    hit.ref, hit.text, hit.detail = mask(hit.ref), mask(hit.text), mask(hit.detail)
    return hit


def _describe_stakes(hit: ReviewedHit, stakes: list[Stake]) -> None:
    worst = stakes[0]
    hit.state, hit.grade, hit.detail = worst.state, worst.grade, worst.detail
    hit.guards = list(dict.fromkeys(guard for stake in stakes for guard in stake.guards))
    hit.output = mask(worst.output) if worst.output else None
    if runnable := [stake.receipt.id[:8] for stake in stakes if stake.receipt.origin == LOCAL]:
        hit.command = f"mem recheck {' '.join(runnable)}"
    if worst.state.needs_attention:
        hit.remedy = worst.remedy or hit.command


def _describe_lost_proof(hit: ReviewedHit, records: list[str]) -> None:
    hit.state, hit.detail = State.GUARD_CHANGED, "The change deletes its receipt, and with it its guards."
    hit.remedy = f"Restore {join_words(records)} from git, or prove it again: mem prove {hit.id} -- COMMAND"
