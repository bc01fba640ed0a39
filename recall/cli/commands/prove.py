from typing import Annotated

from recall.cli.checking import (
    CheckCommand,
    CheckName,
    Commit,
    Guards,
    NoUndo,
    Scope,
    Since,
    Timeout,
    default_check,
    describe_proof,
    refuse_conflicts,
    showing_failure,
)
from recall.cli.frame import App
from recall.cli.parameters import EntryName, option, repeated
from recall.cli.reply import Reply
from recall.cli.session import Session

app = App()


@app.command(
    "mem prove 3fa9c2 -- pytest {guards}",
    "mem prove 3fa9c2 --commit HEAD~3 -- cargo test {guards}",
    "mem prove 3fa9c2 --scope src/cache.py::Lru.get --guard tests/test_cache.py::test_copy --check unit",
)
def run(
    session: Session,
    *,
    entry: EntryName,
    command: CheckCommand,
    scope: Scope,
    guards: Guards,
    since: Since = None,
    commit: Commit = None,
    no_undo: NoUndo = False,
    check: CheckName = None,
    timeout: Timeout = None,
    supersedes: Annotated[list[str], repeated("--supersedes", "RECEIPT", "a receipt that this one replaces")],
    contradicts: Annotated[
        list[str], repeated("--contradicts", "RECEIPT", "a receipt that disagrees; both entries are then withheld")
    ],
    interpretation: Annotated[str | None, option("--interpretation", "TEXT", "what the outcome shows")] = None,
) -> Reply:
    """With no check given, it runs the project's only trusted one."""
    if not (command or check):
        check = default_check(session)
    refuse_conflicts(command, check, since, commit)
    with showing_failure(session):
        receipt = session.memory.add_receipt(
            entry,
            command,
            check=check or None,
            scope=scope,
            guards=guards,
            since=since,
            timeout=timeout,
            commit=commit,
            undo=not no_undo,
            interpretation=interpretation,
            supersedes=supersedes,
            contradicts=contradicts,
        )
    return Reply({"written": receipt.record, "warnings": receipt.warnings}, describe_proof(receipt), receipt.warnings)
