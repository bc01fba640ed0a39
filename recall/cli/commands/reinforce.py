from typing import Annotated

from recall.cli.bmad_flags import BMAD_FLAGS, AcceptSignal, CiSignal, EvalSignal
from recall.cli.frame import App
from recall.cli.parameters import option, repeated
from recall.cli.reply import Reply
from recall.cli.session import Session

app = App()


@app.command('mem reinforce --pattern "Read-through cache" --ci pass --accept yes', ignoring=BMAD_FLAGS)
def run(
    session: Session,
    *,
    pattern: Annotated[str, option("--pattern", "ENTRY", "a pattern's heading or id")],
    evidence: Annotated[list[str], repeated("--evidence", "A,B", "ids of journal events, to note on a proposal")],
    eval: EvalSignal = None,
    accept: AcceptSignal = None,
    ci: CiSignal = None,
) -> Reply:
    scored = session.memory.journal.reinforce(pattern, evidence=evidence, eval=eval, accept=accept, ci=ci)
    lines = [f"{scored.pattern}: reward {scored.reward:.2f}, mean {scored.mean:.2f} over {scored.updates}."]
    if scored.promotion:
        lines.append(f"Proposed as validated. To agree: mem promotion approve {scored.promotion.id}")
    return Reply(scored.record, lines, scored.warnings)
