from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply
from recall.mcp.stdio import serve_stdio


def configure(parser: Parser) -> None:
    parser.runs(run, "mem mcp -d path/to/project")


def run(arguments: Arguments) -> Reply:
    serve_stdio(arguments.project)
    return Reply({})
