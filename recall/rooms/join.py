"""What a newcomer to a room needs, within a budget."""

from indexer.entries import Entry
from indexer.scoring import Query
from recall.brain.notes import Notes
from recall.entries.supersession import successors
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.project.budget import Briefing, Part, fit
from recall.project.root import Project
from recall.rooms.deciding import room_view
from recall.stores.rooms.config import Room
from recall.stores.rooms.memlog import ROOM

BRIEF_TYPES = ("brief", "goal", "state", "stuck")
_SHORTEST_LINE = 20
_BEARING = 10


def join(project: Project, room: Room, notes: Notes, goal: str, by: str, budget: int) -> tuple[Briefing, list[str]]:
    """The briefing, and warnings. Joining writes nothing."""
    view = room_view(project, room)
    corpus = view.corpus
    all_facts = corpus.find("file", [room.facts])
    by_goal = [scored.entry for scored in Query(goal, [corpus]).search(corpus, 4 * _BEARING)]
    facts = sorted(all_facts, key=lambda fact: (fact not in by_goal, -fact.line))
    standings = list(zip(facts, Ledger(view).standings(facts), strict=True))
    briefs = _briefs(view, by)
    bearing = _current(view, [entry for entry in by_goal if entry.file == room.log and entry not in briefs])[:_BEARING]
    taken = {*briefs, *bearing}
    latest = _current(view, [e for e in corpus.last_in(room.log, budget // _SHORTEST_LINE + 1) if e not in taken])
    fact_lines = [
        f"[{standing.label}] {fact.id} {fact.text.replace('- **Source**:', '— source:')}"
        for fact, standing in standings
        if not standing.withheld
    ]
    parts = [
        Part("facts", "Approved facts", fact_lines, len(facts) - len(fact_lines), rank=0),
        Part("briefs", "Others' briefs", [_line(entry) for entry in briefs]),
        Part("relevant", "On your goal", [_line(entry) for entry in bearing], rank=0),
        Part(
            "entries",
            "Latest entries",
            [_line(entry) for entry in latest],
            corpus.size - len(facts) - len(taken) - len(latest),
            reverse=True,
        ),
        notes.briefing_part(),
    ]
    return fit(parts, budget), view.warnings


def _briefs(view: View, caller: str) -> list[Entry]:
    """Each other author's latest goal, state and obstacle; the most recently heard author first."""
    latest = {(entry.context, entry.type): entry for entry in _current(view, view.corpus.find("type", BRIEF_TYPES))}
    others = [entry for entry in latest.values() if not caller or entry.context.casefold() != caller.casefold()]
    heard = {entry.context: entry.line for entry in sorted(others, key=lambda entry: entry.line)}
    return sorted(others, key=lambda entry: (-heard[entry.context], BRIEF_TYPES.index(entry.type)))


def _current(view: View, entries: list[Entry]) -> list[Entry]:
    replaced = successors(view.corpus, entries)
    return [entry for entry in entries if entry.id not in replaced]


def _line(entry: Entry) -> str:
    tag = " ".join(filter(None, ["" if entry.type == ROOM else entry.type, entry.context and f"by {entry.context}"]))
    return f"{entry.id} ({tag or 'untyped'}) {entry.text}"
