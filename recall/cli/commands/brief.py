from recall.brain.notes import Notes
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.shared import briefing_reply, view_of
from recall.project.budget import DEFAULT_BUDGET
from recall.upkeep.brief import brief


def configure(parser: Parser) -> None:
    parser.add_argument(
        "--budget", type=int, default=DEFAULT_BUDGET, metavar="CHARS", help="the most to print (default: 4000)"
    )
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    return briefing_reply(*brief(view_of(arguments), arguments.budget, Notes.of_user(arguments.project)))
