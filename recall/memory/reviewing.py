"""`Memory.review`."""

from typing import TYPE_CHECKING

from recall.memory import arguments
from recall.memory.base import MemoryBase

if TYPE_CHECKING:
    from recall.review.results import Reviewed


class Reviewing(MemoryBase):
    def review(self, ref: str | None = None, *, run: bool = False, locate: bool = False) -> "Reviewed":
        """The entries that the uncommitted change touches, or with `ref` all since the branch left it.

        Its `fixes` are the past fixes whose lines the change removes or rewrites.
        `run` runs the trusted guards at stake, and records nothing. `locate` adds each hit's changed lines.
        """
        from recall.review.engine import review

        ref = arguments.optional_text("ref", ref)
        read_history = self._fix_history if self._is_owner else None
        return review(self._view(), ref, self._listener.running, read_history, run=run, locate=locate)
