"""The Python API."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from indexer.base.text import well_formed
from recall.entries.view import open_view
from recall.project.root import Project
from recall.search import engine
from recall.search.request import Request, comma_separated
from recall.search.results import Found, Indexed


class Memory:
    """One project's memory. Keep the object to keep its index open; edits on disk are still seen at once.

    Without `directory`, the project is found from the current folder. Refusals raise `MemError`.
    """

    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        self._project = Project(Project.around(Path.cwd()).root if directory is None else directory)

    def recall(
        self,
        query: str,
        *,
        ranking: str = "lexical",
        search: str | None = None,
        context_scope: str | Iterable[str] | None = None,
        scope: str = "project",
        portfolio: str | os.PathLike[str] | None = None,
        type: str | Iterable[str] | None = None,
        limit: int = 8,
        explain: bool = False,
        no_index: bool = False,
    ) -> Found:
        """The entries that best match `query`. The arguments are the flags of `mem recall`."""
        request = Request(
            query=well_formed(query),
            ranking=ranking,
            search=search,
            context_scope=comma_separated(context_scope),
            types=comma_separated(type),
            limit=limit,
            explain=explain,
            scope=scope,
            portfolio=None if portfolio is None else os.fspath(portfolio),
        )
        return engine.recall(open_view(self._project, no_index=no_index), request)

    def index(
        self, *, vectors: bool = False, model: str | os.PathLike[str] | None = None, rebuild: bool = False
    ) -> Indexed:
        """As `mem index`. With `vectors` or a `model`, this may download, and makes hybrid search the default."""
        from recall.search.indexing import index

        name = None if model is None else os.fspath(model)
        return index(open_view(self._project, rebuild=rebuild), vectors=vectors, model=name, rebuild=rebuild)

    def remember(
        self,
        type: str,
        title: str,
        *,
        body: str = "",
        fields: Mapping[str, str] | None = None,
        supersedes: str | None = None,
    ) -> str:
        """Append a decision, lesson or pattern, and return its id. An exact duplicate keeps its old id."""
        from recall.entries.remember import project_destination, remember

        replaced = [supersedes] if supersedes else []
        destination = project_destination(open_view(self._project))
        return remember(destination, type, title, body, (fields or {}).items(), replaced).written.id

    def prove(
        self,
        entry: str,
        command: Sequence[str],
        *,
        scope: Sequence[str] = (),
        guards: Sequence[str] = (),
        since: str | None = None,
        timeout: float | None = None,
    ) -> str:
        """Run `command` and, if it passes, tie the result to the entry. Returns the receipt's id."""
        from recall.proving.planning import plan_task
        from recall.proving.receipts import prove
        from recall.proving.trust import typed_check

        view = open_view(self._project)
        found = view.entry(entry)
        check = typed_check(self._project, command, timeout)
        task = plan_task(self._project, f"prove-{found.id}", check, scope, guards, since=since)
        return str(prove(view, found, task)["id"])
