"""This user's search and models for a project. No file of the project has a say, so a clone cannot choose."""

from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.project.root import Project
from recall.project.state import editing_state, read_state

if TYPE_CHECKING:
    from indexer.vectors.models import Model
    from indexer.vectors.rerankers import RerankModel


def default_search(project: Project) -> str:
    try:
        return "hybrid" if read_state(project.state_file).get("search") == "hybrid" else "lexical"
    except MemError:  # Listing the sources has warned of it already.
        return "lexical"


def chosen_model(project: Project) -> "Model | None":
    from indexer.vectors.models import Model

    stored = _stored_texts(project, "model", Model._fields)
    return Model(*stored) if stored else None


def chosen_reranker(project: Project) -> "RerankModel | None":
    from indexer.vectors.rerankers import RerankModel

    stored = _stored_texts(project, "reranker", RerankModel._fields)
    return RerankModel(*stored) if stored else None


def choose_reranker(project: Project, model: "RerankModel") -> None:
    """It also opens reranking to the members of this user's `mem serve`."""
    for audience in (project, project.for_guests()):
        with editing_state(audience.state_file) as state:
            state.update(reranker=model._asdict())


def choose_hybrid(project: Project, model: "Model") -> None:
    with editing_state(project.state_file) as state:
        state.update(search="hybrid", model=model._asdict())


def choose_lexical(project: Project) -> None:
    with editing_state(project.state_file) as state:
        state.pop("search", None)


def _stored_texts(project: Project, key: str, fields: tuple[str, ...]) -> list[str] | None:
    stored = read_state(project.state_file).get(key)
    if isinstance(stored, dict) and all(isinstance(stored.get(field), str) for field in fields):
        return [stored[field] for field in fields]
    return None
