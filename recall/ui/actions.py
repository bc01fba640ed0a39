"""A form's way to `Memory` and back.

A form about entries sends a hidden `entry` and `version` for each, and is refused if one has changed. A hidden
`next` names the page to go to once it has worked. Otherwise it returns to the page that it came from.
"""

from collections.abc import Awaitable, Callable
from functools import wraps
from urllib.parse import parse_qs, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB
from indexer.base.text import unify_newlines
from recall.memory.page import PageMemory
from recall.ui.access import local_address
from recall.ui.notices import Notice
from recall.ui.rendering import render_error

Endpoint = Callable[[Request], Awaitable[Response]]
_MAX_FORM = MIB


class Form:
    def __init__(self, body: bytes) -> None:
        self._fields = parse_qs(body.decode(errors="replace"), keep_blank_values=True)

    def __contains__(self, name: str) -> bool:
        return name in self._fields

    def __getitem__(self, name: str) -> str:
        if name not in self:
            raise MemError(f"The form has no {name}.", "Load the page again.")
        return self.get(name)

    def get(self, name: str) -> str:
        """Its last value, or else nothing."""
        return self.getlist(name)[-1] if name in self else ""

    def getlist(self, name: str) -> list[str]:
        return [unify_newlines(text) for text in self._fields.get(name, [])]


def action(act: Callable[[Form, PageMemory], str]) -> Endpoint:
    """An endpoint for POST, from a function that gives the message to show."""

    @wraps(act)
    def respond(request: Request, form: Form, memory: PageMemory) -> Response:
        return redirect(request, form.get("next"), Notice(act(form, memory)))

    return posted(respond)


def posted(respond: Callable[[Request, Form, PageMemory], Response]) -> Endpoint:
    """As `action`, for a function that makes its own response."""

    def checked(request: Request, form: Form) -> Response:
        memory: PageMemory = request.app.state.memory
        try:
            with request.app.state.acting:  # Or two tabs could both pass the check, and both act.
                if "version" in form:
                    memory.require_unchanged(_versions_seen(form))
                return respond(request, form, memory)
        except (MemError, OSError) as error:
            return redirect(request, "", Notice(describe(error), is_refusal=True))

    async def endpoint(request: Request) -> Response:
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > _MAX_FORM:
                cause = f"The form is larger than the limit of {_MAX_FORM:,} bytes, so nothing was done."
                return render_error(request, MemError(cause, "Go back, and shorten the text."), 413)
        return await run_in_threadpool(checked, request, Form(bytes(body)))

    endpoint.__name__ = respond.__name__  # Starlette names the route after it.
    return endpoint


def _versions_seen(form: Form) -> dict[str, str]:
    entries, versions = form.getlist("entry"), form.getlist("version")
    if len(entries) != len(versions):
        raise MemError("The form does not give one version for each entry.", "Load the page again.")
    return dict(zip(entries, versions, strict=True))


def return_address(request: Request, wanted: str = "") -> str:
    """`wanted`, or else the page that the form is on. Only its path and query count, so it is on this server."""
    try:
        parts = urlsplit(wanted or request.headers.get("referer", "/"))
    except ValueError:
        return "/"
    return local_address(parts.path, parts.query)


def redirect(request: Request, address: str, notice: Notice) -> Response:
    response = RedirectResponse(return_address(request, address), 303)
    request.app.state.notices.leave(response, notice)
    return response
