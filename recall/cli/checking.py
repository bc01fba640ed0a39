"""What the commands that run a check share: their flags, and showing the run."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from recall.cli.parameters import AFTER_DASHES, flag, option, repeated, words
from recall.cli.reply import Line, UsageError, tell
from recall.cli.session import Session
from recall.evidence.grades import Grade
from recall.memory.values import Recorded
from recall.proving.attempts import AttemptFailedError
from recall.proving.checks import DEFAULT_TIMEOUT

CheckCommand = Annotated[list[str], words(AFTER_DASHES, "the check to run, unless --check names one")]
Scope = Annotated[
    list[str], repeated("--scope", "TARGET", "a file, folder or FILE::Symbol (default: the code you have changed)")
]
Guards = Annotated[
    list[str], repeated("--guard", "TARGET", "a test that proves it; one named in the command counts anyway")
]
Since = Annotated[
    str | None, option("--since", "REF", "the change is all since this branch left REF, not only what is uncommitted")
]
Commit = Annotated[str | None, option("--commit", "REV", "prove the fix that this past commit made")]
NoUndo = Annotated[bool, flag("--no-undo", "skip the run with the change undone; the grade is then at most tested")]
CheckName = Annotated[str | None, option("--check", "NAME", "run this check from config.toml, not a -- COMMAND")]
Timeout = Annotated[
    float | None, option("--timeout", "SECONDS", f"the check's time limit (default: {DEFAULT_TIMEOUT})")
]
RunName = Annotated[str, option("--run", "RUN", "a name for a group of tasks")]


def default_check(session: Session) -> str | None:
    """The one named check that the user trusts, which need not be named again."""
    trusted = [check.name for check in session.memory.checks.list() if check.name and check.trusted]
    return trusted[0] if len(trusted) == 1 else None


def refuse_conflicts(command: list[str], check: str | None, since: str | None, commit: str | None = None) -> None:
    if bool(command) == bool(check):
        raise UsageError("Give exactly one check to run.", "End the line with -- COMMAND, or give --check NAME.")
    if since and commit:
        raise UsageError("--since and --commit each name a change.", "Give only one of them.")


@contextmanager
def showing_failure(session: Session) -> Iterator[None]:
    """Shows what a failed check printed. JSON has that in the error itself."""
    try:
        yield
    except AttemptFailedError as error:
        if not session.as_json:
            tell(error.attempt["output"])
        raise


def describe_targets(recorded: Recorded) -> list[str]:
    return [f"  scope: {target}" for target in recorded.scope] + [f"  guard: {target}" for target in recorded.guards]


def describe_proof(receipt: Recorded) -> list[Line]:
    verb = (str(receipt.grade).capitalize(), "green" if receipt.grade == Grade.PROVED else "yellow")
    return [
        [verb, f" with receipt {receipt.id[:8]}: {receipt.ref}"],
        *describe_targets(receipt),
        f"  {receipt.grade_reason}",
    ]
