"""What `verify` and `prove` share: their flags, and showing a check's run."""

from collections.abc import Iterator
from contextlib import contextmanager

from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.reply import tell
from recall.evidence.attempts import LOCAL_RUN, AttemptFailedError, Task, plan_task
from recall.evidence.checks import DEFAULT_TIMEOUT, typed_check
from recall.formats import list_some


def add_check_flags(parser: Parser) -> None:
    parser.repeated("--scope", "TARGET", "the code that this is about: a file or a folder")
    parser.repeated("--guard", "TARGET", "a test that proves it; one named in the command counts anyway")
    parser.add_argument("--timeout", type=float, metavar="SECONDS", help=f"(default: {DEFAULT_TIMEOUT})")
    parser.takes_command()


def task_of(arguments: Arguments, task_id: str, run_id: str = LOCAL_RUN) -> Task:
    if not arguments.command:
        raise UsageError("There is no check to run.", "End the line with: -- COMMAND")
    check = typed_check(arguments.project, arguments.command, arguments.timeout)
    return plan_task(
        arguments.project, task_id, arguments.scope, arguments.guard, check, arguments.command, run_id
    )


@contextmanager
def showing_run(arguments: Arguments, task: Task) -> Iterator[None]:
    if getattr(arguments, "json", False):
        yield
        return
    tell(("scope:   ", "dim"), list_some(task.scope, 12))
    tell(("guards:  ", "dim"), list_some(task.guards, 12) or "none")
    tell(("running: ", "dim"), " ".join(task.command))
    try:
        yield
    except AttemptFailedError as error:
        tell(error.attempt["output"])
        raise
