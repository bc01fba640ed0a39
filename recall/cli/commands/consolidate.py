from collections.abc import Iterator

from indexer.base.errors import MemError
from indexer.base.text import clip
from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser
from recall.cli.prompts import ask, can_ask
from recall.cli.reply import Line, Reply, listing, tell
from recall.cli.shared import view_of
from recall.entries.lines import flattened
from recall.entries.remember import summarise
from recall.upkeep.consolidate import ARCHIVE_DAYS, Proposal, apply, propose, undo

_SHOWN = 30


def configure(parser: Parser) -> None:
    parser.flag("--yes", "merge exact duplicates, and nothing else")
    parser.repeated("--apply", "PROPOSAL", "approve this proposal")
    parser.add_argument("--undo", metavar="ID", help="take back a merge, an archiving or a promotion")
    parser.add_argument(
        "--archive-days", type=int, default=ARCHIVE_DAYS, metavar="N", help="the age to archive at (default: 365)"
    )
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    if arguments.undo:
        undone = undo(view, arguments.undo)
        return Reply({"written": camel_cased(undone)}, [f"Undid: {undone.entries[0].ref}"])
    proposals = {proposal.id: proposal for proposal in propose(view, arguments.archive_days)}
    if unknown := [name for name in arguments.apply if name not in proposals]:
        raise MemError(f"There is no proposal {unknown[0]}.", "See them with: mem consolidate")
    asks = can_ask(arguments) and not (arguments.yes or arguments.apply)
    chosen = [
        key for key, proposal in proposals.items() if key in arguments.apply or (arguments.yes and proposal.is_exact)
    ]
    applied = apply(view, [proposals.pop(key) for key in (list(_approved(proposals)) if asks else chosen)])
    rows = [
        {
            "id": key,
            "action": p.action,
            "exact": p.is_exact,
            "why": p.why,
            "entries": camel_cased([*map(summarise, p.entries)]),
        }
        for key, p in proposals.items()
    ]
    lines = [line for proposal in list(proposals.values())[: 0 if asks else _SHOWN] for line in _describe(proposal)]
    if proposals:
        lines.append(f"{len(proposals):,} not applied. Approve one with: mem consolidate --apply PROPOSAL")
    lines += [f"Applied a {step.action}. To take it back: mem consolidate --undo {step.id}" for step in applied]
    data = {**listing(rows, view.warnings), "applied": camel_cased(applied)}
    return Reply(data, lines or ["Nothing to consolidate."], view.warnings)


def _approved(proposals: dict[str, Proposal]) -> Iterator[str]:
    for key, proposal in proposals.items():
        for line in _describe(proposal):
            tell(*line)
        answer = ask("Apply? [y]es, [N]o, [q]uit:").lower()
        if answer.startswith("q"):
            return
        if answer in ("y", "yes"):
            yield key


def _describe(proposal: Proposal) -> Iterator[Line]:
    yield [(proposal.id, "cyan"), " ", (proposal.action, "bold"), f": {proposal.why}"]
    for position, entry in enumerate(proposal.entries[:_SHOWN]):
        role = ("drop " if position else "keep ") * (proposal.action == "merge")
        yield [f"    {role}", (entry.id, "dim"), f" {clip(flattened(entry.title, entry.text), 240)}"]
