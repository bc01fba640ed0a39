"""Choosing, fetching and loading a model. Only `fetch_model` may use the network."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple, Protocol

from indexer.base.errors import MemError, describe
from indexer.base.text import clip, one_line
from indexer.base.words import quote_word

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    Vectors = NDArray[numpy.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
INDEX_AGAIN = "Run: mem index --vectors"
MAX_WARM = 2

# Each extra's modules, and the requirements that bring them. These mirror pyproject.toml.
_STORE = {"apsw": "apsw>=3.46", "sqlite_vec": "sqlite-vec>=0.1.9"}
EXTRAS = {
    "vector": _STORE
    | {
        "huggingface_hub": "huggingface-hub>=1.3",
        "onnxruntime": "onnxruntime>=1.20",
        "tokenizers": "tokenizers>=0.23,<2",
    },
    "transformers": _STORE | {"sentence_transformers": "sentence-transformers>=6"},
}


class Model(NamedTuple):
    name: str  # As on the hub, or an absolute folder.
    folder: str  # Where its files are.
    identity: str  # Differs whenever its vectors would.

    @property
    def is_light(self) -> bool:
        return self.name == DEFAULT_MODEL


class Embedder(Protocol):
    """Its vectors have length 1, and any thread may ask for them."""

    model: Model

    def query(self, text: str, weigh: Callable[[str], float] | None = None) -> "Vectors":
        """`weigh` says how much each word matters, above 0. A model that cannot use that ignores it."""

    def passages(self, texts: Sequence[str]) -> "Vectors": ...


_warm: dict[Model, Embedder] = {}
LOADING = Lock()  # Also for rerankers: the libraries cannot be imported by two threads at once.


def model_name(typed: str, example: str = "intfloat/e5-small-v2") -> str:
    """What the user typed, in a form that means the same from every folder."""
    path = os.path.expanduser(typed)
    if typed != DEFAULT_MODEL and os.path.isdir(path):
        return os.path.realpath(path)
    if not typed.strip() or "\0" in typed or os.path.isabs(path) or path.startswith("."):
        raise MemError(f"There is no model folder {typed!r}.", f"Give a folder, or a name such as {example}.")
    return typed


def require_extra(name: str) -> None:
    extra = "vector" if name == DEFAULT_MODEL else "transformers"
    if not all(map(find_spec, EXTRAS[extra])):
        raise MemError(f"The model {name} needs the extra `{extra}`, which is not installed.", install_command(extra))


def load_model(model: Model) -> Embedder:
    require_extra(model.name)
    try:
        if model.is_light:
            from indexer.vectors.onnx_model import OnnxEmbedder

            return OnnxEmbedder(model)
        from indexer.vectors.torch_model import TorchEmbedder

        return TorchEmbedder(model.name, model.folder)
    except Exception as error:  # The libraries share no narrower class.
        raise MemError(f"The model {model.name} is missing or damaged: {briefly(error)}", INDEX_AGAIN) from error


def warm_model(model: Model) -> Embedder:
    """Loaded once for the process, and shared by its projects."""
    with LOADING:
        _warm[model] = _warm.pop(model) if model in _warm else load_model(model)
        if len(_warm) > MAX_WARM:
            del _warm[next(iter(_warm))]
        return _warm[model]


def fetch_model(name: str, cache: Path) -> Embedder:
    """Make the model ready, downloading it if need be. `cache` keeps what is derived from the download."""
    require_extra(name)
    try:
        if name == DEFAULT_MODEL:
            from indexer.vectors.onnx_model import fetch_onnx

            return fetch_onnx(name, cache)
        from indexer.vectors.torch_model import fetch_torch

        return fetch_torch(name)
    except MemError:
        raise
    except Exception as error:
        check = "that the folder holds a model" if os.path.isabs(name) else "the name and the network"
        raise MemError(
            f"Cannot get the model {name}: {briefly(error)}",
            f"Check {check}, then run: mem index --vectors --model {quote_word(name)}",
        ) from error


def install_command(extra: str) -> str:
    # Double quotes suit every shell. Environments made by uv or pipx have no pip of their own.
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    installer = f"{python} -m pip install" if find_spec("pip") else f"uv pip install --python {python}"
    return f"Run: {installer} " + " ".join(f'"{requirement}"' for requirement in EXTRAS[extra].values())


def briefly(error: Exception) -> str:
    return clip(one_line(describe(error)), 200).rstrip(".") + "."
