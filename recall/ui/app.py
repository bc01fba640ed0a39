"""The pages, put together."""

import threading

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from indexer.base.errors import MemError
from recall.memory.page import PageMemory
from recall.ui import code_map, entries, entry, inbox, jobs, projects, rooms
from recall.ui.background import Jobs
from recall.ui.notices import Notices
from recall.ui.rendering import render_error

_PAGES = [inbox, entries, entry, jobs, code_map, rooms, projects]


def build_app(memory: PageMemory, port: int) -> Starlette:
    routes = [
        *(route for module in _PAGES for route in module.ROUTES),
        Mount("/static", StaticFiles(packages=[("recall.ui", "static"), ("recall.theme", "static")])),
    ]
    app = Starlette(routes=routes, exception_handlers={HTTPException: _no_such_page, Exception: _unforeseen})
    app.state.memory = memory
    app.state.jobs = Jobs()
    app.state.notices = Notices(port)
    app.state.acting = threading.Lock()
    return app


def _no_such_page(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    response = render_error(request, MemError("There is no page at this address."), error.status_code)
    response.headers.update(error.headers or {})
    return response


def _unforeseen(request: Request, error: Exception) -> Response:
    cause = f"Something unforeseen went wrong ({type(error).__name__})."
    return render_error(
        request, MemError(cause, "The terminal that runs `mem ui` has the trace. Please report it."), 500
    )
