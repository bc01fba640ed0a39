"""The memory for a caller that cannot wait, such as a hook."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import write_atomic
from indexer.lexical.index import is_little_work
from indexer.passages import split_passages
from indexer.scoring import Scored
from recall.brain.location import pause_notices
from recall.entries.catalog import memory_files
from recall.entries.view import View, open_view
from recall.memory.core import Memory

MAX_ENTRIES = 3
CONSIDERED = 5  # How many of a prompt's best matches are put to the gate.
_SECONDS_BETWEEN_BUILDS = 30
_SECONDS_FOR_GIT = 0.3


class StillIndexingError(BusyError):
    """The index is being built in the background. A later call will find it ready."""


class RelevantEntry(NamedTuple):
    id: str
    source_file: str
    line: int
    ref: str
    passage: str  # The part of its text that fits the prompt best.
    label: str  # Its grade, with any guard that fails, or else `unverified`.
    removed_paths: list[str]  # Each path that an unverified entry names and git has since removed, in words.


class HurriedMemory(Memory):
    """It never waits for an index. Where `Memory` would, its methods raise `StillIndexingError`."""

    @property
    def cache_folder(self) -> Path:
        """For what is safe to delete."""
        return self._project.cache

    @property
    def pause_notices(self) -> list[str]:
        return pause_notices(self._project)

    def brief_text(self, budget: int) -> str:
        """The text of `brief`, without the time that it takes to import `dataclasses` for a `Brief`."""
        with self._indexing_if_busy():
            briefing, _ = self._briefing(budget)
        return briefing.text

    def relevant_to(self, prompt: str) -> list[RelevantEntry]:
        """The few entries that pass the gate, best first by evidence. None of them is withheld."""
        from recall.search.gate import Gate

        view = self._view()
        gate = Gate(view.corpus, prompt)
        passing = [scored for scored in gate.hits()[:CONSIDERED] if gate.passes(scored)]
        with self._indexing_if_busy():
            return _best_by_evidence(view, passing) if passing else []

    def _view(self, *, no_index: bool = False, rebuild: bool = False) -> View:
        try:
            return open_view(self._project, no_index=no_index, rebuild=rebuild, hurried=True)
        except BusyError as error:
            if is_little_work(memory_files(self._project, [])):
                return open_view(self._project, no_index=True, hurried=True)
            raise self._still_indexing() from error

    @contextmanager
    def _indexing_if_busy(self) -> Iterator[None]:
        """The evidence has an index of its own, which is opened only when an entry is judged."""
        try:
            yield
        except BusyError as error:
            raise self._still_indexing() from error

    def _still_indexing(self) -> StillIndexingError:
        self.index_in_background()
        return StillIndexingError("The project's memory is being indexed.")

    def index_in_background(self) -> None:
        """Start `mem index`, unless that was done a moment ago."""
        import subprocess

        stamp = self.cache_folder / "indexing"
        if stamp.exists() and time.time() - stamp.stat().st_mtime < _SECONDS_BETWEEN_BUILDS:
            return
        try:
            write_atomic(stamp, b"", durable=False, private=True)
        except MemError:
            return  # There is nowhere to keep an index.
        subprocess.Popen(
            # -P, or a folder called `recall` in the project would be run in our place.
            [sys.executable, "-P", "-m", "recall", "index", "-d", os.fspath(self.root)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )


def _best_by_evidence(view: View, passing: list[Scored]) -> list[RelevantEntry]:
    from recall.code.removed import RemovedPaths
    from recall.evidence.ledger import Ledger

    standings = Ledger(view).standings([scored.entry for scored in passing])
    shown = [(scored, standing) for scored, standing in zip(passing, standings, strict=True) if not standing.withheld]
    shown.sort(key=lambda pair: -pair[0].score * (1 + pair[1].boost))
    removed = RemovedPaths(view.project, timeout=_SECONDS_FOR_GIT)
    return [
        RelevantEntry(
            id=scored.entry.id,
            source_file=scored.entry.file,
            line=scored.entry.line,
            ref=scored.entry.title,
            passage=split_passages(scored.entry.text)[scored.passage],
            label=standing.label,
            removed_paths=[] if standing.eligible else [str(gone) for gone in removed.in_text(scored.entry.text)],
        )
        for scored, standing in shown[:MAX_ENTRIES]
    ]
