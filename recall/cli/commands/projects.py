from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import repeated
from recall.cli.portfolio import card_row, show_table, tally
from recall.cli.reply import Line, Reply, UsageError, listing
from recall.cli.session import Session
from recall.memory.portfolio import UnknownStatusError
from recall.project.wording import counted

app = App()


@app.command("mem projects --stack python,postgresql --status active")
def run(
    session: Session,
    *,
    stack: Annotated[
        list[str], repeated("--stack", "NAME", "only projects with this language, framework, database or tool")
    ],
    status: Annotated[
        list[str], repeated("--status", "STATUS", "only those that are active, paused, archived or gone")
    ],
) -> Reply:
    try:
        cards = session.memory.projects(stack=stack, status=status)
    except UnknownStatusError as error:
        raise UsageError(error.cause, error.remedy) from None
    lines: list[Line]
    if session.as_json:
        lines = []
    elif cards:
        lines = [*show_table(cards), tally(cards)]
    elif stored := len(session.memory.projects()):
        lines = [f"No match among {counted(stored, 'project')}."]
    else:
        lines = ["No projects yet. Find them with: mem scan PATH"]
    return Reply(listing([card_row(card) for card in cards], cards.warnings), lines, cards.warnings)
