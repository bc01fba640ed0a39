"""Answering a query."""

from collections.abc import Iterator

from indexer.scoring import Query, Scored
from recall.entries.supersession import successors
from recall.entries.view import View
from recall.search.hits import BOOST, to_hit, to_withheld
from recall.search.request import Request
from recall.search.results import Found, Hit, Withheld

POOL = 40  # How many candidates are scored in full, at the least.


def recall(view: View, request: Request) -> Found:
    request.check()
    warnings = list(view.warnings)
    query = Query(request.query, [view.corpus])
    if not view.corpus.size:
        warnings.append(f"There are no entries in {view.project.root}. Add one with: mem remember lesson TITLE")
    elif not query.terms:
        warnings.append("The query has only punctuation or very common words. Add a more telling one.")
    ranked = _ranked(view, query, request)
    if request.ranking == "evidence":
        hits, withheld = _weigh_evidence(view, ranked, request, warnings)
    else:
        hits, withheld = _mark_superseded(view, ranked, request), []
    return Found(
        query=request.query,
        scope="project",
        ranking=request.ranking,
        search="lexical",
        count=len(hits),
        results=hits,
        withheld=withheld,
        warnings=warnings,
    )


def _ranked(view: View, query: Query, request: Request) -> Iterator[Scored]:
    """Matches, best first. The pool is widened only if the caller uses it up."""
    pool = max(POOL, 2 * request.limit)
    given: set[tuple[str, int]] = set()
    while True:
        found = query.search(view.corpus, pool, request.types)
        yield from (scored for scored in found if (scored.entry.file, scored.entry.line) not in given)
        if len(found) < pool:
            return
        given.update((scored.entry.file, scored.entry.line) for scored in found)
        pool *= 4


def _mark_superseded(view: View, ranked: Iterator[Scored], request: Request) -> list[Hit]:
    best = [scored for _, scored in zip(range(request.limit), ranked, strict=False)]
    replaced = successors(view.corpus, [scored.entry for scored in best])
    hits = [to_hit(scored, None, explain=request.explain) for scored in best]
    for hit in hits:
        if hit.id in replaced:
            hit.superseded, hit.superseded_by = True, replaced[hit.id]
    return hits


def _weigh_evidence(
    view: View, ranked: Iterator[Scored], request: Request, warnings: list[str]
) -> tuple[list[Hit], list[Withheld]]:
    from recall.evidence.ledger import Ledger
    from recall.evidence.targets import clean_target

    ledger = Ledger(view, [clean_target(target, "context scope") for target in request.context_scope])
    warnings += ledger.warnings
    hits: list[Hit] = []
    withheld: list[Withheld] = []
    for seen, scored in enumerate(ranked):
        is_full = len(hits) == request.limit
        if is_full and (scored.score * (1 + BOOST) <= hits[-1].score or seen >= max(POOL, 2 * request.limit)):
            break
        if is_full and not ledger.receipts_of(scored.entry):
            continue  # Only a boost could still lift it into the results.
        (standing,) = ledger.standings([scored.entry])
        if not standing.withheld:
            hits.append(to_hit(scored, standing.eligible, explain=request.explain))
            hits = sorted(hits, key=lambda hit: -hit.score)[: request.limit]
        elif not is_full:
            withheld.append(to_withheld(scored.entry, *standing.withheld))
    _note_removed_paths(view, hits, warnings)
    return hits, withheld


def _note_removed_paths(view: View, hits: list[Hit], warnings: list[str]) -> None:
    from recall.evidence.removed import RemovedPaths

    removed = RemovedPaths(view.project)
    for hit in hits:
        if hit.evidence and not hit.evidence.receipt_ids:
            hit.removed_paths = removed.in_text(hit.text) or None
            warnings += [f"The entry {hit.id} names {gone}." for gone in hit.removed_paths or ()]
