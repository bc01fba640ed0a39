"""A flag that is added here works at once. To spare its users typer's start-up, add it to `shortcut.py` too."""

from typing import Annotated

from recall.cli.bmad_flags import BMAD_FLAGS
from recall.cli.frame import App
from recall.cli.parameters import ContextScope, Types, choice, flag, option, repeated, words
from recall.cli.recalling import recall_reply
from recall.cli.reply import Reply
from recall.cli.session import Session
from recall.search.request import RANKINGS, SCOPES, SEARCHES

app = App()


@app.command(
    "mem recall webhook retries",
    "mem recall --path src/cache.py::Cache.get",
    "mem recall cache --ranking evidence --context-scope src/cache",
    ignoring=BMAD_FLAGS,
)
def run(
    session: Session,
    *,
    query: Annotated[list[str], words("QUERY", "plain words; punctuation has no special meaning")],
    path: Annotated[
        list[str], repeated("--path", "FILE[::Symbol]", "list the entries about it; with a query, boost them")
    ],
    ranking: Annotated[
        str, choice("--ranking", RANKINGS, "evidence boosts proved entries, and withholds stale ones")
    ] = "lexical",
    search: Annotated[
        str | None,
        choice(
            "--search",
            SEARCHES,
            "by words, by meaning or by both (default: lexical, and hybrid after mem index --vectors)",
        ),
    ] = None,
    rerank: Annotated[
        bool, flag("--rerank", "let a model read the best hits and reorder them (fetch it with mem index --rerank)")
    ] = False,
    context_scope: ContextScope,
    scope: Annotated[str, choice("--scope", SCOPES, "portfolio looks beyond this project")] = "project",
    portfolio: Annotated[
        str | None, option("--portfolio", "DIR", "with --scope portfolio: a folder in place of the brain")
    ] = None,
    type: Types,
    limit: Annotated[int, option("--limit", "N", "the most hits to show")] = 8,
    explain: Annotated[bool, flag("--explain", "show how each score was made")] = False,
    no_index: Annotated[bool, flag("--no-index", "score straight from the files")] = False,
    history: Annotated[bool, flag("--history", "add past fixes from git's history")] = False,
) -> Reply:
    return recall_reply(
        session,
        query,
        path=path,
        ranking=ranking,
        search=search,
        rerank=rerank,
        context_scope=context_scope,
        scope=scope,
        portfolio=portfolio,
        type=type,
        limit=limit,
        explain=explain,
        no_index=no_index,
        history=history,
    )
