"""From a page's values to its HTML."""

from collections.abc import Callable
from functools import lru_cache, wraps

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from indexer.base.errors import MemError
from recall.memory.page import PageMemory
from recall.theme import themed_environment
from recall.ui.markup import inert, markdown

# A page prints thousands of short values, mostly the same ones, and masking each anew was half of its time.
_LONGEST_WORD = 200
_inert_word = lru_cache(maxsize=8192)(inert)


def _shown(value: object) -> object:
    """Every value that a template prints passes here. Markup comes from macros and filters, whose values have."""
    if hasattr(value, "__html__") or isinstance(value, int | float):
        return value
    text = str(value)
    return _inert_word(text) if len(text) <= _LONGEST_WORD else inert(text)


TEMPLATES = themed_environment("recall.ui")
TEMPLATES.finalize = _shown
TEMPLATES.filters.update(markdown=markdown, inert=inert)


def render(request: Request, template: str, *, status_code: int = 200, **values: object) -> Response:
    """Every template also gets `request`, `project`, the last action's `notice`, and the `running_job`."""
    state = request.app.state
    notice = state.notices.waiting(request)
    common = {
        "request": request,
        "project": state.memory.root.name,
        "notice": notice,
        "running_job": state.jobs.running,
    }
    response = HTMLResponse(TEMPLATES.get_template(template).render(common | values), status_code)
    if notice:
        state.notices.mark_shown(response)
    return response


def render_error(request: Request, error: MemError, status_code: int) -> Response:
    return render(request, "error.html", status_code=status_code, error=error)


def page(show: Callable[[Request, PageMemory], Response]) -> Callable[[Request], Response]:
    """An endpoint for GET. Starlette runs it on a worker thread. A refusal becomes a page that gives the reason."""

    @wraps(show)
    def endpoint(request: Request) -> Response:
        try:
            return show(request, request.app.state.memory)
        except MemError as error:
            return render_error(request, error, 404 if request.path_params else 400)

    return endpoint
