from collections.abc import Iterator

from indexer.analysis import analyse
from indexer.base.text import clip, one_line, well_formed
from indexer.passages import densest_start, matching_spans
from recall.cli.bmad_flags import ignore_other_bmad_flags
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.cli.shared import absent_types, explain_verdict, status_label, view_of
from recall.entries.view import View
from recall.project.wording import counted
from recall.search import engine
from recall.search.request import RANKINGS, SCOPES, SEARCHES, Request, comma_separated
from recall.search.results import Found, Hit

_SNIPPET = 200
_WITHHELD_SHOWN = 8


def configure(parser: Parser) -> None:
    parser.words("query", "QUERY", "plain words; punctuation has no special meaning")
    parser.add_argument(
        "--ranking",
        choices=RANKINGS,
        default="lexical",
        help="evidence boosts proved entries, and withholds stale ones (default: lexical)",
    )
    parser.add_argument(
        "--search",
        choices=SEARCHES,
        help="by words, by meaning or by both (default: lexical, and hybrid after mem index --vectors)",
    )
    parser.repeated("--context-scope", "A,B", "count only receipts about these paths")
    parser.add_argument("--scope", choices=SCOPES, default="project", help="portfolio looks beyond this project")
    parser.add_argument("--portfolio", metavar="DIR", help="with --scope portfolio: a folder in place of the brain")
    parser.repeated("--type", "TYPE", "only entries of this type, such as lesson")
    parser.add_argument("--limit", type=int, default=8, metavar="N", help="the most hits to show (default: 8)")
    parser.flag("--explain", "show how each score was made")
    parser.flag("--no-index", "score straight from the files")
    ignore_other_bmad_flags(parser)
    parser.runs(run, "mem recall webhook retries", "mem recall cache --ranking evidence --context-scope src/cache")


def run(arguments: Arguments) -> Reply:
    request = Request(
        query=well_formed(" ".join(arguments.query)),
        ranking=arguments.ranking,
        search=arguments.search,
        context_scope=comma_separated(arguments.context_scope),
        types=comma_separated(arguments.type),
        limit=arguments.limit,
        explain=arguments.explain,
        scope=arguments.scope,
        portfolio=arguments.portfolio,
    )
    request.check()
    view = view_of(arguments, no_index=arguments.no_index)
    found = engine.recall(view, request)
    return Reply(found, _lines(view, found, request.types), found.warnings)


def _lines(view: View, found: Found, types: tuple[str, ...] = ()) -> Iterator[Line]:
    terms = frozenset(analyse(found.query).split())
    for hit in found.results:
        status = hit.standing
        # The status comes first, so that no title can pass for one.
        title = f"Event of {hit.date or 'no date'}" if hit.event else clip(one_line(hit.ref), 160)
        yield [status_label(status), " ", (title, "bold")]
        owner = f"  in {hit.project}" if hit.project else ""
        yield ["    ", (hit.id, "cyan"), (f"{owner}  {hit.source_file}:{hit.line}", "dim")]
        if text := one_line(hit.text.removeprefix(hit.ref)).replace("**", ""):
            yield ["    ", *_snippet(text, terms)]
        if hit.superseded_by:
            yield f"    replaced by: {', '.join(hit.superseded_by)}"
        yield from _explanation(hit)
        yield ""
    if not found.results and not found.withheld:
        yield f"No hits among {counted(view.corpus.size, 'entry', 'entries')}."
        yield from absent_types(view, types)
    if found.withheld:
        yield [(f"Withheld: {len(found.withheld)}", "bold")]
    for entry in found.withheld[:_WITHHELD_SHOWN]:
        yield [status_label(entry.reason.partition(":")[0]), " ", clip(one_line(entry.ref), 160)]
        yield ["    ", (entry.id, "cyan"), (f"  {entry.source_file}:{entry.line}", "dim")]
        yield from explain_verdict(entry.reason, entry.changed, entry.remedy)
    if len(found.withheld) > _WITHHELD_SHOWN:
        yield f"and {len(found.withheld) - _WITHHELD_SHOWN} more. See them with: mem outcomes"


def _snippet(text: str, terms: frozenset[str]) -> Iterator[str | tuple[str, str]]:
    spans = matching_spans(text, terms)
    at = densest_start(text, spans, _SNIPPET)
    stop = at + _SNIPPET
    yield "…" if at else ""
    for start, end in spans:
        if at <= start < stop:
            yield text[at:start]
            yield text[start : min(end, stop)], "match"
            at = end
    yield text[at:stop] + ("…" if stop < len(text) else "")


def _explanation(hit: Hit) -> Iterator[Line]:
    if hit.explain is None:
        return
    parts = " + ".join(f"{name} {value:.2f}" for name, value in hit.explain["parts"].items())
    factors = {"age": hit.explain["fade"], "evidence": 1 + hit.explain["boost"]}
    times = "".join(f" × {name} {value:.2f}" for name, value in factors.items() if value != 1)
    yield [(f"    score {hit.score:.2f} = ({parts}){times}", "dim")]
    if hit.explain["terms"]:
        yield [("    terms: " + ", ".join(f"{term} {n:.2f}" for term, n in hit.explain["terms"].items()), "dim")]
