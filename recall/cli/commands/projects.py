from recall.brain.location import brain_folder
from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.portfolio import card_row, show_table, tally
from recall.cli.reply import Line, Reply, listing
from recall.project.wording import counted
from recall.search.request import comma_separated
from scanner.cards import STATUSES, read_cards
from scanner.portfolio import select


def configure(parser: Parser) -> None:
    parser.repeated("--stack", "NAME", "only projects with this language, framework, database or tool")
    parser.repeated("--status", "STATUS", "only those that are active, paused, archived or gone")
    parser.runs(run, "mem projects --stack python,postgresql --status active")


def run(arguments: Arguments) -> Reply:
    warnings: list[str] = []
    cards = read_cards(brain_folder(arguments.project), warnings)
    statuses = comma_separated(arguments.status)
    known = {*STATUSES, "gone", *(card.status.casefold() for card in cards)}
    if unknown := [status for status in statuses if status.casefold() not in known]:
        raise UsageError(f"There is no status {unknown[0]!r}.", "Use active, paused, archived or gone.")
    chosen = select(cards, comma_separated(arguments.stack), statuses)
    lines: list[Line] = ["No projects yet. Find them with: mem scan PATH"]
    if chosen and not hasattr(arguments, "json"):
        lines = [*show_table(chosen), tally(chosen)]
    elif cards:
        lines = [f"No match among {counted(len(cards), 'project')}."]
    return Reply(listing([card_row(card) for card in chosen], warnings), lines, warnings)
