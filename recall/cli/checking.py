"""What `verify` and `prove` share: their flags, and showing a check's run."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager

from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.reply import tell
from recall.proving.attempts import LOCAL_RUN, AttemptFailedError, Task
from recall.proving.checks import DEFAULT_TIMEOUT
from recall.proving.planning import plan_task
from recall.proving.trust import chosen_check, typed_check


def add_check_flags(parser: Parser, subject: str) -> None:
    parser.repeated("--scope", "TARGET", "a file, folder or FILE::Symbol (default: the code you have changed)")
    parser.repeated("--guard", "TARGET", "a test that proves it; one named in the command counts anyway")
    parser.add_argument("--since", metavar="REF", help="take scope and guards from the change since this commit")
    parser.add_argument("--check", metavar="NAME", help="run this check from config.toml, not a -- COMMAND")
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help=f"the check's time limit (default: {DEFAULT_TIMEOUT})"
    )
    parser.takes_command(subject)


def task_of(arguments: Arguments, task_id: str, run_id: str = LOCAL_RUN) -> Task:
    project = arguments.project
    if bool(arguments.command) == bool(arguments.check):
        raise UsageError("Give exactly one check to run.", "End the line with -- COMMAND, or give --check NAME.")
    if arguments.since and arguments.scope:
        raise UsageError("--since chooses the scope, and so does --scope.", "Give only one of them.")
    if arguments.check:
        check = chosen_check(project, arguments.check, arguments.timeout)
    else:
        check = typed_check(project, arguments.command, arguments.timeout)
    return plan_task(project, task_id, check, arguments.scope, arguments.guard, since=arguments.since, run_id=run_id)


@contextmanager
def showing_run(arguments: Arguments, task: Task) -> Iterator[None]:
    if hasattr(arguments, "json"):
        yield
        return
    tell(("running: ", "dim"), shlex.join(task.command))
    try:
        yield
    except AttemptFailedError as error:
        tell(error.attempt["output"])
        raise


def describe_task(task: Task) -> list[str]:
    return [f"  scope: {target}" for target in task.scope] + [f"  guard: {target}" for target in task.guards]
