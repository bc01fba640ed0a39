"""Getting a sentence-transformers model from Hugging Face, and finding it again without the network."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from huggingface_hub import try_to_load_from_cache

from indexer.base.errors import MemError

T = TypeVar("T")


def fetch(name: str, publisher: str, download: Callable[..., object], load: Callable[[str], T]) -> T:
    """`load` a model's folder, once the library's `download` has filled it. A bare name is the `publisher`'s."""
    if os.path.isabs(name):
        return load(name)
    repository = name if "/" in name else f"{publisher}/{name}"
    if os.path.lexists(repository):  # The library would load that, and a clone could have put it there.
        raise MemError(f"{repository} is both a model's name and a path here.", "Run this from another folder.")
    try:
        download(repository)
        return load(downloaded_folder(repository))
    except MemError:
        raise
    except Exception:  # The hub's cache may hold damaged weights.
        download(repository, model_kwargs={"force_download": True})
        return load(downloaded_folder(repository))


def downloaded_folder(repository: str) -> str:
    """Where the hub's cache keeps the model. Empty if it does not."""
    with suppress(OSError):
        for file in ("modules.json", "config.json"):
            if isinstance(path := try_to_load_from_cache(repository, file), str):
                return os.path.dirname(path)
    return ""
