from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.entries.initialise import find_other_memory, initialise
from recall.formats import camel_cased


def configure(parser: Parser) -> None:
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    project = arguments.project
    created = initialise(project)
    others = find_other_memory(project)
    lines: list[Line] = [f"Created {path}" for path in created] or [f"{project.root} already has its memory."]
    for other in others:
        lines += [
            "",
            f"Found {other.what} in {other.path}. To search there too:",
            ["  ", (other.command, "cyan")],
        ]
    lines += ["", ["Next: ", ('mem remember lesson "What you learned"', "cyan")]]
    return Reply({"root": str(project.root), "created": created, "found": camel_cased(others)}, lines)
