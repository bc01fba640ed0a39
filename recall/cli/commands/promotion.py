from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import Decider, NeedlessYes, argument, option
from recall.cli.reply import Line, Reply, listing
from recall.cli.session import Session
from recall.memory.journal import Promotion

app = App()

_Proposal = Annotated[str, argument("PROPOSAL", "its id, or its pattern's heading")]
_Reason = Annotated[str | None, option("--reason", "TEXT", "why")]


@app.action("list", "List the proposals, with what was decided")
def list_promotions(session: Session) -> Reply:
    rows = session.memory.journal.promotions()
    lines = [_line(row) for row in rows] or ["No proposals. They come from: mem reinforce"]
    return Reply(listing([row.record for row in rows], rows.warnings), lines, rows.warnings)


@app.action("approve", "Approve a proposal")
def approve(
    session: Session, *, proposal: _Proposal, by: Decider = None, reason: _Reason = None, yes: NeedlessYes = False
) -> Reply:
    decided = session.memory.journal.decide(proposal, approve=True, by=by, reason=reason)
    return Reply({"written": decided.record}, [_line(decided)])


@app.action("reject", "Reject a proposal")
def reject(
    session: Session, *, proposal: _Proposal, by: Decider = None, reason: _Reason = None, yes: NeedlessYes = False
) -> Reply:
    decided = session.memory.journal.decide(proposal, approve=False, by=by, reason=reason)
    return Reply({"written": decided.record}, [_line(decided)])


def _line(promotion: Promotion) -> Line:
    by = f" by {promotion.decided_by}" if promotion.decided_by else ""
    return [(promotion.id, "cyan"), f" [{promotion.status.lower()}{by}] {promotion.pattern}"]
