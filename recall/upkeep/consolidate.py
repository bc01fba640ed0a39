"""Proposals to merge, archive or promote entries. Applying one only appends, so it can be undone.

The exception is the pruning of evidence records, which only git can bring back.
"""

import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.entries import Entry, short_id
from recall.brain.store import brain_destination, promote
from recall.entries.remember import EntrySummary, new_id, project_destination, summarise
from recall.entries.similarity import wording
from recall.entries.supersession import UPKEEP, successors
from recall.entries.upkeep_notes import append_notes, is_undoing, superseding_note, undoing_note
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.project.times import timestamp
from recall.search.portfolio import BRAIN, Portfolio
from recall.upkeep.neighbours import alike_groups
from recall.upkeep.prune import idle_records, prune

ARCHIVE_DAYS = 365
NEAR_DUPLICATE = 0.7
_NOT_CONSOLIDATED = (UPKEEP, "context", "session", "project", "home-note")


class Action(StrEnum):
    MERGE = "merge"
    ARCHIVE = "archive"
    PROMOTE = "promote"
    PRUNE = "prune"
    UNDO = "undo"  # It is never proposed.


class Proposal(NamedTuple):
    action: Action
    entries: list[Entry]  # A merge keeps the first.
    why: str
    is_exact: bool = False
    record_ids: Sequence[str] = ()  # What a pruning deletes.

    @property
    def id(self) -> str:
        return short_id(self.action, *(entry.id for entry in self.entries), *self.record_ids)[:8]


@dataclass
class Applied:
    id: str  # Of what was appended, or of the proposal for a pruning.
    action: Action
    entries: list[EntrySummary]


def _standing_entries(view: View, ledger: Ledger) -> tuple[list[Entry], set[str]]:
    """The entries that are not withheld, and the ids of the verified ones."""
    entries = [entry for entry in view.entries() if is_consolidated(entry)]
    standings = list(zip(entries, ledger.standings(entries), strict=True))
    return [e for e, standing in standings if not standing.withheld], {e.id for e, s in standings if s.eligible}


def propose(view: View, archive_days: int = ARCHIVE_DAYS) -> list[Proposal]:
    ledger = Ledger(view)
    entries, verified = _standing_entries(view, ledger)
    best_first = sorted(entries, key=lambda entry: (entry.id in verified, entry.date), reverse=True)
    proposals, distinct = merges(best_first)
    cutoff = days_ago(archive_days)
    old = [entry for entry in distinct if entry.date and entry.date < cutoff and entry.id not in verified]
    proposals += [Proposal(Action.ARCHIVE, [entry], f"unverified, and from {entry.date}") for entry in reversed(old)]
    return [*proposals, *_promotions(view, distinct), *_pruning(ledger)]


def merges(best_first: Sequence[Entry]) -> tuple[list[Proposal], list[Entry]]:
    """The merges to propose, and the entries without their exact copies."""
    exact: dict[tuple[str, str, str], list[Entry]] = defaultdict(list)
    for entry in best_first:
        exact[entry.type, entry.context, wording(entry)].append(entry)
    # A pasted copy that kept the marker has the same id, so it could not be withheld alone.
    copies = [list({entry.id: entry for entry in group}.values()) for group in exact.values()]
    distinct = [group[0] for group in copies]
    proposals = [Proposal(Action.MERGE, group, "exact duplicates", True) for group in copies if len(group) > 1]
    why = "alike in their words; read them, since they may disagree"
    proposals += [Proposal(Action.MERGE, group, why) for group in alike_groups(distinct, NEAR_DUPLICATE)]
    return proposals, distinct


def days_ago(days: int) -> str:
    return timestamp(max(time.time() - days * 86400, 0))[:10]


def apply(view: View, proposals: Sequence[Proposal]) -> list[Applied]:
    applied, sections = [], []
    for proposal in proposals:
        if proposal.action == Action.PRUNE:
            prune(view.project, proposal.record_ids)
            applied.append(Applied(proposal.id, proposal.action, []))
            continue
        first, *rest = proposal.entries
        if proposal.action == Action.PROMOTE:
            written = promote(view, first.id).written.id
        else:
            retired = rest if proposal.action == Action.MERGE else [first]
            title = f"Merged into {first.id}" if proposal.action == Action.MERGE else f"Archived {first.id}"
            written = new_id()
            sections.append(superseding_note(written, title, retired))
        applied.append(Applied(written, proposal.action, [summarise(entry) for entry in proposal.entries]))
    append_notes(project_destination(view), sections)
    return applied


def undo(view: View, reference: str) -> Applied:
    """Take back what `apply` or `promote` appended, by appending."""
    is_here = view.corpus.with_id_prefix(reference.strip().lower())
    destination = project_destination(view) if is_here else brain_destination(view.project)
    entry = destination.view.entry(reference)
    is_step = entry.type == UPKEEP and not is_undoing(entry)
    if not (is_step or destination.is_private) or successors(destination.view.corpus, [entry]):
        raise MemError(f"{entry.id} is not a step that can be undone.", "See them with: mem list --type upkeep")
    written = new_id()
    append_notes(destination, [undoing_note(written, entry)])
    return Applied(written, Action.UNDO, [summarise(entry)])


def is_consolidated(entry: Entry) -> bool:
    return entry.type not in _NOT_CONSOLIDATED and not entry.details  # Those with details are a room's.


def _promotions(view: View, entries: list[Entry]) -> Iterator[Proposal]:
    portfolio = Portfolio(view)
    others = [entry for entry in portfolio.view.entries() if is_consolidated(entry)]
    replaced = successors(portfolio.view.corpus, others)
    elsewhere = {entry: portfolio.owner(entry) for entry in others if entry.id not in replaced}
    for group in alike_groups([*entries, *elsewhere], NEAR_DUPLICATE) if elsewhere else ():
        owners = sorted({elsewhere[entry] for entry in group if entry in elsewhere})
        if owners and BRAIN not in owners and group[0] not in elsewhere:
            yield Proposal(Action.PROMOTE, group[:1], f"also in {', '.join(owners)}")


def _pruning(ledger: Ledger) -> Iterator[Proposal]:
    if idle := idle_records(ledger.local):
        records = f"{len(idle):,} evidence records" if len(idle) > 1 else "an evidence record"
        why = f"delete {records} on which no verdict rests; git history keeps what was committed"
        yield Proposal(Action.PRUNE, [], why, record_ids=idle)
