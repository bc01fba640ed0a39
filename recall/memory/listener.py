"""How a caller follows long work, since the library never prints."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import TYPE_CHECKING

from indexer.corpus import Progress

if TYPE_CHECKING:
    from recall.upkeep.learn.run import Learnt


class Listener:
    """It ignores everything. Override what you want to hear of."""

    def progress(self, label: str) -> AbstractContextManager[Progress | None]:
        """Entered around one piece of work. What it gives is called with how much is done, of how much."""
        return nullcontext()

    def running(self, command: Sequence[str], purpose: str = "") -> None:
        """A check is about to start. `purpose` tells it from the other runs of one call."""

    def learnt(self, row: "Learnt", done: int, total: int) -> None:
        """`learn` has stored a fix, or has given it up."""
