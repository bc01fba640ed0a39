"""A local memory engine. What this module exports is the whole public API."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from indexer.base.errors import MemError
    from recall.memory.core import Memory
    from recall.search.results import Evidence, Found, Hit, Indexed, Withheld

__all__ = ["Evidence", "Found", "Hit", "Indexed", "MemError", "Memory", "Withheld"]

# Every command imports this package, so it loads nothing until a name is used.
_HOMES = {"MemError": "indexer.base.errors", "Memory": "recall.memory.core"}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES.get(name, "recall.search.results")), name)


def __dir__() -> list[str]:
    return __all__
