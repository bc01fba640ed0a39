"""The code map."""

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from recall.memory.page import PageMemory
from recall.ui import treemap
from recall.ui.paging import page_number
from recall.ui.rendering import page, render
from recall.upkeep.overview.paging import paged

_ROWS_A_PAGE = 50


@page
def show(request: Request, memory: PageMemory) -> Response:
    code = memory.overview.code_map(request.query_params.get("folder", ""))
    rows = paged(code.folder.parts, page_number(request), _ROWS_A_PAGE)
    return render(request, "map.html", code=code, canvas=treemap.CANVAS, tiles=treemap.tiles(code.folder), rows=rows)


ROUTES = [Route("/map", show)]
