from typing import Annotated

from recall.cli.bmad_flags import BMAD_FLAGS, AcceptSignal, CiSignal, EvalSignal
from recall.cli.frame import App
from recall.cli.parameters import choice, option
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.stores.bmad.journal import OUTCOME_NAMES

app = App()


@app.command('mem write --agent builder --task "Cap refunds" --outcome success --ci pass', ignoring=BMAD_FLAGS)
def run(
    session: Session,
    *,
    agent: Annotated[str, option("--agent", "NAME", "who did the work")],
    task: Annotated[str, option("--task", "TEXT", "what the work was")] = "",
    outcome: Annotated[str | None, choice("--outcome", OUTCOME_NAMES, "how it ended")] = None,
    cli: Annotated[str | None, option("--cli", "NAME", "the client that ran the agent")] = None,
    model: Annotated[str | None, option("--model", "NAME", "the agent's model")] = None,
    eval: EvalSignal = None,
    accept: AcceptSignal = None,
    ci: CiSignal = None,
) -> Reply:
    event = session.memory.journal.write(
        agent, task=task, outcome=outcome, cli=cli, model=model, eval=eval, accept=accept, ci=ci
    )
    return Reply(
        {"written": event.record, "warnings": event.warnings}, [f"Wrote the event {event.id}."], event.warnings
    )
