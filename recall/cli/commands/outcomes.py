from collections.abc import Iterator

from recall.cli.bmad_flags import BMAD_FLAGS
from recall.cli.frame import App
from recall.cli.parameters import ContextScope
from recall.cli.reply import Line, Reply, listing
from recall.cli.session import Session
from recall.cli.shared import explain_verdict, status_label
from recall.memory.values import Outcome
from recall.project.wording import counted, list_some

app = App()


@app.command("mem outcomes --context-scope src/cache", ignoring=BMAD_FLAGS)
def run(session: Session, *, context_scope: ContextScope) -> Reply:
    outcomes = session.memory.outcomes(context_scope=context_scope)
    return Reply(
        listing([outcome.record for outcome in outcomes], outcomes.warnings), _lines(outcomes), outcomes.warnings
    )


def _lines(outcomes: list[Outcome]) -> Iterator[Line]:
    for outcome in outcomes:
        yield [(outcome.id[:8], "cyan"), " ", status_label(outcome.status, outcome.grade), " ", outcome.ref]
        yield [(f"    scope: {list_some(outcome.scope)}", "dim")]
        if not outcome.eligible:
            yield from explain_verdict(outcome)
    if outcomes:
        yield f"{sum(outcome.eligible for outcome in outcomes):,} of {counted(len(outcomes), 'receipt')} eligible."
    else:
        yield "No receipts yet. Back an entry with: mem prove ENTRY -- COMMAND"
