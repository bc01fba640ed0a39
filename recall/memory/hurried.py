"""The memory for a caller that cannot wait, such as a hook."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, TypedDict

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import Signature, is_settled, write_atomic
from indexer.lexical.index import is_little_work
from indexer.passages import split_passages
from recall.entries.catalog import memory_files
from recall.entries.view import View
from recall.evidence.kept import open_kept_view
from recall.memory.advice import Advice, advise
from recall.memory.upkeep import Upkeep
from recall.project.settings import read_settings

if TYPE_CHECKING:
    from indexer.scoring import Scored
    from recall.memory.at_code import AtCode
    from recall.search.about_watch import Watched

    class WatchList(TypedDict, total=False):
        signatures: dict[str, Signature | None]
        is_settled: bool  # If not, a change might not show in `signatures`, so the list must not be kept.
        root: str
        cache: str
        off: list[str]  # The hooks that the settings switch off.
        watched: Watched
        guards: dict[str, list[str]]
        fixed: dict[str, bytes]
        edition: str  # The hook adds it.


MAX_ENTRIES = 3
CONSIDERED = 5  # How many of a prompt's best matches are put to the gate.
_SECONDS_BETWEEN_BUILDS = 30


class StillIndexingError(BusyError):
    """The index is being built in the background. A later call will find it ready."""


class HurriedMemory(Upkeep):
    """The part of `Memory` that hooks need, and it never waits for an index.

    Where `Memory` would, its methods raise `StillIndexingError`.
    """

    @property
    def cache_folder(self) -> Path:
        """For what is safe to delete."""
        return self._project.cache

    @property
    def pause_notices(self) -> list[str]:
        from recall.brain.location import pause_notices

        return pause_notices(self._project)

    @property
    def hooks_switched_off(self) -> list[str]:
        """Those that are `false` under `[hooks]` in the settings."""
        try:
            switches = read_settings(self._project).get("hooks")
        except MemError:  # Every command warns of damaged settings.
            return []
        switches = switches if isinstance(switches, dict) else {}
        return [name.replace("_", "-") for name, is_on in switches.items() if is_on is False]

    @contextmanager
    def at_code(self) -> "Iterator[AtCode]":
        from recall.memory.at_code import AtCode

        view = self._view()
        with self._indexing_if_busy():
            yield AtCode(view)

    def watch_list(self) -> "WatchList":
        """Plain data that holds for as long as the files in its `signatures` stay as they are."""
        from recall.entries.signatures import memory_signatures

        signatures = memory_signatures(self._project)  # First, so that a change meanwhile shows.
        fixed = self._fixed_lines(signatures)
        settled = all(is_settled(signed) for signed in signatures.values() if signed)
        with self.at_code() as code:
            return {
                "signatures": signatures,
                "is_settled": settled,
                "root": str(self.root),
                "cache": str(self.cache_folder),
                "off": self.hooks_switched_off,
                "watched": code.subjects.watched(),
                "guards": code.guard_files(),
                "fixed": fixed,
            }

    def _fixed_lines(self, signatures: dict[str, Signature | None]) -> dict[str, bytes]:
        """Where it has none to give yet, it adds to `signatures` the files that will change when it has."""
        from recall.entries.signatures import signatures_of
        from recall.project.adoption import TOOL_HOOK_FILES, has_memory_or_is_connected

        if not has_memory_or_is_connected(self._project):
            signatures |= signatures_of(self.root / name for name in TOOL_HOOK_FILES)
            return {}
        from recall.code.history import FixHistory
        from recall.code.undone import FixedLines

        unread = signatures_of([self.cache_folder / "history"])
        try:
            return FixedLines(self._project, FixHistory(self._project, hurried=True)).watched()
        except BusyError:
            signatures |= unread
            self.index_in_background()
            return {}

    def brief_text(self, budget: int) -> str:
        """The text of `brief`, without the time that it takes to import `dataclasses` for a `Brief`."""
        with self._indexing_if_busy():
            briefing, _ = self._briefing(budget)
        return briefing.text

    def relevant_to(self, prompt: str) -> list[Advice]:
        """The few entries that pass the gate, best first by evidence. Those whose code has changed bear a warning."""
        from recall.brain.entries import global_view

        view = self._view()
        with self._indexing_if_busy():
            own = _best_by_evidence(view, passing) if (passing := _passing(view, prompt)) else []
        brain = global_view(view)
        # A promoted entry has a copy in the brain, which need not be said twice.
        said = {advice.title for advice in own}
        others = _global_advice(brain, _passing(brain, prompt)) if brain else []
        return [*own, *(advice for advice in others if advice.title not in said)][:MAX_ENTRIES]

    def _view(self, *, no_index: bool = False, rebuild: bool = False) -> View:
        try:
            return open_kept_view(self._project, no_index=no_index, rebuild=rebuild, hurried=True)
        except BusyError as error:
            if is_little_work(memory_files(self._project, [])):
                return open_kept_view(self._project, no_index=True, hurried=True)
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
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),  # On Windows, this parts it from our console.
        )


def _passing(view: View, prompt: str) -> "list[Scored]":
    from recall.search.gate import Gate

    gate = Gate(view.corpus, prompt)
    return [scored for scored in gate.hits()[:CONSIDERED] if gate.passes(scored)]


def _global_advice(brain: View, passing: "list[Scored]") -> list[Advice]:
    """The paths that a global entry names are no paths of this project."""
    from recall.brain.entries import GLOBAL

    found = _best_by_evidence(brain, passing) if passing else []
    return [advice._replace(label=f"{advice.label}; {GLOBAL}", removed_code=[]) for advice in found]


def _best_by_evidence(view: View, passing: "list[Scored]") -> list[Advice]:
    from recall.evidence.ledger import Ledger

    by_id = {scored.entry.id: scored for scored in passing}
    found = advise(view, Ledger(view), [scored.entry for scored in passing])
    found.sort(key=lambda advice: -by_id[advice.id].score * (1 + advice.boost))
    return [
        advice._replace(text=split_passages(by_id[advice.id].entry.text)[by_id[advice.id].passage])
        for advice in found[:MAX_ENTRIES]
    ]
