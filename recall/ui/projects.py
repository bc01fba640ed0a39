"""The portfolio's cards."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from recall.memory.page import PageMemory
from recall.ui.paging import page_number
from recall.ui.rendering import page, render
from recall.upkeep.overview.paging import paged

_CARDS_A_PAGE = 30


@page
def index(request: Request, memory: PageMemory) -> Response:
    filters = {name: request.query_params.get(name, "").strip() for name in ("stack", "status")}
    cards = memory.projects(stack=filters["stack"] or None, status=filters["status"] or None)
    shown = paged(cards, page_number(request), _CARDS_A_PAGE)
    return render(request, "projects.html", cards=shown, filters=filters, warnings=cards.warnings)


ROUTES = [Route("/projects", index)]
