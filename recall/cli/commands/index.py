from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.cli.shared import view_of
from recall.formats import counted


def configure(parser: Parser) -> None:
    parser.flag("--rebuild", "start from nothing")
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments, rebuild=arguments.rebuild)
    if view.index_failure:
        raise view.index_failure
    line = f"Indexed {counted(view.corpus.size, 'entry', 'entries')}."
    return Reply({"entries": view.corpus.size, "warnings": view.warnings}, [line], view.warnings)
