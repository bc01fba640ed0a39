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
from recall.cli.json_form import camel_cased
from recall.cli.parameters import argument, flag, option, repeated
from recall.cli.prompts import text_or_input
from recall.cli.reply import Reply, UsageError
from recall.cli.session import Session
from recall.cli.shared import remembered_reply
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.remember import MAX_ENTRY

app = App()


@app.command(
    'mem remember decision "Keep sessions in Redis" --field "Why=logins were lost on deploy"',
    'mem remember lesson "Copy cached values" -- pytest {guards}',
)
def run(
    session: Session,
    *,
    type: Annotated[str, argument("TYPE", "what kind of entry this is", choices=FILE_BY_TYPE)],
    title: Annotated[str, argument("TITLE", "the point, in one line")],
    command: CheckCommand,
    body: Annotated[str, option("--body", "TEXT", "the details; - reads standard input")] = "",
    fields: Annotated[list[str], repeated("--field", "NAME=VALUE", "a labelled line, such as Why=...")],
    supersedes: Annotated[list[str], repeated("--supersedes", "ENTRY", "the entry that this one corrects")],
    about: Annotated[list[str], repeated("--about", "TARGET", "a file, folder, glob or FILE::Symbol that it is about")],
    to_brain: Annotated[bool, flag("--global", "write to the brain, for all projects")] = False,
    scope: Scope,
    guards: Guards,
    since: Since = None,
    commit: Commit = None,
    no_undo: NoUndo = False,
    check: CheckName = None,
    timeout: Timeout = None,
) -> Reply:
    """With a check, it proves the entry too. If that fails, the entry is kept, unless it is for a --commit."""
    pairs = [_name_and_value(field) for field in fields]
    body = text_or_input(body, 4 * MAX_ENTRY)
    if not (command or check or scope or guards or since or commit or no_undo or timeout is not None):
        return remembered_reply(
            session.memory.add_entry(
                type, title, body=body, fields=pairs, supersedes=supersedes, about=about, to_brain=to_brain
            )
        )
    if not (command or check):
        check = default_check(session)
    refuse_conflicts(command, check, since, commit)
    if to_brain:
        raise UsageError("A global entry cannot be proved, since evidence stays in its project.", "Leave out --global.")
    with showing_failure(session):
        remembered, receipt = session.memory.remember_and_prove(
            type,
            title,
            command,
            body=body,
            fields=pairs,
            supersedes=supersedes,
            about=about,
            check=check or None,
            scope=scope,
            guards=guards,
            since=since,
            timeout=timeout,
            commit=commit,
            undo=not no_undo,
        )
    warnings = list(dict.fromkeys(remembered.warnings + receipt.warnings))
    data = {**camel_cased(remembered), "receipt": receipt.record, "grade": receipt.grade, "warnings": warnings}
    return Reply(data, [*remembered_reply(remembered).lines, *describe_proof(receipt)], warnings)


def _name_and_value(field: str) -> tuple[str, str]:
    name, equals, value = field.partition("=")
    if not equals:
        raise UsageError(f"The field {name!r} has no value.", "Write it as --field NAME=VALUE.")
    return name, value
