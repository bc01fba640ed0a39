"""A page of entries, narrowed by words and filters. Only what the page or a filter needs is judged."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache

from indexer.base.errors import MemError
from indexer.corpus import Corpus
from indexer.entries import Entry
from indexer.scoring import Query
from recall.code.typed import meant_target
from recall.entries.supersession import UPKEEP, successors
from recall.entries.view import View
from recall.evidence.grades import Grade
from recall.evidence.ledger import Ledger, Standing
from recall.evidence.verdicts import Reason, Status
from recall.project.root import is_under
from recall.search.details import EntryDetails, describe_entries
from recall.search.nearness import Nearness

PAGE_SIZE = 25
_RANKED = 200  # How many matches are put in the order of their scores. The rest follow, newest first.


class State(StrEnum):
    CURRENT = "current"
    UNVERIFIED = "unverified"
    STALE = "stale"
    REFUTED = "refuted"
    CONTRADICTED = "contradicted"
    SUPERSEDED = "superseded"
    RETIRED = "retired"


_STANDINGS: dict[State, tuple[Status | Reason, ...]] = {
    State.CURRENT: (Status.ACCEPTED_CURRENT,),
    State.STALE: (Reason.STALE_SOURCE, Reason.STALE_ENTRY, Reason.UNAVAILABLE),
    State.REFUTED: (Reason.REFUTED,),
    State.CONTRADICTED: (Reason.CONTRADICTORY,),
    State.SUPERSEDED: (Reason.SUPERSEDED,),
    State.RETIRED: (Reason.RETIRED,),
}


@dataclass(frozen=True)
class Filters:
    words: str = ""
    type: str = ""
    grade: Grade | None = None
    state: State | None = None
    source: str = ""  # A file of entries, or a folder of such files.
    path: str = ""  # Code that the entries are about.


@dataclass
class EntryPage:
    entries: list[EntryDetails]
    number: int  # From 1.
    pages: int
    matches: int
    total: int
    types: list[str]
    sources: list[str]
    absences: list[str]  # Why the path names no code.
    warnings: list[str]


class Inventory:
    """What follows from the entries' text alone, and so holds for as long as their corpus does."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        entries = [entry for entry in corpus.entries() if not entry.is_event and entry.type != UPKEEP]
        self.newest_first = sorted(entries, key=lambda entry: (entry.date, entry.line), reverse=True)
        self.types = sorted({entry.type for entry in entries})
        files = {entry.file for entry in entries}
        folders = {file.rpartition("/")[0] or file for file in files}
        self.sources = sorted(files if len(files) <= 2 * PAGE_SIZE else folders)

    @cached_property
    def ended(self) -> set[str]:
        return set(successors(self.corpus, self.newest_first))

    @cached_property
    def _folded(self) -> list[str]:
        return [f"{entry.id} {entry.title} {entry.text}".casefold() for entry in self.newest_first]

    def matching(self, words: str) -> list[Entry]:
        """Those that hold all the words, even half typed or inflected. Failing that, those that hold some."""
        if not (typed := set(words.casefold().split())):
            return self.newest_first
        holding: Sequence[int] = range(len(self._folded))
        for word in typed:
            holding = [at for at in holding if word in self._folded[at]]
        query = Query(words, [self.corpus])
        ranked = query.search(self.corpus, _RANKED)
        ids = {self.newest_first[at].id for at in holding}
        ids |= {scored.entry.id for scored in ranked if len(scored.terms) == len(query.terms)}
        ranks = {scored.entry.id: rank for rank, scored in enumerate(ranked)}
        found = [entry for entry in self.newest_first if entry.id in (ids or ranks)]
        return sorted(found, key=lambda entry: ranks.get(entry.id, len(ranked)))


class Verdicts:
    """What rests on the receipts and the code too. It describes one moment, and works each thing out once."""

    def __init__(self, view: View, ledger: Ledger) -> None:
        self._view, self._ledger = view, ledger
        self._standings: dict[str, Standing] = {}
        self.about = lru_cache(maxsize=8)(self._about)

    @cached_property
    def with_receipts(self) -> set[str]:
        return {entry.id for entry in self._ledger.entries_of(list(self._ledger.receipts.values()))}

    def standings(self, entries: list[Entry]) -> list[Standing]:
        if new := [entry for entry in entries if entry.id not in self._standings]:
            receipts = [receipt for entry in new for receipt in self._ledger.receipts_of(entry)]
            self._ledger.local.checkout.look_at(target for r in receipts for target in r.scope + r.guards)
            self._standings.update(zip((entry.id for entry in new), self._ledger.standings(new), strict=True))
        return [self._standings[entry.id] for entry in entries]

    def _about(self, path: str) -> tuple[set[str], list[str]]:
        """The ids of the entries about it, and what is wrong with the path."""
        try:
            nearness = Nearness(self._view, self._ledger, [meant_target(self._view.project, path, "path")])
        except MemError as error:
            return set(), [str(error)]
        return {near.entry.id for near in nearness.closest_first.values() if near.is_about}, nearness.absences


def browse(
    view: View, inventory: Inventory, verdicts: Callable[[], Verdicts], filters: Filters, number: int
) -> EntryPage:
    """A page past the last gives the last. `verdicts` is called only for a filter that needs them."""
    found = inventory.matching(filters.words)
    absences: list[str] = []
    if filters.type:
        found = [entry for entry in found if entry.type == filters.type]
    if filters.source:
        found = [entry for entry in found if is_under(entry.file, filters.source)]
    if filters.path:
        about, absences = verdicts().about(filters.path)
        found = [entry for entry in found if entry.id in about]
    if filters.state or filters.grade:
        found = _with_evidence(verdicts(), inventory, found, filters)
    pages = max(math.ceil(len(found) / PAGE_SIZE), 1)
    number = min(max(number, 1), pages)
    entries, warnings = describe_entries(view, found[(number - 1) * PAGE_SIZE : number * PAGE_SIZE])
    total = len(inventory.newest_first)
    return EntryPage(entries, number, pages, len(found), total, inventory.types, inventory.sources, absences, warnings)


def _with_evidence(verdicts: Verdicts, inventory: Inventory, entries: list[Entry], filters: Filters) -> list[Entry]:
    state, grade = filters.state, filters.grade
    live = [entry for entry in entries if entry.id not in inventory.ended]
    if state is State.UNVERIFIED:
        return [] if grade else [entry for entry in live if entry.id not in verdicts.with_receipts]
    if state in (State.SUPERSEDED, State.RETIRED):
        candidates = [entry for entry in entries if entry.id in inventory.ended]
    else:
        candidates = [entry for entry in live if entry.id in verdicts.with_receipts]
    return [
        entry
        for entry, standing in zip(candidates, verdicts.standings(candidates), strict=True)
        if grade in (None, standing.grade) and (state is None or standing.status in _STANDINGS[state])
    ]
