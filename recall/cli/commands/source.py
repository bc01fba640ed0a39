from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Reply, listing
from recall.cli.shared import view_of
from recall.entries.sources import add_source, list_sources, remove_source
from recall.entries.view import View
from recall.project.root import is_under
from recall.project.wording import counted


def configure(parser: Parser) -> None:
    add = parser.action("add", run_add, "Search a file or folder too. It is only read", "mem source add docs/adr")
    add.add_argument("path", metavar="PATH", help="Markdown in this project")
    add.flag("--external", "allow a path outside the project; only you will search it")
    parser.action("list", run_list, "List the sources")
    remove = parser.action("remove", run_remove, "Stop searching a source. Its files stay")
    remove.add_argument("path", metavar="PATH", help="as `mem source list` shows it")


def run_add(arguments: Arguments) -> Reply:
    source = add_source(arguments.project, arguments.path, external=arguments.external)
    view = view_of(arguments)
    count = _entries_in(view, source.path)
    written = {"id": source.path, **camel_cased(source), "entries": count}
    line = f"Added {source.path}: {counted(count, 'entry', 'entries')}."
    return Reply({"written": written, "warnings": view.warnings}, [line], view.warnings)


def run_list(arguments: Arguments) -> Reply:
    sources = list_sources(arguments.project)
    lines = [source.path + " (external)" * source.external for source in sources]
    return Reply(listing(sources), lines or ["No sources. Add one with: mem source add PATH"])


def run_remove(arguments: Arguments) -> Reply:
    source = remove_source(arguments.project, arguments.path)
    return Reply({"removed": camel_cased(source)}, [f"Removed the source {source.path}. Its files are untouched."])


def _entries_in(view: View, path: str) -> int:
    return sum(is_under(entry.file, path.replace("\\", "/")) for entry in view.corpus.entries())
