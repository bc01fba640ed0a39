from collections.abc import Iterator
from typing import Annotated

from indexer.base.text import clip
from recall.cli.frame import App
from recall.cli.json_form import camel_cased
from recall.cli.parameters import flag, option, repeated
from recall.cli.prompts import ask
from recall.cli.reply import Line, Reply, listing, tell
from recall.cli.session import Session
from recall.memory.values import Suggestion
from recall.upkeep.consolidate import ARCHIVE_DAYS, Action, Applied

app = App()

_SHOWN = 30


@app.command("mem consolidate", "mem consolidate --yes")
def run(
    session: Session,
    *,
    yes: Annotated[bool, flag("--yes", "merge exact duplicates, and nothing else")] = False,
    apply: Annotated[list[str], repeated("--apply", "PROPOSAL", "approve this proposal")],
    undo: Annotated[str | None, option("--undo", "ID", "take back a merge, an archiving or a promotion")] = None,
    archive_days: Annotated[int, option("--archive-days", "N", "the age to archive at")] = ARCHIVE_DAYS,
) -> Reply:
    memory = session.memory
    if undo:
        undone = memory.undo_consolidation(undo)
        return Reply({"written": camel_cased(undone)}, [f"Undid: {undone.entries[0].ref}"])
    done = memory.consolidate(apply=apply, merge_exact=yes, archive_days=archive_days)
    lines: list[Line] = []
    if yes or apply or not session.can_ask:
        pruning = [proposal for proposal in done.proposals[_SHOWN:] if proposal.action == Action.PRUNE]
        lines += [line for proposal in done.proposals[:_SHOWN] + pruning for line in _describe(proposal)]
    elif approved := list(_approved(done.proposals)):
        done = memory.consolidate(apply=approved, archive_days=archive_days)
    if done.proposals:
        lines.append(f"{len(done.proposals):,} not applied. Approve one with: mem consolidate --apply PROPOSAL")
    lines += map(_done, done.applied)
    rows = [camel_cased(proposal, without="texts") for proposal in done.proposals]
    data = {**listing(rows, done.warnings), "applied": camel_cased(done.applied)}
    return Reply(data, lines or ["Nothing to consolidate."], done.warnings)


def _done(step: Applied) -> str:
    if step.action == Action.PRUNE:
        return "Pruned the records. Commit their removal: git history keeps those that were committed."
    return f"Applied a {step.action}. To take it back: mem consolidate --undo {step.id}"


def _approved(proposals: list[Suggestion]) -> Iterator[str]:
    for proposal in proposals:
        for line in _describe(proposal):
            tell(*line)
        answer = ask("Apply? [y]es, [N]o, [q]uit:").lower()
        if answer.startswith("q"):
            return
        if answer in ("y", "yes"):
            yield proposal.id


def _describe(proposal: Suggestion) -> Iterator[Line]:
    yield [(proposal.id, "cyan"), " ", (proposal.action, "bold"), f": {proposal.why}"]
    for position, entry in enumerate(proposal.entries[:_SHOWN]):
        role = ""
        if proposal.action == Action.MERGE:
            role = "drop " if position else "keep "
        yield [f"    {role}", (entry.id, "dim"), f" {clip(proposal.texts[position], 240)}"]
