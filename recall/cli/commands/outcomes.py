from collections.abc import Iterator

from indexer.base.data import Json
from recall.cli.bmad_flags import ignore_other_bmad_flags
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply, listing
from recall.cli.shared import explain_verdict, view_of
from recall.evidence.ledger import Ledger
from recall.evidence.outcomes import outcomes
from recall.project.wording import counted, list_some
from recall.search.request import comma_separated


def configure(parser: Parser) -> None:
    parser.repeated("--context-scope", "A,B", "count only receipts about these paths")
    ignore_other_bmad_flags(parser)
    parser.runs(run)


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    ledger = Ledger(view, comma_separated(arguments.context_scope))
    rows = outcomes(ledger)
    warnings = view.warnings + ledger.warnings
    return Reply(listing(rows, warnings), _lines(rows), warnings)


def _lines(rows: list[Json]) -> Iterator[Line]:
    for row in rows:
        label = ("[eligible]", "green") if row["eligible"] else (f"[{row['reason'].partition(':')[0]}]", "red")
        yield [(row["id"][:8], "cyan"), " ", label, " ", row["memory"]["heading"]]
        yield [(f"    scope: {list_some(row['scope'])}", "dim")]
        if not row["eligible"]:
            yield from explain_verdict(row["reason"], row["changed"], row["remedy"])
    if rows:
        yield f"{sum(row['eligible'] for row in rows):,} of {counted(len(rows), 'receipt')} eligible."
    else:
        yield "No receipts yet. Back an entry with: mem prove ENTRY -- COMMAND"
