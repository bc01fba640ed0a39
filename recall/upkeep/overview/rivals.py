"""Entries and facts of which a person should keep one."""

from collections.abc import Sequence
from dataclasses import dataclass

from indexer.entries import Entry, short_id
from recall.entries.supersession import successors
from recall.entries.view import View
from recall.evidence.ledger import Ledger, Standing
from recall.evidence.verdicts import Reason
from recall.stores.rooms.facts import CONTRADICTORY, PROPOSED, Fact
from recall.upkeep.consolidate import Proposal, is_consolidated, merges

_MAX_SIDES = 6


@dataclass(frozen=True)
class Rivals:
    id: str
    sides: list[tuple[Entry, Standing]]
    more: int  # Those beyond what can be read at once. They come up when these are settled.
    is_exact: bool

    @classmethod
    def of(cls, ledger: Ledger, entries: Sequence[Entry], *, is_exact: bool = False) -> "Rivals":
        sides = list(zip(entries, ledger.standings(entries[:_MAX_SIDES]), strict=False))
        sides.sort(key=lambda side: not side[1].eligible)
        return cls(group_id(entries), sides, len(entries) - len(sides), is_exact)


def group_id(entries: Sequence[Entry]) -> str:
    return short_id(*sorted(entry.id for entry in entries))


def contradictions(ledger: Ledger) -> list[Rivals]:
    """An entry whose own receipts disagree has one side only."""
    receipts, found = ledger.receipts, {}
    for receipt in receipts.values():
        for pair in ([receipts[other], receipt] for other in receipt.contradicts if other in receipts):
            if all(verdict.reason is Reason.CONTRADICTORY for verdict in ledger.verdicts(pair)):
                entries = list(dict.fromkeys(ledger.entries_of(pair)))
                found[group_id(entries)] = entries
    return [Rivals.of(ledger, entries) for entries in found.values() if entries]


def duplicates(view: View) -> dict[str, Proposal]:
    """By group id, exact ones first. They rest on the entries alone, so a change of code leaves them as they are."""
    entries = [entry for entry in view.entries() if is_consolidated(entry)]
    replaced = successors(view.corpus, entries)
    live = sorted((entry for entry in entries if entry.id not in replaced), key=lambda e: e.date, reverse=True)
    return {group_id(proposal.entries): proposal for proposal in merges(live)[0]}


def disputes(facts: Sequence[Fact]) -> list[tuple[Fact, Fact]]:
    standing = {(fact.room, fact.id): fact for fact in facts if fact.status in (PROPOSED, CONTRADICTORY)}
    return [
        (standing[fact.room, other], fact)
        for fact in standing.values()
        for other in fact.contradicts
        if (fact.room, other) in standing
    ]
