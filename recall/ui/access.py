"""Only the owner gets in. Every request passes here, also for a static file, and every answer leaves here."""

import secrets
from urllib.parse import urlencode

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

ADDRESS = "127.0.0.1"
_HTTP_PORT = 80  # Browsers leave it out of Host and Origin.
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # Under `no-referrer`, our own forms would be sent with `Origin: null`.
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "X-Frame-Options": "DENY",
}
_NO_TOKEN = "This page is for its owner. Open the whole address that `mem ui` printed, which is new on each start."


class OwnerOnly:
    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._token, self._session = secrets.token_urlsafe(32), secrets.token_urlsafe(32)
        self._cookie = f"mem-{port}"  # Cookies know no ports, and two projects may be open at once.
        self._hosts = {name if port == _HTTP_PORT else f"{name}:{port}" for name in (ADDRESS, "localhost")}
        self.url = f"http://{ADDRESS}:{port}/?token={self._token}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        answer = self._own_answer(Request(scope)) or self._app
        await answer(scope, receive, send_with_headers)

    def _own_answer(self, request: Request) -> Response | None:
        """None lets the request in."""
        is_reading = request.method in ("GET", "HEAD")
        if request.headers.get("host", "").lower() not in self._hosts:
            return PlainTextResponse("This server does not answer to that Host.", 403)
        if not _is_from_own_page(request, is_reading=is_reading):
            return PlainTextResponse("This server answers only its own pages.", 403)
        if is_reading and "token" in request.query_params:
            return self._exchange_token(request)
        if not _is_same(request.cookies.get(self._cookie, ""), self._session):
            return PlainTextResponse(_NO_TOKEN, 403)
        return None

    def _exchange_token(self, request: Request) -> Response:
        if not _is_same(request.query_params["token"], self._token):
            return PlainTextResponse(_NO_TOKEN, 403)
        query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
        response = RedirectResponse(local_address(request.scope["path"], query), 303)
        response.set_cookie(self._cookie, self._session, httponly=True, samesite="strict")
        return response


def local_address(path: str, query: str = "") -> str:
    """An address on this server, whatever `path` holds. To a browser, `//name` is another host."""
    path = "/" + path.lstrip("/\\")
    return f"{path}?{query}" if query else path


def _is_from_own_page(request: Request, *, is_reading: bool) -> bool:
    """A page on another port of this machine is the same site, so its requests do carry the cookie."""
    headers = request.headers
    if "origin" in headers or not is_reading:
        return headers.get("origin") == f"http://{headers['host'].lower()}"
    is_from_elsewhere = headers.get("sec-fetch-site") in ("same-site", "cross-site")
    return not is_from_elsewhere or headers.get("sec-fetch-dest") == "document"  # A link may lead here.


def _is_same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
