from recall.cli.json_form import camel_cased
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.cli.shared import explain_verdict, status_label, view_of
from recall.search.details import describe_entries
from recall.search.portfolio import Portfolio
from recall.search.request import SCOPES


def configure(parser: Parser) -> None:
    parser.add_argument("entry", metavar="ENTRY", help="an id, a unique prefix of one, or an exact heading")
    parser.add_argument("--scope", choices=SCOPES, default="project", help="portfolio looks beyond this project")
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    if arguments.scope == "portfolio" and not view.corpus.with_id_prefix(arguments.entry):
        view = Portfolio(view).view
    (entry,), warnings = describe_entries(view, [view.entry(arguments.entry)])
    place = f"  {entry.type}  {entry.source_file}:{entry.line}-{entry.end_line}"
    lines: list[Line] = [[status_label(entry.standing), " ", (entry.id, "cyan"), (place, "dim")]]
    lines += [f"    receipt: {receipt_id[:8]}" for receipt_id in entry.evidence.receipt_ids]
    if entry.withheld:
        lines += explain_verdict(entry.withheld.reason, entry.withheld.changed, entry.withheld.remedy)
    return Reply({**camel_cased(entry), "warnings": warnings}, [*lines, "", entry.text], warnings)
