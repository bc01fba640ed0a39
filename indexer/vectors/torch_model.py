"""Any sentence-transformers model. Code that comes with a model is never run."""

import os
from collections.abc import Callable, Sequence
from hashlib import sha256
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy
from sentence_transformers import SentenceTransformer
from transformers.utils import logging

from indexer.vectors import hub
from indexer.vectors.models import Model

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors

_PASSAGE_PROMPTS = ("document", "passage", "corpus")
# The E5 models need these, but say so only in their model cards.
_E5_PROMPTS = "query: ", "passage: "


class TorchEmbedder:
    def __init__(self, name: str, folder: str) -> None:
        if not os.path.isdir(folder):
            raise FileNotFoundError(f"There is no folder {folder}")
        self._encoder = _open(folder, local_files_only=True)
        self._turn = Lock()  # Its tokenizer cannot be shared between threads.
        self.prompts = _prompts(name, self._encoder)
        self.model = Model(name, folder, self._identity())

    def query(self, text: str, weigh: Callable[[str], float] | None = None) -> "Vectors":
        vector: Vectors = self._encode(self._encoder.encode_query, [text], self.prompts[0])[0]
        return vector

    def passages(self, texts: Sequence[str]) -> "Vectors":
        return self._encode(self._encoder.encode_document, texts, self.prompts[1])

    def _encode(self, encode: Any, texts: Sequence[str], prompt: str) -> "Vectors":
        with self._turn:
            vectors = encode(list(texts), prompt=prompt, normalize_embeddings=True, show_progress_bar=False)
        return numpy.asarray(vectors, dtype=numpy.float32)

    def _identity(self) -> str:
        """From the model itself, since a folder's content can change under the same name."""
        settings = [module.get_config_dict() for module in self._encoder if type(module).__name__ == "Pooling"]
        hashed = sha256(repr((self.prompts, self._encoder.max_seq_length, settings)).encode())
        for name, weights in self._encoder.named_parameters():
            if "pooler" not in name:  # Unused, and random where a checkpoint leaves it out.
                sample = weights.detach().flatten()[:: max(weights.numel() // 4096, 1)]
                hashed.update(sample.float().cpu().numpy().tobytes())
        return hashed.hexdigest()[:16]


def fetch_torch(name: str) -> TorchEmbedder:
    return hub.fetch(name, "sentence-transformers", _open, lambda folder: TorchEmbedder(name, folder))


def _open(name: str, **options: Any) -> Any:
    library: Any = logging
    library.disable_progress_bar()
    return SentenceTransformer(name, trust_remote_code=False, **options)


def _prompts(name: str, encoder: Any) -> tuple[str, str]:
    """What goes before a query, and before a passage."""
    prompts = encoder.prompts
    default = prompts.get(encoder.default_prompt_name) or ""
    query = prompts.get("query") or default
    passage = next(filter(None, map(prompts.get, _PASSAGE_PROMPTS)), default)
    words = os.path.basename(name).lower().split("-")
    return _E5_PROMPTS if not (query or passage) and "e5" in words and "instruct" not in words else (query, passage)
