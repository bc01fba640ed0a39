"""The list of entries, with its search and its filters."""

from enum import StrEnum
from typing import TypeVar

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from indexer.base.errors import MemError
from indexer.base.text import clip, one_line
from recall.evidence.grades import Grade
from recall.memory.browsing import body_of
from recall.memory.page import PageMemory
from recall.search.browse import Filters, State
from recall.search.details import EntryDetails
from recall.ui.paging import page_number
from recall.ui.rendering import page, render

Choice = TypeVar("Choice", bound=StrEnum)
_FILTERS = ("q", "type", "grade", "state", "source", "path")
_EXCERPT = 200


@page
def entries(request: Request, memory: PageMemory) -> Response:
    asked = {name: request.query_params.get(name, "").strip() for name in _FILTERS}
    filters = Filters(
        words=asked["q"],
        type=asked["type"],
        grade=_one_of(Grade, asked["grade"]),
        state=_one_of(State, asked["state"]),
        source=asked["source"],
        path=asked["path"],
    )
    return render(
        request,
        "entries.html",
        found=memory.browsing.page(filters, page_number(request)),
        asked=asked,
        query={name: value for name, value in asked.items() if value},
        grades=list(Grade),
        states=list(State),
        excerpt=_excerpt,
    )


def _one_of(choices: type[Choice], value: str) -> Choice | None:
    try:
        return choices(value) if value else None
    except ValueError:
        raise MemError(f"{value!r} is no {choices.__name__.lower()}.", f"Use one of: {', '.join(choices)}.") from None


def _excerpt(entry: EntryDetails) -> str:
    text = clip(one_line(body_of(entry).replace("**", "").removeprefix("- ")), _EXCERPT)
    return text + "`" if text.count("`") % 2 else text  # The cut may fall inside a span of code.


ROUTES = [Route("/entries", entries)]
