"""`mem index`: the one place from which a model is downloaded."""

from contextlib import suppress
from dataclasses import dataclass

from indexer.base.errors import MemError
from indexer.corpus import Progress
from indexer.lexical.snapshot import Snapshot
from indexer.vectors.models import DEFAULT_MODEL, Embedder, fetch_model, load_model, model_name
from indexer.vectors.rerankers import DEFAULT_RERANKER, Reranker, fetch_reranker, load_reranker, reranker_name
from recall.entries.view import View
from recall.evidence import has_receipts
from recall.project.folders import cache_folder
from recall.project.root import Project
from recall.search.choice import choose_hybrid, choose_reranker, chosen_model, chosen_reranker, default_search


@dataclass(kw_only=True)
class Indexed:
    """What `index` did."""

    entries: int
    search: str  # This user's default from now on.
    model: str | None = None
    embedded: int | None = None  # Passages, in this run.
    rerank_model: str | None = None
    warnings: list[str]


def index(
    view: View,
    *,
    vectors: bool = False,
    model: str | None = None,
    rebuild: bool = False,
    rerank: bool = False,
    rerank_model: str | None = None,
    progress: Progress | None = None,
) -> Indexed:
    """Finish what opening the view began. Once vectors are on, they are brought up to date unasked."""
    if view.index_failure:
        raise view.index_failure
    project = view.project
    done = Indexed(entries=view.corpus.size, search=default_search(project), warnings=list(view.warnings))
    if has_receipts(project):
        done.warnings += _index_evidence(view)
    _index_symbols(view)
    if rerank or rerank_model is not None:
        reranker = _fetch_reranker(project, rerank_model)
        choose_reranker(project, reranker.model)
        done.rerank_model = reranker.model.name
    if vectors or model is not None:
        embedder = _fetch(project, model)
        choose_hybrid(project, embedder.model)  # First, so that an interrupted run resumes with this model.
        done.search, done.model = "hybrid", embedder.model.name
        done.embedded = _embed(view, embedder, rebuild, progress)
    elif done.search == "hybrid" and (chosen := chosen_model(project)):
        try:
            done.model, done.embedded = chosen.name, _embed(view, load_model(chosen), False, progress)
        except MemError as error:
            done.warnings.append(str(error))
    return done


def _index_evidence(view: View) -> list[str]:
    """Judging every receipt fills the index of the records, and the caches of the code's hashes and symbols."""
    from recall.evidence.ledger import Ledger

    ledger = Ledger(view)
    ledger.local.index.confirm_all()
    ledger.verdicts(list(ledger.receipts.values()))
    return ledger.warnings


def _index_symbols(view: View) -> None:
    """Fill the caches of where the code that entries name is, and was. A hook would not wait for that."""
    if has_receipts(view.project) or view.corpus.values("mention"):
        from recall.evidence.ledger import Ledger
        from recall.search.about import Subjects

        Subjects(view, Ledger(view)).watched()


def _fetch(project: Project, typed: str | None) -> Embedder:
    name = DEFAULT_MODEL if typed is None else model_name(typed)
    if typed is None and (chosen := chosen_model(project)):
        name = chosen.name
        with suppress(MemError):
            return load_model(chosen)
    return fetch_model(name, cache_folder() / "models")


def _fetch_reranker(project: Project, typed: str | None) -> Reranker:
    name = DEFAULT_RERANKER if typed is None else reranker_name(typed)
    if typed is None and (chosen := chosen_reranker(project)):
        name = chosen.name
        with suppress(MemError):
            return load_reranker(chosen)
    return fetch_reranker(name)


def _embed(view: View, embedder: Embedder, rebuild: bool, progress: Progress | None) -> int:
    from indexer.vectors.index import VectorIndex

    if not isinstance(view.corpus, Snapshot):  # There are no files yet.
        return 0
    return VectorIndex(view.project.cache / "vectors", embedder).build(view.corpus, rebuild=rebuild, progress=progress)
