"""`Memory`'s methods for the projects on a disk."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.base import MemoryBase
from recall.memory.listing import Listing

if TYPE_CHECKING:
    from recall.memory.values import Scanned
    from scanner.activity import Thresholds
    from scanner.cards import Card
    from scanner.portfolio import Proposal


class Scanning(MemoryBase):
    def scan(
        self,
        path: arguments.Path | None = None,
        *,
        depth: int = 4,
        active_days: int | None = None,
        paused_days: int | None = None,
        store: "bool | Callable[[Scanned], Sequence[Proposal]]" = False,
    ) -> "Scanned":
        """Find the projects under `path`, by default this one's root.

        Their cards go to the brain only with `store`: True for all, or a function that picks among them.
        """
        from recall.brain.location import brain_folder
        from recall.memory.values import Scanned
        from recall.project.folders import cache_folder
        from scanner.portfolio import INDEX, Portfolio
        from scanner.scan import scan

        thresholds = _thresholds(active_days, paused_days)
        portfolio = Portfolio(brain_folder(self._project))
        with self._listener.progress("Looking for projects") as progress:
            result = scan(
                self.root if path is None else arguments.path("path", path),
                portfolio,
                depth=arguments.whole_number("depth", depth, least=0),
                thresholds=thresholds,
                cache=cache_folder() / "scans",
                ask_git=_ask_git,
                progress=lambda share_done: progress(round(share_done * 1000), 1000) if progress else None,
            )
        scanned = Scanned(
            root=result.root,
            found=result.found,
            gone=result.gone,
            folders_too_deep=result.too_deep,
            index_file=str(portfolio.brain / INDEX),
            warnings=list(result.warnings),
        )
        if store:
            chosen = store(scanned) if callable(store) else scanned.found + scanned.gone
            scanned.stored = portfolio.store(chosen)
            scanned.not_stored = len(chosen) - scanned.stored
        scanned.warnings += portfolio.warnings
        return scanned

    def projects(self, *, stack: arguments.OneOrMore = None, status: arguments.OneOrMore = None) -> "Listing[Card]":
        """The stored cards that have every name in `stack`, and any of the statuses."""
        from recall.brain.location import brain_folder
        from scanner.cards import STATUSES, read_cards
        from scanner.portfolio import select

        warnings: list[str] = []
        cards = read_cards(brain_folder(self._project), warnings)
        statuses = arguments.comma_separated("status", status)
        known = {*STATUSES, "gone", *(card.status.casefold() for card in cards)}
        if unknown := [name for name in statuses if name.casefold() not in known]:
            raise UnknownStatusError(f"There is no status {unknown[0]!r}.", "Use active, paused, archived or gone.")
        return Listing(select(cards, arguments.comma_separated("stack", stack), statuses), warnings)


class UnknownStatusError(MemError):
    """No card has the status that was asked for, and it is none of ours."""


def _thresholds(active_days: int | None, paused_days: int | None) -> "Thresholds":
    from scanner.activity import Thresholds

    active = arguments.optional_number("active_days", active_days, least=0)
    paused = arguments.optional_number("paused_days", paused_days, least=0)
    usual = Thresholds()
    if active is None:
        active = usual.active_days if paused is None else min(usual.active_days, paused)
    if paused is None:
        paused = max(usual.paused_days, active)
    if paused < active:
        raise MemError(
            "The paused days are fewer than the active days.", "Both count from the last work, so raise them."
        )
    return Thresholds(active, paused)


def _ask_git(folder: Path, words: list[str]) -> bytes | None:
    from recall.project.git import git_bytes

    return git_bytes(folder, *words, timeout=5)
