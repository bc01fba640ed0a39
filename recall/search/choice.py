"""This user's search and model for a project. No file of the project has a say, so a clone cannot choose."""

from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.project.root import Project
from recall.project.state import editing_state, read_state

if TYPE_CHECKING:
    from indexer.vectors.models import Model


def default_search(project: Project) -> str:
    try:
        return "hybrid" if read_state(project.state_file).get("search") == "hybrid" else "lexical"
    except MemError:  # Listing the sources has warned of it already.
        return "lexical"


def chosen_model(project: Project) -> "Model | None":
    from indexer.vectors.models import Model

    stored = read_state(project.state_file).get("model")
    if isinstance(stored, dict) and all(isinstance(stored.get(field), str) for field in Model._fields):
        return Model(*(stored[field] for field in Model._fields))
    return None


def choose_hybrid(project: Project, model: "Model") -> None:
    with editing_state(project.state_file) as state:
        state.update(search="hybrid", model=model._asdict())


def choose_lexical(project: Project) -> None:
    with editing_state(project.state_file) as state:
        state.pop("search", None)
