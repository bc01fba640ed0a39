from collections.abc import Iterator
from typing import Annotated

from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import Decider, NeedlessYes, argument, option, repeated, words
from recall.cli.reply import Line, Reply, UsageError, listing
from recall.cli.session import Session
from recall.stores.rooms.facts import Fact

app = App()

# Only a list may be empty before a word that is required.
_Room = Annotated[list[str], words("[ROOM]", "where the fact is (default: any room)")]
_Fact = Annotated[str, argument("FACT", "its id, or a unique prefix")]
_Reason = Annotated[str, option("--reason", "TEXT", "why")]


@app.action(
    "propose",
    "Propose a fact for a person to approve",
    'mem fact propose crew "The API allows 60 calls a minute" --source docs/api.md',
)
def propose(
    session: Session,
    *,
    room: Annotated[str, argument("ROOM", "the room that should know it")],
    text: Annotated[str, argument("TEXT", "the fact")],
    source: Annotated[str, option("--source", "SOURCE", "where it can be checked")],
    supersedes: Annotated[
        list[str], repeated("--supersedes", "FACT", "a fact that is retired once this one is approved")
    ],
    contradicts: Annotated[
        list[str], repeated("--contradicts", "FACT", "a fact that disagrees; both are withheld until one is dropped")
    ],
    by: Decider = None,
) -> Reply:
    proposed = session.memory.facts.propose(
        room, text, source=source, by=by, supersedes=supersedes, contradicts=contradicts
    )
    fact = proposed.written
    lines: list[Line] = [*_describe(fact), ["    next: ", (f"mem fact approve {fact.id}", "cyan")]]
    if proposed.similar:
        lines += ["Similar facts:", *(line for other in proposed.similar for line in _describe(other))]
    return Reply(proposed, lines)


@app.action("approve", "Approve a fact")
def approve(
    session: Session, *, room: _Room, fact: _Fact, by: Decider = None, reason: _Reason = "", yes: NeedlessYes = False
) -> Reply:
    chosen = _one_room(room, fact)
    return _decided(session.memory.facts.approve(fact, room=chosen, by=by, reason=reason))


@app.action("reject", "Reject a fact")
def reject(
    session: Session, *, room: _Room, fact: _Fact, by: Decider = None, reason: _Reason = "", yes: NeedlessYes = False
) -> Reply:
    chosen = _one_room(room, fact)
    return _decided(session.memory.facts.reject(fact, room=chosen, by=by, reason=reason))


@app.action("retire", "Retire a fact")
def retire(
    session: Session, *, room: _Room, fact: _Fact, by: Decider = None, reason: _Reason = "", yes: NeedlessYes = False
) -> Reply:
    chosen = _one_room(room, fact)
    return _decided(session.memory.facts.retire(fact, room=chosen, by=by, reason=reason))


@app.action("list", "List the facts, with who decided what")
def list_facts(session: Session, *, room: Annotated[str | None, argument("ROOM", "only this room")] = None) -> Reply:
    facts = session.memory.facts.list(room)
    lines = [line for fact in facts for line in _describe(fact)]
    return Reply(listing(facts, facts.warnings), lines or ["No facts."], facts.warnings)


def _one_room(rooms: list[str], fact: str) -> str | None:
    if len(rooms) > 1:
        raise UsageError(f"unknown argument {fact}.", "Name one fact, with at most its room before it.")
    return rooms[0] if rooms else None


def _decided(fact: Fact) -> Reply:
    return Reply({"written": camel_cased(fact)}, _describe(fact))


def _describe(fact: Fact) -> Iterator[Line]:
    last = fact.history[-1]
    yield [(fact.id, "cyan"), f" [{fact.status}] {fact.text}"]
    yield [(f"    in {fact.room}; source: {fact.source}; {last['step']}: {last['by']}, {last['ts'][:10]}", "dim")]
    if fact.reason:
        yield f"    {fact.reason}"
