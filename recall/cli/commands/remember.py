from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import (
    argument,
    flag,
    option,
    repeated,
)
from recall.cli.prompts import text_or_input
from recall.cli.reply import Reply, UsageError
from recall.cli.session import Session
from recall.cli.shared import remembered_reply
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.remember import MAX_ENTRY

app = App()


@app.command('mem remember decision "Keep sessions in Redis" --field "Why=logins were lost on deploy"')
def run(
    session: Session,
    *,
    type: Annotated[str, argument("TYPE", "what kind of entry this is", choices=FILE_BY_TYPE)],
    title: Annotated[str, argument("TITLE", "the point, in one line")],
    body: Annotated[str, option("--body", "TEXT", "the details; - reads standard input")] = "",
    fields: Annotated[list[str], repeated("--field", "NAME=VALUE", "a labelled line, such as Why=...")],
    supersedes: Annotated[list[str], repeated("--supersedes", "ENTRY", "the entry that this one corrects")],
    to_brain: Annotated[bool, flag("--global", "write to the brain, for all projects")] = False,
) -> Reply:
    pairs = [_name_and_value(field) for field in fields]
    body = text_or_input(body, 4 * MAX_ENTRY)
    return remembered_reply(
        session.memory.add_entry(type, title, body=body, fields=pairs, supersedes=supersedes, to_brain=to_brain)
    )


def _name_and_value(field: str) -> tuple[str, str]:
    name, equals, value = field.partition("=")
    if not equals:
        raise UsageError(f"The field {name!r} has no value.", "Write it as --field NAME=VALUE.")
    return name, value
