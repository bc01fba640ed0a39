"""A room's facts: an append-only history of proposals and decisions, and what it adds up to."""

import json
from dataclasses import dataclass, field

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.text import clip, well_formed
from indexer.entries import Entry, digest
from indexer.secrets import mask
from recall.project.shapes import check_version, fits
from recall.stores.bmad.files import records_in
from recall.stores.rooms.memlog import room_of

VERSION = 1
FACT = "fact"
DISPUTE = "Facts in dispute"
PROPOSED, APPROVED, REJECTED, RETIRED, CONTRADICTORY = "proposed", "approved", "rejected", "retired", "contradictory"
STEP_STATUS = {"approve": APPROVED, "reject": REJECTED, "retire": RETIRED}
_STEP = {"id": str, "step": str, "by": str, "ts": str}
_PROPOSAL = {**_STEP, "text": str, "source": str, "supersedes": [str], "contradicts": [str]}


@dataclass
class Fact:
    id: str
    room: str
    text: str
    source: str
    line: int
    supersedes: list[str]
    contradicts: list[str]
    status: str = PROPOSED
    reason: str | None = None  # Why it is retired or withheld, when no person's step says so.
    history: list[Json] = field(default_factory=list)  # Each step, with who took it and when.

    def entry(self, label: str) -> Entry:
        details = json.dumps({"room": self.room, "by": self.history[0]["by"]})
        text = f"{self.text}\n- **Source**: {self.source}"
        entry = Entry(self.id, label, self.line, self.line, clip(self.text, 120), text, FACT, digest(self.text))
        return entry._replace(date=self.history[0]["ts"][:10], details=details)


def read_facts(label: str, text: str, warnings: list[str]) -> dict[str, Fact]:
    facts: dict[str, Fact] = {}
    for number, _, step in records_in(text):
        try:
            _take_step(facts, step or {}, label, number)
        except MemError as error:
            warnings.append(f"{error} It was skipped.")
    for fact in facts.values():
        if any(step["step"] == "approve" for step in fact.history):
            for old in (facts[old_id] for old_id in fact.supersedes if old_id in facts):
                old.status, old.reason = RETIRED, f"superseded by {fact.id}"
    standing = {fact.id: fact for fact in facts.values() if fact.status in (PROPOSED, APPROVED)}
    for fact in standing.values():
        for rival in (standing[rival_id] for rival_id in fact.contradicts if rival_id in standing):
            for one, other in ((fact, rival), (rival, fact)):
                one.status = CONTRADICTORY if one.status == APPROVED else one.status
                one.reason = f"disagrees with {other.id}"
    return facts


def fact_entries(label: str, text: str, warnings: list[str]) -> list[Entry]:
    """Only approved facts are searched."""
    facts = read_facts(label, text, warnings).values()
    if disputed := [fact.id for fact in facts if fact.status == CONTRADICTORY]:
        remedy = f"A person settles it by retiring or rejecting one side: mem fact list {room_of(label)}"
        warnings.append(f"{DISPUTE} are withheld: {', '.join(disputed[:10])}. {remedy}")
    return [fact.entry(label) for fact in facts if fact.status == APPROVED]


def _take_step(facts: dict[str, Fact], step: Json, label: str, number: int) -> None:
    if not fits(step, _PROPOSAL if step.get("step") == "propose" else _STEP):
        raise MemError(f"{label}:{number} is not a whole record.")
    check_version(step.get("version"), VERSION, f"{label}:{number}")
    clean = {key: mask(well_formed(value)) for key, value in step.items() if isinstance(value, str)}
    if step["step"] == "propose":
        links = step["supersedes"], step["contradicts"]
        facts.setdefault(step["id"], Fact(clean["id"], room_of(label), clean["text"], clean["source"], number, *links))
    elif step["id"] not in facts or step["step"] not in STEP_STATUS:
        raise MemError(f"{label}:{number} is about no known fact.")
    elif facts[step["id"]].status in (PROPOSED, APPROVED):  # If two branches decided apart, the no prevails.
        facts[step["id"]].status = STEP_STATUS[step["step"]]
    facts[step["id"]].history.append({key: clean[key] for key in ("step", "by", "ts", "reason") if key in clean})
