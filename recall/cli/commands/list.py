from indexer.base.text import clip, one_line
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply, listing
from recall.cli.shared import absent_types, status_label, view_of
from recall.search.details import describe_entries
from recall.search.request import comma_separated


def configure(parser: Parser) -> None:
    parser.repeated("--type", "TYPE", "only entries of this type, such as lesson")
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    types = comma_separated(arguments.type)
    rows, warnings = describe_entries(view, view.entries(types))
    lines: list[Line] = []
    for position, row in enumerate(rows):
        if position == 0 or row.source_file != rows[position - 1].source_file:
            lines.append([(row.source_file, "bold")])
        title = clip(one_line(row.ref), 100)
        lines.append(["  ", (row.id, "cyan"), (f" {row.line:>5}  ", "dim"), status_label(row.standing), f" {title}"])
    if not rows:
        lines += absent_types(view, types) or ["No entries. Add one with: mem remember lesson TITLE"]
    return Reply(listing(rows, warnings), lines, warnings)
