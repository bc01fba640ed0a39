from collections.abc import Iterator
from functools import partial

from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply, listing
from recall.project.worktree import who
from recall.rooms.deciding import decide, list_facts, propose
from recall.stores.rooms.config import Rooms
from recall.stores.rooms.facts import STEP_STATUS, Fact


def configure(parser: Parser) -> None:
    example = 'mem fact propose crew "The API allows 60 calls a minute" --source docs/api.md'
    proposal = parser.action("propose", run_propose, "Propose a fact for a person to approve", example)
    proposal.add_argument("room", metavar="ROOM", help="the room that should know it")
    proposal.add_argument("text", metavar="TEXT", help="the fact")
    proposal.add_argument("--source", required=True, metavar="SOURCE", help="where it can be checked")
    proposal.repeated("--supersedes", "FACT", "a fact that is retired once this one is approved")
    proposal.repeated("--contradicts", "FACT", "a fact that disagrees; both are withheld until one is dropped")
    proposal.add_argument("--by", metavar="WHO", help="whom to record (default: your name in git)")
    for step in STEP_STATUS:
        action = parser.action(step, partial(run_decide, step), f"{step.capitalize()} a fact")
        action.add_argument("room", metavar="ROOM", nargs="?", help="where the fact is (default: any room)")
        action.add_argument("fact", metavar="FACT", help="its id, or a unique prefix")
        action.add_argument("--by", metavar="WHO", help="whom to record (default: your name in git)")
        action.add_argument("--reason", default="", metavar="TEXT", help="why")
        action.flag("--yes", "accepted for scripts; nothing is asked")
    listed = parser.action("list", run_list, "List the facts, with who decided what")
    listed.add_argument("room", metavar="ROOM", nargs="?", help="only this room")


def run_propose(arguments: Arguments) -> Reply:
    project = arguments.project
    room, by = Rooms(project).with_memory(arguments.room), who(project, arguments.by)
    fact, similar = propose(
        project, room, arguments.text, arguments.source, by, arguments.supersedes, arguments.contradicts
    )
    lines: list[Line] = [*_describe(fact), ["    next: ", (f"mem fact approve {fact.id}", "cyan")]]
    lines += ["Similar facts:"] * bool(similar) + [line for other in similar for line in _describe(other)]
    return Reply({"written": camel_cased(fact), "similar": camel_cased(similar)}, lines)


def run_decide(step: str, arguments: Arguments) -> Reply:
    project = arguments.project
    fact = decide(project, arguments.fact, step, who(project, arguments.by), arguments.reason, arguments.room)
    return Reply({"written": camel_cased(fact)}, _describe(fact))


def run_list(arguments: Arguments) -> Reply:
    warnings: list[str] = []
    facts = list_facts(arguments.project, arguments.room, warnings)
    return Reply(
        listing(facts, warnings), [line for fact in facts for line in _describe(fact)] or ["No facts."], warnings
    )


def _describe(fact: Fact) -> Iterator[Line]:
    last = fact.history[-1]
    yield [(fact.id, "cyan"), f" [{fact.status}] {fact.text}"]
    yield [(f"    in {fact.room}; source: {fact.source}; {last['step']}: {last['by']}, {last['ts'][:10]}", "dim")]
    if fact.reason:
        yield f"    {fact.reason}"
