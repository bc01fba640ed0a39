"""A cross-encoder, which reads a query and a passage together. Code that comes with a model is never run."""

import json
import math
import os
from collections.abc import Sequence
from pathlib import Path
from threading import Lock
from typing import Any

from sentence_transformers import CrossEncoder
from transformers.utils import logging

from indexer.base.errors import MemError
from indexer.vectors import hub
from indexer.vectors.models import briefly
from indexer.vectors.rerankers import DEFAULT_RERANKER, FETCH_AGAIN, RerankModel

MAX_TOKENS = 256  # Of the query and the passage together. The longer of the two is cut.
_MAX_CHARACTERS = 20 * MAX_TOKENS
_BATCH = 4  # A batch is padded to its longest text, which costs a processor more than a large batch saves.


class TorchReranker:
    def __init__(self, model: RerankModel) -> None:
        if not os.path.isdir(model.folder):
            raise FileNotFoundError(f"There is no folder {model.folder}")
        self.model = model
        self._encoder = _open(model.folder, local_files_only=True)
        if self._encoder.num_labels != 1 or not _was_trained_to_score(Path(model.folder)):
            raise MemError(
                f"The model {model.name} is not a cross-encoder that gives one score.",
                f"Choose one such as {DEFAULT_RERANKER}.",
            )
        self._encoder.max_seq_length = min(self._encoder.max_seq_length or MAX_TOKENS, MAX_TOKENS)
        self._turn = Lock()  # Its tokenizer cannot be shared between threads.

    def log_odds(self, query: str, texts: Sequence[str]) -> list[float]:
        pairs = [(query[:_MAX_CHARACTERS], text) for text in texts]
        try:
            with self._turn:
                # Some models' own activation would squeeze the scores into 0 to 1.
                logits = self._encoder.predict(
                    pairs, batch_size=_BATCH, activation_fn=lambda logits: logits, show_progress_bar=False
                )
        except Exception as error:  # The libraries share no narrower class.
            raise MemError(f"The model {self.model.name} failed: {briefly(error)}", FETCH_AGAIN) from error
        if not all(map(math.isfinite, logits)):
            raise MemError(f"The model {self.model.name} gives scores that are not numbers.", "Choose another model.")
        return list(map(float, logits))


def fetch_cross_encoder(name: str) -> TorchReranker:
    return hub.fetch(name, "cross-encoder", _open, lambda folder: TorchReranker(RerankModel(name, folder)))


def _open(name: str, **options: Any) -> Any:
    library: Any = logging
    library.disable_progress_bar()
    return CrossEncoder(name, trust_remote_code=False, **options)


def _was_trained_to_score(folder: Path) -> bool:
    """The library would give any other model a last layer of random weights, and so a random order."""

    def setting(file: str, key: str) -> Any:
        return json.loads((folder / file).read_bytes()).get(key) if (folder / file).exists() else None

    if setting("config_sentence_transformers.json", "model_type") == "CrossEncoder":
        return True
    return any(name.endswith("ForSequenceClassification") for name in setting("config.json", "architectures") or ())
