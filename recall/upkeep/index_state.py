"""The state of the indexes and of the optional extras."""

from importlib.util import find_spec

from indexer.base.errors import MemError
from recall.entries.view import View
from recall.project.wording import counted
from recall.search.choice import chosen_model

_EXTRAS = {"vector": "onnxruntime", "transformers": "sentence_transformers"}


def describe_indexes(view: View) -> tuple[dict[str, str], list[str]]:
    """Each part's state, and what is wrong with the vectors, if they were chosen."""
    installed = [extra for extra, module in _EXTRAS.items() if find_spec(module) and find_spec("sqlite_vec")]
    vectors, problems = _vectors(view)
    index = f"up to date, {counted(view.corpus.size, 'entry', 'entries')}" if view.is_indexed else "not in use"
    return {"index": index, "vectors": vectors, "extras": ", ".join(installed) or "none installed"}, problems


def _vectors(view: View) -> tuple[str, list[str]]:
    try:
        model = chosen_model(view.project)
        if model is None:
            return "off; turn them on with: mem index --vectors", []
        from recall.search.hybrid import Blend

        waiting = Blend(view, "health", "vector").warnings
    except MemError as error:
        return "not working", [error.cause]
    return f"{model.name}, {'behind the files' if waiting else 'up to date'}", waiting
