"""Choosing, fetching and loading a reranking model. Only `fetch_reranker` may use the network."""

import os
from collections.abc import Sequence
from functools import lru_cache
from importlib.util import find_spec
from typing import NamedTuple, Protocol

from indexer.base.errors import MemError
from indexer.base.words import quote_word
from indexer.vectors.models import LOADING, MAX_WARM, briefly, install_command, model_name

DEFAULT_RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
FETCH_AGAIN = "Run: mem index --rerank"


class RerankModel(NamedTuple):
    name: str  # As on the hub, or an absolute folder.
    folder: str  # Where its files are.


class Reranker(Protocol):
    """Any thread may ask it."""

    model: RerankModel

    def log_odds(self, query: str, texts: Sequence[str]) -> list[float]:
        """For each text, that it answers the query. Most are negative."""


def reranker_name(typed: str) -> str:
    # The default's name always means the hub's model, though a clone may hold a folder of that name.
    return typed if typed == DEFAULT_RERANKER else model_name(typed, example=DEFAULT_RERANKER)


def default_reranker() -> RerankModel:
    """The default model, if the hub's cache has it. Looking does not import PyTorch."""
    _require_extra()
    from indexer.vectors.hub import downloaded_folder

    if folder := downloaded_folder(DEFAULT_RERANKER):
        return RerankModel(DEFAULT_RERANKER, folder)
    raise MemError(f"The model {DEFAULT_RERANKER} is not fetched yet, and a recall never downloads.", FETCH_AGAIN)


def warm_reranker(model: RerankModel) -> Reranker:
    """Loaded once for the process, and shared by its projects."""
    with LOADING:
        return _kept(model)


def load_reranker(model: RerankModel) -> Reranker:
    _require_extra()
    try:
        from indexer.vectors.cross_encoder import TorchReranker

        return TorchReranker(model)
    except Exception as error:  # The libraries share no narrower class.
        raise MemError(f"The model {model.name} is missing or damaged: {briefly(error)}", FETCH_AGAIN) from error


_kept = lru_cache(MAX_WARM)(load_reranker)


def fetch_reranker(name: str) -> Reranker:
    """Make the model ready, downloading it if need be."""
    _require_extra()
    try:
        from indexer.vectors.cross_encoder import fetch_cross_encoder

        return fetch_cross_encoder(name)
    except MemError:
        raise
    except Exception as error:
        check = "that the folder holds a cross-encoder" if os.path.isabs(name) else "the name and the network"
        raise MemError(
            f"Cannot get the model {name}: {briefly(error)}",
            f"Check {check}, then run: mem index --rerank-model {quote_word(name)}",
        ) from error


def _require_extra() -> None:
    if not find_spec("sentence_transformers"):
        raise MemError(
            "Reranking needs the extra `transformers`, which is not installed.",
            f"{install_command('transformers')} and then: mem index --rerank",
        )
