"""Proposing facts, deciding on them, and listing them."""

import json
from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.storage import append_text, read_text
from indexer.unindexed import UnindexedCorpus
from recall.entries.remember import new_id
from recall.entries.similarity import similar_entries
from recall.entries.view import View, view_of_files
from recall.evidence.ledger import Ledger
from recall.project.root import Project
from recall.project.times import timestamp
from recall.rooms.log import checked_author, checked_text, writing_in
from recall.stores.rooms.config import Room, Rooms
from recall.stores.rooms.facts import APPROVED, CONTRADICTORY, PROPOSED, RETIRED, STEP_STATUS, VERSION, Fact, read_facts
from recall.stores.rooms.files import room_files

MAX_FACT = 2000
_STANDING = (PROPOSED, APPROVED, CONTRADICTORY)


def propose(
    project: Project,
    room: Room,
    text: str,
    source: str,
    by: str,
    supersedes: Sequence[str] = (),
    contradicts: Sequence[str] = (),
) -> tuple[Fact, list[Fact]]:
    """The proposal, and the standing facts that are like it. An exact repeat is not stored again."""
    if not source.strip():
        raise MemError("A fact needs its source.", "Say where it can be checked: a file, a link or a person.")
    step: Json = {"text": checked_text(text, MAX_FACT), "source": checked_text(source, MAX_FACT)}
    by = checked_author(by)
    with writing_in(project, room):
        facts = _read(project, room, [])
        for key, references in (("supersedes", supersedes), ("contradicts", contradicts)):
            step[key] = sorted({_one(list(facts.values()), reference).id for reference in references})
        standing = [fact for fact in facts.values() if fact.status in _STANDING]
        wanted = (step["text"], step["supersedes"], step["contradicts"])
        repeated = next((f for f in standing if (f.text, f.supersedes, f.contradicts) == wanted), None)
        fact = repeated or _append(project, room, new_id(), "propose", by, step)
    corpus = UnindexedCorpus(other.entry(room.facts)._replace(text=other.text) for other in standing)
    similar = similar_entries(corpus, fact.entry(room.facts)._replace(text=fact.text))
    return fact, [facts[entry.id] for entry in similar]


def decide(project: Project, reference: str, step: str, by: str, reason: str = "", room_id: str | None = None) -> Fact:
    rooms = Rooms(project)
    everywhere = [fact for room in _chosen(rooms, room_id) for fact in _read(project, room, []).values()]
    found = _one(everywhere, reference)
    room = rooms.get(found.room)
    fields = {"reason": checked_text(reason, MAX_FACT)} if reason else {}
    with writing_in(project, room):
        status = _read(project, room, [])[found.id].status
        if status not in ((APPROVED, CONTRADICTORY) if step == "retire" else (PROPOSED,)):
            rule = "Only an approved fact" if step == "retire" else "Only a proposal"
            raise MemError(f"The fact {found.id} is {status}.", f"{rule} can be {STEP_STATUS[step]}.")
        return _append(project, room, found.id, step, checked_author(by), fields)


def list_facts(project: Project, room_id: str | None, warnings: list[str]) -> list[Fact]:
    """With their evidence taken into account: a fact is retired while none of its receipts is eligible."""
    listed: list[Fact] = []
    for room in _chosen(Rooms(project), room_id):
        facts = _read(project, room, warnings)
        if approved := [fact for fact in facts.values() if fact.status == APPROVED]:
            ledger = Ledger(room_view(project, room, with_log=False))
            for fact, standing in zip(approved, ledger.standings([f.entry(room.facts) for f in approved]), strict=True):
                if standing.withheld:
                    fact.status, fact.reason = RETIRED, f"{standing.status}; {standing.withheld.remedy}"
        listed += facts.values()
    return listed


def room_view(project: Project, room: Room, *, with_log: bool = True) -> View:
    warnings: list[str] = []
    files = [file for file in room_files(project, room, warnings) if with_log or file.label == room.facts]
    return view_of_files(project, f"room-{room.id}", files, warnings, no_index=not with_log)


def _chosen(rooms: Rooms, room_id: str | None) -> list[Room]:
    return [rooms.with_memory(room_id)] if room_id else [room for room in rooms.all.values() if room.memory]


def _read(project: Project, room: Room, warnings: list[str]) -> dict[str, Fact]:
    return read_facts(room.facts, read_text(project.path(room.facts)), warnings)


def _one(facts: list[Fact], reference: str) -> Fact:
    found = [fact for fact in facts if reference and fact.id.startswith(reference.lower())]
    if len(found) != 1:
        raise MemError(f"{reference[:80]!r} fits {len(found)} facts.", "See their ids with: mem fact list")
    return found[0]


def _append(project: Project, room: Room, fact_id: str, step: str, by: str, fields: Json) -> Fact:
    record = {"version": VERSION, "id": fact_id, "step": step, "by": by, "ts": timestamp(), **fields}
    append_text(project.path(room.facts), json.dumps(record) + "\n")
    return _read(project, room, [])[fact_id]
