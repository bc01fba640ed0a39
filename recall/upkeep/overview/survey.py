"""What is worked out about a project at one moment, each part when it is first asked for."""

from collections.abc import Iterable
from functools import cached_property

from indexer.entries import Entry
from recall.code.history import FixHistory
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.evidence.versions import versions
from recall.upkeep.learn.candidates import Candidate, ranked, untried_first
from recall.upkeep.learn.failures import Failures
from recall.upkeep.learn.learnt import LearntCommits
from recall.upkeep.overview.coverage import Coverage
from recall.upkeep.overview.proofs import Troubled, WaitingProof, describe, troubled_receipts
from recall.upkeep.overview.rivals import Rivals, contradictions

MAX_FIXES = 20
_HISTORY_SECONDS = 3  # A long history is read a part at a time, over several views.


class Survey:
    def __init__(self, view: View, ledger: Ledger, set_aside: frozenset[str]) -> None:
        self.view, self.ledger, self.set_aside = view, ledger, set_aside
        self._described: dict[str, WaitingProof] = {}
        self.versions: dict[str, str] = {}  # Of the entries that were shown.

    @cached_property
    def history(self) -> FixHistory:
        return FixHistory(self.view.project, seconds=_HISTORY_SECONDS)

    @property
    def has_unread_commits(self) -> bool:
        return self.history.has_commits and not self.history.is_whole

    @cached_property
    def troubled(self) -> list[Troubled]:
        return troubled_receipts(self.ledger)

    @cached_property
    def contradictions(self) -> list[Rivals]:
        return contradictions(self.ledger)

    @cached_property
    def fixes(self) -> list[Candidate]:
        best_first = ranked(self.view.project, self.history, LearntCommits(self.view))
        wanted = ((fix, candidate) for fix, candidate in best_first if fix.commit not in self.set_aside)
        return [candidate for _, candidate in untried_first(wanted, Failures(self.view.project), MAX_FIXES)]

    @cached_property
    def coverage(self) -> Coverage:
        return Coverage(self.view, self.ledger, self.history)

    def described(self, troubled: Troubled) -> WaitingProof:
        if troubled.receipt.id not in self._described:
            # The version comes first, so that an edit made while the diff is read leads to a refusal.
            self.note_versions(self.ledger.entries_of([troubled.receipt]))
            self._described[troubled.receipt.id] = describe(self.ledger, troubled)
        return self._described[troubled.receipt.id]

    def note_versions(self, entries: Iterable[Entry]) -> None:
        if new := [entry.id for entry in entries if entry.id not in self.versions]:
            self.versions |= versions(self.view, new)
