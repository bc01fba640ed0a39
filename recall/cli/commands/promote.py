from recall.brain.store import promote
from recall.cli.commands.remember import describe_written
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.shared import view_of


def configure(parser: Parser) -> None:
    parser.add_argument("entry", metavar="ENTRY", help="an id, a unique prefix of one, or an exact heading")
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    result = promote(view_of(arguments), arguments.entry)
    return Reply(result, describe_written(result), result.warnings)
