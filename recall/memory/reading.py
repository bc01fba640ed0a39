"""`Memory`'s methods that find and read entries."""

from typing import TYPE_CHECKING

from recall.memory import arguments
from recall.memory.base import MemoryBase
from recall.memory.listing import Listing

if TYPE_CHECKING:
    from recall.memory.showing import ShownEntry
    from recall.search.details import EntryDetails
    from recall.search.indexing import Indexed
    from recall.search.results import Found


class Reading(MemoryBase):
    def recall(
        self,
        query: str | None = None,
        *,
        path: arguments.Paths = None,
        ranking: str = "lexical",
        search: str | None = None,
        context_scope: arguments.Paths = None,
        scope: str = "project",
        portfolio: arguments.Path | None = None,
        type: arguments.OneOrMore = None,
        limit: int = 8,
        explain: bool = False,
        no_index: bool = False,
        history: bool = False,
        rerank: bool = False,
    ) -> "Found":
        """The entries that best match `query`, or that are about `path`. The arguments are `mem recall`'s flags."""
        from recall.search import engine
        from recall.search.request import Request

        request = Request(
            query=arguments.optional_text("query", query) or "",
            paths=self._meant_targets(path),
            names_near_paths=self._is_owner,
            ranking=ranking,
            search=search,
            context_scope=arguments.comma_separated("context_scope", context_scope),
            types=arguments.comma_separated("type", type),
            limit=arguments.whole_number("limit", limit),
            explain=explain,
            scope=scope,
            portfolio=arguments.optional_path("portfolio", portfolio),
            rerank=rerank,
        )
        request.check()  # Before the index is brought up to date, which can take long.
        found = engine.recall(self._view(no_index=no_index), request)
        if history:
            from recall.search.history import add_past_fixes

            with self._listener.progress("Reading the history") as progress:
                add_past_fixes(found, self._project, request, progress)
        elif self._is_owner and not (found.results or found.withheld or request.types or no_index):
            from recall.search.history import hints_at_past_fixes

            found.warnings += hints_at_past_fixes(self._project, request)
        return found

    def _meant_targets(self, path: arguments.Paths) -> tuple[str, ...]:
        if not (typed := arguments.paths("path", path)):
            return ()
        from recall.code.typed import meant_target

        return tuple(meant_target(self._project, target, "path") for target in typed)

    def entries(self, *, type: arguments.OneOrMore = None, from_brain: bool = False) -> "Listing[EntryDetails]":
        """Every entry with its evidence, in the order of the files. Journal events come only if `type` names them."""
        from recall.brain.entries import brain_view
        from recall.search.details import describe_entries

        types = arguments.comma_separated("type", type)
        view = brain_view(self._project) if from_brain else self._view()
        rows, warnings = describe_entries(view, view.entries(types))
        return Listing(rows, warnings + ([] if rows else view.absent_types(types)))

    def show(self, entry: str, *, scope: str = "project", diff: bool = False) -> "ShownEntry":
        """The entry with this id, id prefix, heading or receipt. `diff` adds what has changed since its proofs."""
        from recall.memory.showing import show, show_fix, show_from
        from recall.search.request import check_scope

        reference = arguments.text("entry", entry)
        check_scope(scope)
        view = self._view()
        if self._is_owner and (fix := show_fix(view, reference, diff=diff)):
            return fix
        if scope == "portfolio" and not view.corpus.with_id_prefix(reference):
            from recall.search.portfolio import Portfolio

            return show_from(Portfolio(view), reference, diff=diff)
        return show(view, reference, diff=diff)

    def index(
        self,
        *,
        vectors: bool = False,
        model: arguments.Path | None = None,
        rebuild: bool = False,
        no_vectors: bool = False,
        rerank: bool = False,
        rerank_model: arguments.Path | None = None,
    ) -> "Indexed":
        """As `mem index`. It may download a model, if one is asked for. `vectors` makes hybrid search the default."""
        from indexer.base.errors import MemError
        from recall.project.adoption import has_memory_or_is_connected
        from recall.search.choice import choose_lexical
        from recall.search.indexing import index

        name = arguments.optional_path("model", model)
        rerank_name = arguments.optional_path("rerank_model", rerank_model)
        if no_vectors:
            if vectors or name is not None:
                raise MemError("`no_vectors` contradicts `vectors` and `model`.", "Give one or the other.")
            choose_lexical(self._project)
        view = self._view(rebuild=rebuild)
        if has_memory_or_is_connected(self._project):  # The tool hook leaves the reading of past fixes to this.
            self._fix_history()
        with self._listener.progress("Embedding") as progress:
            return index(
                view,
                vectors=vectors,
                model=name,
                rebuild=rebuild,
                rerank=rerank,
                rerank_model=rerank_name,
                progress=progress,
            )
