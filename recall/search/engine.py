"""Answering a query."""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from indexer.entries import Entry
from indexer.passages import analyse_entry
from indexer.scoring import Query, Scored, best_first
from recall.brain.location import pause_notices
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.retirement import retirement_by
from recall.entries.supersession import UPKEEP, is_retired, successors
from recall.entries.view import View
from recall.evidence import has_receipts
from recall.evidence.grades import MAX_BOOST
from recall.evidence.verdicts import Reason, Status
from recall.project.wording import list_some
from recall.search.choice import default_search
from recall.search.hits import failing_warnings, label, to_hit, to_withheld
from recall.search.request import Request
from recall.search.results import Found, Hit, Withheld

if TYPE_CHECKING:
    from indexer.vectors.rerankers import Reranker
    from recall.evidence.ledger import Ledger, Standing
    from recall.search.nearness import Near, Nearness

# How many candidates are scored in full. Plain BM25 chooses them, and the longer the entries, the more it misjudges.
SMALLEST_POOL, LARGEST_POOL = 24, 80
TERMS_PER_CANDIDATE = 12  # One more for every so many terms of the average entry.
MODEL_POOL = 40  # The least where a model has a say, since it can lift what the words put low.
NEAR_POOL = 200  # How many of the entries closest to a path are scored, whatever their words.


def recall(view: View, request: Request) -> Found:
    request.check()
    if not request.rerank:
        return _search_as_able(view, request, None)
    from recall.search.rerank import reranker_for

    try:
        reranker = reranker_for(view.project) if request.has_words else None
        found = _search_as_able(view, request, reranker)
        found.reranked = reranker is not None
    except MemError as error:  # One that is not about the model is raised again by the second try.
        found = _search_as_able(view, request, None)
        found.reranked = False
        found.warnings.append(f"{error.cause} The hits were not reranked. {error.remedy}".strip())
    return found


def _search_as_able(view: View, request: Request, reranker: "Reranker | None") -> Found:
    wanted = request.search or default_search(view.project)
    if wanted == "lexical" or not view.files or not request.has_words:
        return _answer(view, request, "lexical", reranker)
    try:
        return _answer(view, request, wanted, reranker)
    except MemError as error:  # One that is not about vectors is raised again by the second try.
        found = _answer(view, request, "lexical", reranker)
        found.warnings.append(f"{error.cause} Only the words were searched. {error.remedy}".strip())
        return found


def _answer(view: View, request: Request, kind: str, reranker: "Reranker | None") -> Found:
    search = _Search(view, request, kind, reranker)
    hits, withheld = search.weigh_evidence() if request.ranking == "evidence" else (search.label_only(), [])
    # Beside hits of another type, only a name that is none of the usual ones is likely to be a slip.
    plausible = {*FILE_BY_TYPE, *(hit.type for hit in hits)} if hits or withheld else set()
    search.warnings += view.absent_types([name for name in request.types if name not in plausible])
    search.warnings += [warning for hit in hits for warning in failing_warnings(hit.id, hit.failing)]
    search.note_unshown(len(hits) + len(withheld))
    return Found(
        query=request.query,
        scope=request.scope,
        ranking=request.ranking,
        search=kind,
        count=len(hits),
        results=hits,
        withheld=withheld,
        warnings=list(dict.fromkeys(search.warnings)),
        searched=search.size,
    )


