from collections.abc import Iterator

from recall.cli.parser import Arguments, Parser, UsageError, read_standard_input
from recall.cli.reply import Line, Reply
from recall.cli.shared import view_of
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.remember import MAX_ENTRY, Remembered, project_destination, remember


def configure(parser: Parser) -> None:
    parser.add_argument("type", choices=list(FILE_BY_TYPE), help="what kind of entry this is")
    parser.add_argument("title", metavar="TITLE", help="the point, in one line")
    parser.add_argument("--body", default="", metavar="TEXT", help="the details; - reads standard input")
    parser.repeated("--field", "NAME=VALUE", "a labelled line, such as Why=...")
    parser.repeated("--supersedes", "ENTRY", "the entry that this one corrects")
    parser.add_argument("--global", dest="to_brain", action="store_true", help="write to the brain, for all projects")
    parser.runs(run, 'mem remember decision "Keep sessions in Redis" --field "Why=logins were lost on deploy"')


def run(arguments: Arguments) -> Reply:
    fields = [field.partition("=") for field in arguments.field]
    if malformed := [name for name, equals, _ in fields if not equals]:
        raise UsageError(f"The field {malformed[0]!r} has no value.", "Write it as --field NAME=VALUE.")
    body = read_standard_input(4 * MAX_ENTRY) if arguments.body == "-" else arguments.body
    pairs = [(name, value) for name, _, value in fields]
    if arguments.to_brain:
        from recall.brain.store import brain_destination

        destination = brain_destination(arguments.project)
    else:
        destination = project_destination(view_of(arguments))
    result = remember(destination, arguments.type, arguments.title, body, pairs, arguments.supersedes)
    return Reply(result, describe_written(result), result.warnings)


def describe_written(result: Remembered) -> Iterator[Line]:
    entry = result.written
    verb = "Already remembered as" if result.duplicate else "Remembered"
    yield [f"{verb} ", (entry.id, "cyan"), f" in {entry.source_file}:{entry.line}"]
    if result.similar:
        yield "Similar entries (if one is now wrong, replace it with --supersedes ID):"
        for other in result.similar:
            yield ["  ", (other.id, "cyan"), f"  {other.ref}"]
