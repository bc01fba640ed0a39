"""What is asked of a recall, checked once for every entrance."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.base.errors import MemError

RANKINGS = ("lexical", "evidence")
SEARCHES = ("lexical", "vector", "hybrid")
SCOPES = ("project", "portfolio")
MAX_QUERY = 100_000


class Request(NamedTuple):
    query: str
    ranking: str = "lexical"
    context_scope: tuple[str, ...] = ()
    types: tuple[str, ...] = ()
    limit: int = 8
    explain: bool = False
    scope: str = "project"
    portfolio: str | None = None  # A folder to search in place of the brain.
    search: str | None = None  # None is this user's default for the project.
    paths: tuple[str, ...] = ()  # Targets, from the project's root.
    names_near_paths: bool = True  # Whether a warning may tell what the checkout holds.
    rerank: bool = False

    @property
    def has_words(self) -> bool:
        return bool(self.query.replace("\0", "").strip())

    def check(self) -> None:
        if not self.has_words and not self.paths:
            raise MemError("The query is blank.", "Give some words to look for: mem recall cache expiry")
        if len(self.query) > MAX_QUERY:
            raise MemError(f"The query is longer than the limit of {MAX_QUERY:,} characters.", "Shorten it.")
        if self.limit < 1:
            raise MemError(f"A limit of {self.limit} leaves no room for a hit.", "Give 1 or more.")
        _check_choice("ranking", self.ranking, RANKINGS)
        check_scope(self.scope)
        if self.search is not None:
            _check_choice("search", self.search, SEARCHES)


def comma_separated(values: str | Iterable[str] | None) -> tuple[str, ...]:
    lists = [values] if isinstance(values, str) else values or ()
    return tuple(item.strip() for listed in lists for item in listed.split(",") if item.strip())


def check_scope(scope: str) -> None:
    _check_choice("scope", scope, SCOPES)


def _check_choice(what: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise MemError(f"There is no {what} called {value!r}.", f"Use one of: {', '.join(choices)}.")
