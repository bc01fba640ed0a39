"""The default model, quantised, on onnxruntime."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy
import onnxruntime
import tokenizers

from indexer.base.storage import load_cached, read_bytes, save_cached, write_atomic
from indexer.vectors.models import Model

if TYPE_CHECKING:
    from indexer.vectors.models import Vectors

MAX_TOKENS = 256  # As sentence-transformers has it for this model.
_MAX_CHARACTERS = 20 * MAX_TOKENS
_GRAPH, _WEIGHTS, _TOKENIZER, _IDENTITY = "model.onnx", "weights", "tokenizer.json", "identity"
_VERSION = 2
_LEVELS = onnxruntime.GraphOptimizationLevel


class OnnxEmbedder:
    def __init__(self, model: Model) -> None:
        folder = Path(model.folder)
        identity = load_cached(folder / _IDENTITY, _VERSION)
        if identity is None:
            raise FileNotFoundError(f"It is not in {folder}")
        self.model = model._replace(identity=identity)
        self._session = _open_session(folder / _GRAPH)
        self._tokenizer = _open_tokenizer(folder / _TOKENIZER)

    def query(self, text: str, weigh: Callable[[str], float] | None = None) -> "Vectors":
        """A text's vector is the mean of its tokens', each of which the model has read in context."""
        text = text[:_MAX_CHARACTERS]
        ids = numpy.array([self._tokenizer.encode(text).ids], dtype=numpy.int64)
        inputs = {"input_ids": ids, "attention_mask": numpy.ones_like(ids), "token_type_ids": numpy.zeros_like(ids)}
        tokens = self._session.run(None, inputs)[0][0]
        mean: Vectors = self._token_weights(text, weigh, len(tokens)) @ tokens if weigh else tokens.mean(axis=0)
        return mean / numpy.linalg.norm(mean)

    def _token_weights(self, text: str, weigh: Callable[[str], float], count: int) -> "Vectors":
        """Each token has its word's weight. The two that mark the text's start and end weigh as no word does."""
        by_token = [weigh(word) for word in text.split()[:count] for _ in self._tokenizer.encode(word).ids[1:-1]]
        inner = by_token[: count - 2]
        weights = numpy.full(count, weigh(""), dtype=numpy.float32)
        weights[1 : 1 + len(inner)] = inner
        return weights

    def passages(self, texts: Sequence[str]) -> "Vectors":
        # One text a run: a quantised batch shares its scale, so a vector would depend on its neighbours.
        if len(texts) == 1:
            return numpy.array([self.query(texts[0])])
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, 16)) as threads:
            return numpy.array(list(threads.map(self.query, texts)))


def fetch_onnx(name: str, cache: Path) -> OnnxEmbedder:
    from indexer.base.lock import locked

    model = Model(name, str(cache / f"{name.replace('/', '--')}-{_VERSION}"), "")
    with locked(Path(model.folder), timeout=900, private=True):
        with suppress(Exception):
            return OnnxEmbedder(model)
        with suppress(Exception):
            return _prepare(model, local_files_only=True)
        return _prepare(model, force_download=True)  # Whatever the hub's cache holds is of no use.


def _prepare(model: Model, **options: Any) -> OnnxEmbedder:
    """Keep a copy that opens sooner: its graph is already optimised, and its weights can be mapped into memory."""
    from huggingface_hub import hf_hub_download

    folder = Path(model.folder)
    weights = Path(hf_hub_download(model.name, "onnx/model_quantized.onnx", **options))
    tokenizer = read_bytes(hf_hub_download(model.name, _TOKENIZER, **options))
    draft = folder / "draft"  # Another process may have the old weights mapped, so they are never written over.
    draft.mkdir(exist_ok=True)
    _open_session(weights, optimise_to=draft / _GRAPH)
    (folder / _IDENTITY).unlink(missing_ok=True)
    for name in (_WEIGHTS, _GRAPH):
        os.replace(draft / name, folder / name)
    write_atomic(folder / _TOKENIZER, tokenizer, durable=False)
    save_cached(folder / _IDENTITY, _VERSION, sha256(read_bytes(weights) + tokenizer).hexdigest()[:16])
    return OnnxEmbedder(model)


def _open_session(weights: Path, optimise_to: Path | None = None) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # Failures are raised too; it need not print them.
    # A higher level would tie the saved file to this processor.
    options.graph_optimization_level = _LEVELS.ORT_ENABLE_EXTENDED if optimise_to else _LEVELS.ORT_DISABLE_ALL
    if optimise_to:
        options.optimized_model_filepath = str(optimise_to)
        options.add_session_config_entry("session.optimized_model_external_initializers_file_name", _WEIGHTS)
    onnxruntime.disable_telemetry_events()
    return onnxruntime.InferenceSession(str(weights), options, providers=["CPUExecutionProvider"])


def _open_tokenizer(path: Path) -> Any:
    library: Any = tokenizers
    tokenizer = library.Tokenizer.from_file(str(path))
    if not hasattr(tokenizer, "compile"):  # Before 1.0, which is what the extra `transformers` installs.
        tokenizer.no_padding()
        tokenizer.enable_truncation(MAX_TOKENS)
        return tokenizer
    tokenizer.padding, tokenizer.truncation = None, library.Truncation(MAX_TOKENS)
    return tokenizer.compile()