class _Search:
    def __init__(self, view: View, request: Request, kind: str, reranker: "Reranker | None") -> None:
        self._view = view
        self._request = request
        self._reranker = reranker
        self._views = [view]
        self._portfolio = None
        if request.scope == "portfolio":
            from recall.search.portfolio import Portfolio

            self._portfolio = Portfolio(view, request.portfolio)
            self._views.append(self._portfolio.view)
        self.warnings = [warning for searched in self._views for warning in searched.warnings]
        self.warnings += view.project.notices + pause_notices(view.project)
        self._query = Query(request.query, [searched.corpus for searched in self._views])
        self.size = self._query.size
        by_length = min(SMALLEST_POOL + int(self._query.average_length / TERMS_PER_CANDIDATE), LARGEST_POOL)
        self._pool = max(by_length, 2 * request.limit, MODEL_POOL if reranker or kind != "lexical" else 0)
        self._entries: dict[str, Entry] = {}  # Those of the hits, by id.
        self._near: Nearness | None = None
        if request.paths:
            from recall.search import nearness

            self._near = nearness.Nearness(view, self._ledger, request.paths)
            self.warnings += self._near.absences if request.names_near_paths else []
        self._blend = None
        if kind != "lexical":
            from recall.search.hybrid import Blend

            self._blend = Blend(view, request.query, kind)
            self.warnings += self._blend.warnings
        if not self._query.size:
            self.warnings.append(
                f"There are no entries in {view.project.root}. Add one with: mem remember lesson TITLE"
            )
        elif request.has_words and not self._query.terms:
            self.warnings.append("The query has only punctuation or very common words. Add a more telling one.")

    @cached_property
    def _ledger(self) -> "Ledger":
        from recall.evidence.ledger import Ledger

        return Ledger(self._view, self._request.context_scope if self._request.ranking == "evidence" else ())

    def note_unshown(self, shown: int) -> None:
        """With a path and no words, every entry about it is an answer."""
        if not self._request.has_words and (more := len(self._about_paths()) - shown) > 0:
            self.warnings.append(f"Entries about it that are not shown: {more:,}. Raise the limit, or add a query.")

    def label_only(self) -> list[Hit]:
        """Lexical ranking ignores evidence, but whoever reads the hits should still see it."""
        best = list(islice(self._ranked(), self._request.limit))
        hits = [self._hit(view, scored, None) for view, scored in best]
        for searched in self._views:
            found = [(hit, scored.entry) for hit, (view, scored) in zip(hits, best, strict=True) if view is searched]
            replaced = successors(searched.corpus, [entry for _, entry in found])
            for hit, entry in found:
                if retirement := retirement_by(searched.corpus, entry, replaced.get(hit.id, [])):
                    hit.standing = Reason.RETIRED
                    hit.superseded_by = [retirement.successor] if retirement.successor else None
                    self.warnings.append(f"The entry {hit.id} no longer holds. Next: {retirement.remedy}")
                elif hit.id in replaced and is_retired(entry, replaced[hit.id]):
                    hit.standing = Reason.RETIRED
                elif hit.id in replaced:
                    hit.standing, hit.superseded, hit.superseded_by = Reason.SUPERSEDED, True, replaced[hit.id]
            if searched is self._view and found and has_receipts(searched.project):
                standings = self._ledger.standings([entry for _, entry in found])
                for (hit, _), standing in zip(found, standings, strict=True):
                    label(hit, standing)
        return hits

    def weigh_evidence(self) -> tuple[list[Hit], list[Withheld]]:
        from recall.evidence.ledger import standing_without_receipts

        ledger = self._ledger
        hits: list[Hit] = []
        withheld: list[Withheld] = []
        for seen, (view, scored) in enumerate(self._ranked(ledger.look_up_successors)):
            is_own, is_full = view is self._view, len(hits) == self._request.limit
            if is_full and (scored.score * (1 + MAX_BOOST) <= hits[-1].score or seen + 1 >= self._pool):
                break
            if is_full and not (is_own and ledger.receipts_of(scored.entry)):
                continue  # Only a boost could still lift it into the results.
            # Evidence never crosses projects.
            standing = ledger.standings([scored.entry])[0] if is_own else standing_without_receipts(view, scored.entry)
            if not standing.withheld:
                hits.append(self._hit(view, scored, standing))
                hits = sorted(hits, key=lambda hit: -hit.score)[: self._request.limit]
            elif not is_full:
                withheld.append(to_withheld(scored.entry, standing.withheld, scored.passage))
        self.warnings += ledger.warnings
        self._note_removed_code(hits)
        return hits, withheld

    def _ranked(self, prepare: Callable[[list[Entry]], None] | None = None) -> Iterator[tuple[View, Scored]]:
        if self._reranker is None:
            return self._matches(prepare)
        from recall.search.rerank import rerank

        return rerank(self._reranker, self._request.query, self._matches(prepare))

    def _matches(self, prepare: Callable[[list[Entry]], None] | None) -> Iterator[tuple[View, Scored]]:
        """Best first. The pool is widened only if the caller uses it up, and `prepare` sees each one."""
        if not self._request.has_words:
            yield from ((self._view, scored) for scored in self._about_paths())
            return
        pool = self._pool
        given: set[tuple[str, int]] = set()
        while True:
            found = self._candidates(pool)
            if prepare:
                prepare([scored.entry for view, scored in found if view is self._view])
            for view, scored in sorted(found, key=lambda pair: best_first(pair[1])):
                if scored.entry.type == UPKEEP and UPKEEP not in self._request.types:
                    continue
                entry = scored.entry
                # Copies of an entry in two of this project's files are one hit.
                place = (entry.id, 0) if view is self._view and not entry.is_event else (entry.file, entry.line)
                if place not in given:
                    given.add(place)
                    yield view, scored
            if len(found) < pool:
                return
            pool *= 4

    def _candidates(self, pool: int) -> list[tuple[View, Scored]]:
        types = self._request.types
        own = self._query.search(self._view.corpus, pool, types)
        others = self._query.search(self._views[-1].corpus, pool, types) if self._portfolio else []
        own += self._near_matches(own)
        if self._blend and self._query.terms:
            own, others = self._blend.rescore(self._query, own, others, pool, types)
        if self._near:
            own = [scored._replace(score=scored.score * (1 + self._path_boost(scored.entry))) for scored in own]
        return [(self._view, scored) for scored in own] + [(self._views[-1], scored) for scored in others]

    def _near_entries(self) -> "list[Near]":
        found, types = self._near.closest_first.values() if self._near else (), self._request.types
        return [near for near in found if not types or near.entry.type in types]

    def _near_matches(self, pooled: list[Scored]) -> list[Scored]:
        """Those that missed the pool, and that their boost may yet lift into the results."""
        seen = {(scored.entry.file, scored.entry.line) for scored in pooled}
        missed = [near.entry for near in self._near_entries() if (near.entry.file, near.entry.line) not in seen]
        return [scored for entry in missed[:NEAR_POOL] if (scored := self._query.score(analyse_entry(entry))).score]

    def _about_paths(self) -> list[Scored]:
        """Each step in breadth halves the score, which no boost for evidence makes up."""
        about = [near for near in self._near_entries() if near.is_about]
        self._ledger.look_up_successors([near.entry for near in about])
        scores = [Scored(near.entry, 0.5**near.breadth, 0, {"path": 0.5**near.breadth}, {}) for near in about]
        if self._request.ranking == "evidence":
            return scores
        replaced = successors(self._view.corpus, [near.entry for near in about])
        if replaced:
            self.warnings.append(f"Superseded or retired entries about it were left out: {list_some(list(replaced))}.")
        return [scored for scored in scores if scored.entry.id not in replaced]

    def _path_boost(self, entry: Entry) -> float:
        near = self._near.of(entry) if self._near and self._request.has_words else None
        return near.boost if near else 0

    def _hit(self, view: View, scored: Scored, standing: "Standing | None") -> Hit:
        hit = to_hit(scored, standing, explain=self._request.explain)
        self._entries[hit.id] = scored.entry
        if view is self._view and self._near and (near := self._near.of(scored.entry)):
            hit.about = near.targets
            hit.lexical_score /= 1 + self._path_boost(scored.entry)
            if hit.explain:
                hit.explain["path"] = self._path_boost(scored.entry)
        if self._portfolio:
            hit.project = view.project.root.name if view is self._view else self._portfolio.owner(scored.entry)
            if self._portfolio.is_of_another_project(scored.entry.file):
                hit.standing = Status.ELSEWHERE
        return hit

    def _note_removed_code(self, hits: list[Hit]) -> None:
        from recall.code.removed import RemovedPaths
        from recall.project.root import is_absolute
        from recall.search.removed_symbols import RemovedSymbols

        removed = RemovedPaths(self._view.project, timeout=0.3 if self._view.hurried else 20)
        symbols = RemovedSymbols(self._view)
        for hit in hits:
            is_elsewhere = self._portfolio and is_absolute(hit.source_file)
            if hit.evidence and not hit.evidence.receipt_ids and not is_elsewhere:
                hit.removed_paths = removed.in_text(hit.text) or None
                hit.removed_symbols = symbols.named_by(self._entries[hit.id]) or None
                lost = [*(hit.removed_paths or ()), *(hit.removed_symbols or ())]
                self.warnings += [f"The entry {hit.id} names {gone}." for gone in lost]
        if not self._view.hurried and (doubt := removed.doubt()):
            self.warnings.append(str(doubt))
