"""Choosing the commits of a history that each measure counts."""

from collections.abc import Callable
from pathlib import Path

from benchmarks.lifetime.measures import FIXES, TITLES, MainLine
from benchmarks.lifetime.results import Fix, History
from benchmarks.lifetime.scratch import scratch_copy
from benchmarks.lifetime.trial import LeftOutError, Trial


def replay(
    clone: Path, *, python: str, wanted: int, in_depth: int, horizon: int, announce: Callable[[History, Fix], None]
) -> list[History]:
    """For each measure, the latest `wanted` commits that it counts and that have `horizon` more after them."""
    with scratch_copy(clone, python) as scratch:
        line = MainLine(scratch)
        histories = [History(clone.resolve().name, line.commits[0][:8], measure) for measure in TITLES]
        fixes = next(history.fixes for history in histories if history.measure == FIXES)
        starts = {measure: line.newest_with_room(measure, horizon) for measure in TITLES}
        for position, commit in enumerate(line.commits[:-1]):
            trial = Trial(scratch, commit, in_depth=len(fixes) < in_depth)
            for history in histories:
                if len(history.fixes) == wanted or position < starts[history.measure]:
                    continue
                try:
                    trial.qualify(history.measure)
                except LeftOutError as reason:
                    history.left_out[str(reason)] = history.left_out.get(str(reason), 0) + 1
                else:
                    history.fixes.append(trial.follow(line.later(position, history.measure, horizon)))
                    announce(history, history.fixes[-1])
        return histories
