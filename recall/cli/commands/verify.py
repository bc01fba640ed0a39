from typing import Annotated

from recall.cli.checking import (
    CheckCommand,
    CheckName,
    Guards,
    RunName,
    Scope,
    Since,
    Timeout,
    describe_targets,
    refuse_conflicts,
    showing_failure,
)
from recall.cli.frame import App
from recall.cli.parameters import argument
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.proving.attempts import LOCAL_RUN

app = App()


@app.command("mem verify fix-cache --scope src/cache.py -- pytest tests/test_cache.py")
def run(
    session: Session,
    *,
    task: Annotated[str, argument("TASK", "a name of your choice")],
    command: CheckCommand,
    scope: Scope,
    guards: Guards,
    since: Since = None,
    check: CheckName = None,
    timeout: Timeout = None,
    run_name: RunName = LOCAL_RUN,
) -> Reply:
    refuse_conflicts(command, check, since)
    with showing_failure(session):
        attempt = session.memory.verify(
            task, command, run=run_name, check=check or None, scope=scope, guards=guards, since=since, timeout=timeout
        )
    accept = f"mem accept {task}" if run_name == LOCAL_RUN else f"mem accept {task} --run {run_name}"
    line: Line = [("Passed.", "green"), " Next: ", (accept, "cyan")]
    return Reply({"written": attempt.record}, [*describe_targets(attempt), line])
