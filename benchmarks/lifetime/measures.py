"""The two ways to sample a history: which commits count, and what lies a given distance after them."""

import re
from collections.abc import Sequence
from functools import cache

from benchmarks.lifetime.scratch import Scratch

FIXES = "fixes"  # Those called a fix. Distance counts every commit but merges, those of merged branches too.
CHANGES = "changes"  # Features too. Distance counts steps on the first-parent line, where one can be a whole branch.
TITLES = {FIXES: "Fixes", CHANGES: "Changes with a test"}
UNITS = {FIXES: "commits", CHANGES: "first-parent steps"}
_FIX_WORD = re.compile(r"(?i)\b(fix(es|ed|ing)?|bugs?|bugfix|regressions?|crash(es|ed)?)\b")


def distances_up_to(horizon: int) -> list[int]:
    return [*(distance for distance in (1, 2, 3, *range(5, horizon, 5)) if distance < horizon), horizon]


def is_called_a_fix(scratch: Scratch, commit: str, sources: Sequence[str]) -> bool:
    """By its own subject, or that of a commit which it merges and which changes its source files."""
    own = scratch.git("log", "-1", "--format=%s", commit)
    merged = scratch.git("log", "--no-merges", "--full-history", "--format=%s", f"{commit}^..{commit}", "--", *sources)
    return bool(_FIX_WORD.search(own + merged))


class MainLine:
    """The first-parent line, newest first."""

    def __init__(self, scratch: Scratch) -> None:
        self.commits = scratch.git("rev-list", "--first-parent", "HEAD").split()
        self._size = cache(lambda commit: int(scratch.git("rev-list", "--count", "--no-merges", commit)))

    def newest_with_room(self, measure: str, horizon: int) -> int:
        """The first position that has the whole horizon after it. So has every older one."""
        positions = range(len(self.commits))
        return next((at for at in positions if horizon in self.later(at, measure, horizon)), len(positions))

    def later(self, position: int, measure: str, horizon: int) -> dict[int, str]:
        """The first commit that is at least each distance on, as far as the history goes."""
        distances = distances_up_to(horizon)
        found: dict[int, str] = {}
        for steps, commit in enumerate(reversed(self.commits[:position]), 1):
            gone_by = steps if measure == CHANGES else self._size(commit) - self._size(self.commits[position])
            found |= {distance: commit for distance in distances if distance <= gone_by and distance not in found}
            if horizon in found:
                break
        return found
