"""A local memory engine. The public API is what this module exports, and the values that those return."""

TYPE_CHECKING = False  # Importing `typing` would take a quarter of a silent hook's time.
if TYPE_CHECKING:
    from typing import Any

    from indexer.base.errors import MemError
    from recall.entries.remember import Remembered
    from recall.memory.core import Memory
    from recall.memory.listener import Listener
    from recall.memory.listing import Listing
    from recall.memory.values import Brief, Outcome, Recorded
    from recall.proving.recheck_plan import Rechecked
    from recall.review.results import Reviewed, ReviewedFix, ReviewedHit
    from recall.search.details import EntryDetails
    from recall.search.indexing import Indexed
    from recall.search.results import Evidence, Failing, Found, Hit, Withheld
    from recall.upkeep.health import Health
    from recall.upkeep.learn.candidates import Candidate
    from recall.upkeep.learn.run import Learnt

__all__ = [
    "Brief",
    "Candidate",
    "EntryDetails",
    "Evidence",
    "Failing",
    "Found",
    "Health",
    "Hit",
    "Indexed",
    "Learnt",
    "Listener",
    "Listing",
    "MemError",
    "Memory",
    "Outcome",
    "Rechecked",
    "Recorded",
    "Remembered",
    "Reviewed",
    "ReviewedFix",
    "ReviewedHit",
    "Withheld",
]

# Every command imports this package, so it loads nothing until a name is used.
_HOMES = {
    "Brief": "recall.memory.values",
    "Candidate": "recall.upkeep.learn.candidates",
    "EntryDetails": "recall.search.details",
    "Evidence": "recall.search.results",
    "Failing": "recall.search.results",
    "Found": "recall.search.results",
    "Health": "recall.upkeep.health",
    "Hit": "recall.search.results",
    "Indexed": "recall.search.indexing",
    "Learnt": "recall.upkeep.learn.run",
    "Listener": "recall.memory.listener",
    "Listing": "recall.memory.listing",
    "MemError": "indexer.base.errors",
    "Memory": "recall.memory.core",
    "Outcome": "recall.memory.values",
    "Rechecked": "recall.proving.recheck_plan",
    "Recorded": "recall.memory.values",
    "Remembered": "recall.entries.remember",
    "Reviewed": "recall.review.results",
    "ReviewedFix": "recall.review.results",
    "ReviewedHit": "recall.review.results",
    "Withheld": "recall.search.results",
}


def __getattr__(name: str) -> "Any":
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
