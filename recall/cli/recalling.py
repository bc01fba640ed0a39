"""A recall and how it is shown, for the command and for its short cut. So nothing here imports typer."""

from collections.abc import Iterator
from typing import Any

from indexer.analysis import analyse
from indexer.base.text import clip, one_line
from indexer.passages import densest_start, matching_spans
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.cli.shared import explain_failing, explain_verdict, status_label
from recall.project.wording import counted, list_some
from recall.search.results import Found, Hit

_SNIPPET = 200
_WITHHELD_SHOWN = 8


def recall_reply(session: Session, query: list[str], **options: Any) -> Reply:
    found = session.reader.recall(" ".join(query), **options)
    return Reply(found, _lines(found), found.warnings)


def _lines(found: Found) -> Iterator[Line]:
    terms = frozenset(analyse(found.query).split())
    for hit in found.results:
        # The status comes first, so that no title can pass for one.
        title = f"Event of {hit.date or 'no date'}" if hit.event else clip(one_line(hit.ref), 160)
        yield [("[commit]", "dim") if hit.commit else status_label(hit.standing, hit.grade), " ", (title, "bold")]
        owner = f"  in {hit.project}" if hit.project else ""
        place = hit.date if hit.commit else f"{hit.source_file}:{hit.line}"
        yield ["    ", (hit.id, "cyan"), (f"{owner}  {place}", "dim")]
        yield from _body(hit.ref, hit.text, terms)
        if hit.about and (hit.commit or not all(target in hit.text for target in hit.about)):
            yield [(f"    about: {list_some(hit.about)}", "dim")]
        if hit.caution:
            yield ["    ", (hit.caution, "yellow")]
        yield from explain_failing(hit.failing)
        if hit.status and hit.standing == "retired":
            yield f"    status: {clip(one_line(hit.status), 160)}"
        if hit.superseded_by:
            yield f"    replaced by: {', '.join(hit.superseded_by)}"
        yield from _explanation(hit)
        yield ""
    if not found.results and not found.withheld:
        yield f"No hits among {counted(found.searched, 'entry', 'entries')}."
    if found.withheld:
        yield [(f"Withheld from the ranking: {len(found.withheld)}", "bold")]
    for entry in found.withheld[:_WITHHELD_SHOWN]:
        yield [status_label(entry.status), " ", clip(one_line(entry.ref), 160)]
        yield ["    ", (entry.id, "cyan"), (f"  {entry.source_file}:{entry.line}", "dim")]
        yield from _body(entry.ref, entry.text or "", terms)
        yield from explain_verdict(entry)
    if len(found.withheld) > _WITHHELD_SHOWN:
        yield f"and {len(found.withheld) - _WITHHELD_SHOWN} more. See them with: mem outcomes"


def _body(title: str, text: str, terms: frozenset[str]) -> Iterator[Line]:
    if body := one_line(text.removeprefix(title)).replace("**", ""):
        yield ["    ", *_snippet(body, terms)]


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
    factors = {"age": hit.explain["fade"], "evidence": 1 + hit.explain["boost"], "path": 1 + hit.explain.get("path", 0)}
    times = "".join(f" × {name} {value:.2f}" for name, value in factors.items() if value != 1)
    yield [(f"    score {hit.score:.2f} = ({parts}){times}", "dim")]
    if hit.explain["terms"]:
        yield [("    terms: " + ", ".join(f"{term} {n:.2f}" for term, n in hit.explain["terms"].items()), "dim")]
