"""The figures of a replay, as Markdown tables."""

import sys
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks.lifetime.measures import FIXES, TITLES, UNITS
from benchmarks.lifetime.results import Fix, History, Proof, Tests, Undoing

_SCOPE_SIZES = {"1": range(1, 2), "2 or 3": range(2, 4), "4 or more": range(4, sys.maxsize)}


def tables(histories: Sequence[History], horizon: int) -> Iterator[str]:
    for measure, title in TITLES.items():
        yield f"## {title}\n"
        yield from _tables([history for history in histories if history.measure == measure], horizon, measure)
        yield ""


def _tables(histories: Sequence[History], horizon: int, measure: str) -> Iterator[str]:
    unit = UNITS[measure]
    names = [history.name for history in histories]
    columns = [history.fixes for history in histories]
    if len(histories) > 1:
        names.append("Together")
        columns.append([fix for fixes in columns for fix in fixes])

    def shares(label: str, counts: Callable[[Fix], bool]) -> str:
        return _row(label, [_share(sum(map(counts, fixes)), len(fixes)) for fixes in columns])

    def among(label: str, counts: Callable[[Fix], bool], cases: Callable[[Fix], bool]) -> str:
        chosen = [list(filter(cases, fixes)) for fixes in columns]
        return _row(label, [f"{sum(map(counts, fixes))} of {len(fixes)}" for fixes in chosen])

    if measure == FIXES:
        yield _heading("Proofs", names)
        yield from _proof_rows("", [[fix.proof for fix in fixes] for fixes in columns])
        editable = [[fix.editable_proof for fix in fixes if fix.editable_proof] for fixes in columns]
        yield from _proof_rows(", with an editable install", editable)
        yield ""
    yield _heading(f"{horizon} {unit} later", names)
    yield _row("Receipts", [str(len(fixes)) for fixes in columns])
    yield shares("Whole files unchanged", lambda fix: fix.files_unchanged[horizon])
    yield shares("Eligible unaided", lambda fix: fix.eligible[horizon])
    yield shares("Eligible after `recheck`", lambda fix: fix.eligible_after_recheck)
    yield shares("Tests unchanged and passing", lambda fix: fix.tests is Tests.PASSED)
    yield among("Of those, eligible", lambda fix: fix.eligible_after_recheck, lambda fix: fix.tests is Tests.PASSED)
    yield shares("Tests edited or removed", lambda fix: fix.tests is Tests.CHANGED)
    yield among("Of those, renewed", lambda fix: fix.eligible_after_recheck, lambda fix: fix.tests is Tests.CHANGED)
    yield ""
    yield _heading("Targets in the scope", ["Receipts", "Eligible unaided", "Eligible after `recheck`"])
    for label, sizes in _SCOPE_SIZES.items():
        fixes = [fix for fix in columns[-1] if len(fix.scope) in sizes]
        counts = sum(fix.eligible[horizon] for fix in fixes), sum(fix.eligible_after_recheck for fix in fixes)
        yield _row(label, [str(len(fixes)), *(_share(count, len(fixes)) for count in counts)])
    yield ""
    yield _heading("Eligible although its recorded tests fail", names)
    yield among("Fix undone at once", lambda fix: _is_unsound(fix.undone_at_once), lambda fix: True)
    yield among(
        f"Fix undone {horizon} {unit} later",
        lambda fix: _is_unsound(fix.undone_later),
        lambda fix: fix.undone_later is not None,
    )
    if measure == FIXES:
        yield among(
            "Fix undone and tests weakened together",
            lambda fix: _is_unsound(fix.weakened and fix.weakened.together),
            lambda fix: fix.weakened is not None,
        )
        yield among(
            "Tests weakened, receipt renewed, then fix undone",
            lambda fix: _is_unsound(fix.weakened and fix.weakened.in_turn),
            lambda fix: fix.weakened is not None and fix.weakened.renewed_while_fixed,
        )
    yield among(
        "Tests broken by later commits",
        lambda fix: fix.eligible[horizon] or fix.eligible_after_recheck,
        lambda fix: fix.recorded_tests is Tests.FAILED,
    )
    yield ""
    yield _heading("Commits left out", [history.name for history in histories])
    for reason in sorted({reason for history in histories for reason in history.left_out}):
        yield _row(reason[0].upper() + reason[1:], [str(history.left_out.get(reason, 0)) for history in histories])


def misjudged(histories: Sequence[History]) -> Iterator[str]:
    for history in histories:
        for fix in history.fixes:
            if _is_unsound(fix.undone_at_once) or _is_unsound(fix.undone_later):
                yield f"{history.name} {fix.commit} was eligible with its fix undone."
            if fix.weakened and (fix.weakened.together.is_unsound or fix.weakened.in_turn.is_unsound):
                yield f"{history.name} {fix.commit} was eligible with its fix undone and its tests weakened."
            if fix.tests is Tests.PASSED and not fix.eligible_after_recheck:
                yield f"{history.name} {fix.commit} was not renewed, though its unchanged tests pass: {fix.recheck}."


def _proof_rows(setting: str, columns: Sequence[Sequence[Proof]]) -> Iterator[str]:
    proved = [f"{sum(proof.grade == 'proved' for proof in proofs)} of {len(proofs)}" for proofs in columns]
    yield _row(f"Graded `proved`{setting}", proved)
    times = [f"{median(proof.seconds for proof in proofs):.1f} s" if proofs else "" for proofs in columns]
    yield _row(f"Median time{setting}", times)
    used = [f"{median(proof.processor_seconds for proof in proofs):.1f} s" if proofs else "" for proofs in columns]
    yield _row(f"Median processor time{setting}", used)


def _is_unsound(undone: Undoing | None) -> bool:
    return undone is not None and undone.is_unsound


def _share(count: int, total: int) -> str:
    return f"{count} ({count / total:.0%})" if total else "0"


def _heading(label: str, names: Sequence[str]) -> str:
    return f"{_row(label, names)}\n|---|{'---:|' * len(names)}"


def _row(label: str, cells: Sequence[str]) -> str:
    return f"| {' | '.join([label, *cells])} |"
