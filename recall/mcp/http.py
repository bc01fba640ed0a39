"""`mem serve`: the tools over streamable HTTP, for members.

There are no sessions. Each request stands on its own token, so there is none to take over or to outlive a removal.
"""

import ipaddress
import re
import socket
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import anyio
import uvicorn
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecurityMiddleware, TransportSecuritySettings
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.types import Message, Receive, Scope, Send

from indexer.base.data import Json
from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB
from recall.mcp.callers import Caller
from recall.mcp.members import Member, Members
from recall.mcp.protocol import Context, build_server
from recall.mcp.rate import writes_per_minute
from recall.mcp.tools import Result, call
from recall.memory.guest import SharedEntries
from recall.project.root import Project

PATH = "/mcp"
MAX_REQUEST = MIB  # The largest note fits, however JSON escapes it.
_CALLS_AT_ONCE = 4  # For each member. Their other calls wait, and nobody else's do.
_LOOPBACK_NAMES = ("127.0.0.1", "localhost", "[::1]")
_AUTHORITY = r"(?:[\w.-]+|\[[0-9a-fA-F:.]+\])(?::\d+)?"
_NO_MEMBER = "The bearer token is missing, or is not a member's. The host makes one with: mem member add NAME"
_HEADER_REFUSALS = {
    421: "This server does not answer to that Host. The host allows one with: mem serve --allow-host NAME",
    403: "This server does not answer that Origin. The host allows one with: mem serve --allow-origin URL",
}


def serve_http(
    project: Project,
    host: str,
    port: int,
    hosts: Sequence[str],
    origins: Sequence[str],
    on_ready: Callable[[str, list[str]], None],
) -> None:
    """Until it is interrupted. `on_ready` gets the URL and warnings, once connections are taken."""
    _check_allowed(hosts, origins)
    writes_per_minute()  # The host should hear of bad settings, not the first member who writes.
    warnings = [] if Members(project).all() else ["There are no members yet. Add one with: mem member add NAME"]
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        bound = ipaddress.ip_address(address)
        name = f"[{host}]" if ":" in host else host
        if not bound.is_loopback:
            warnings.append("Other machines can connect, and plain HTTP shows tokens and notes. Use a TLS proxy.")
        own = [*_LOOPBACK_NAMES, *([] if bound.is_unspecified else [name])]
        security = TransportSecuritySettings(
            allowed_hosts=[spelling for allowed in (*own, *hosts) for spelling in (allowed, f"{allowed}:*")],
            allowed_origins=[*(f"http://{allowed}:{port}" for allowed in own), *(o.rstrip("/") for o in origins)],
        )
        url = f"http://{'localhost' if bound.is_unspecified else name}:{port}{PATH}"
        anyio.run(_Service(project, security).serve, listener, lambda: on_ready(url, warnings))


class _Service:
    def __init__(self, project: Project, security: TransportSecuritySettings) -> None:
        self._members = Members(project)
        self._shared = SharedEntries(project)
        self._headers = TransportSecurityMiddleware(security)
        self._turns: dict[Path, anyio.CapacityLimiter] = defaultdict(lambda: anyio.CapacityLimiter(_CALLS_AT_ONCE))
        self._transport = StreamableHTTPSessionManager(
            build_server(self._on_worker, for_guests=True),
            json_response=True,
            stateless=True,
            max_request_body_size=MAX_REQUEST,
        )

    async def serve(self, listener: socket.socket, on_ready: Callable[[], None]) -> None:
        config = uvicorn.Config(
            self._answer,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="warning",
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=5,
        )
        async with self._transport.run():
            on_ready()
            await uvicorn.Server(config).serve([listener])

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        if refusal := await self._refusal(Request(scope)):
            await refusal(scope, receive, send)
            return
        is_too_large = False

        async def naming_the_limit(message: Message) -> None:
            nonlocal is_too_large
            is_too_large = is_too_large or message.get("status") == 413
            if not is_too_large:
                await send(message)

        await self._transport.handle_request(scope, receive, naming_the_limit)
        if is_too_large:
            cause = f"The request is larger than the limit of {MAX_REQUEST:,} bytes, so nothing was stored."
            await _error(413, cause)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        if refused := await self._headers.validate_request(request):
            return _error(refused.status_code, _HEADER_REFUSALS[refused.status_code])
        if request.scope["path"].rstrip("/") != PATH:
            return _error(404, f"The server is at {PATH}.")
        try:
            member = self._member(request)
        except MemError as error:
            print(f"mem: {error}", file=sys.stderr)
            return _error(503, "The list of members cannot be read. The server's log has the cause.")
        return None if member else _error(401, _NO_MEMBER, {"WWW-Authenticate": 'Bearer realm="mem"'})

    def _member(self, request: Request) -> Member | None:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        return self._members.with_token(token.strip()) if scheme.lower() == "bearer" else None

    async def _on_worker(self, context: Context, name: str, arguments: Json) -> Result:
        def current_member() -> Member | None:
            try:
                return self._member(context.request) if context.request else None
            except MemError:
                return None

        def work() -> Result:
            # Asked again, since a call may have waited for its turn while its member was removed.
            member = current_member()
            return call(Caller.guest(self._shared, member), name, arguments) if member else refused

        refused = Result(_NO_MEMBER, is_error=True)
        member = current_member()
        return await anyio.to_thread.run_sync(work, limiter=self._turns[member.folder]) if member else refused


def _error(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    """As a JSON-RPC error, whose message clients show."""
    return JSONResponse({"jsonrpc": "2.0", "id": None, "error": {"code": -32600, "message": message}}, status, headers)


def _check_allowed(hosts: Sequence[str], origins: Sequence[str]) -> None:
    if wrong := [name for name in hosts if not re.fullmatch(_AUTHORITY, name)]:
        raise MemError(f"{wrong[0]!r} is not a host's name.", "Give it like this: --allow-host mem.example.com")
    if wrong := [url for url in origins if not re.fullmatch(rf"[a-zA-Z][\w+.-]*://{_AUTHORITY}/?", url)]:
        raise MemError(f"{wrong[0]!r} is not an origin.", "Give it like this: --allow-origin https://mem.example.com")


def _listen(host: str, port: int) -> socket.socket:
    if not 0 <= port <= 65_535 or not host.strip():
        raise MemError(f"{host}:{port} is not an address.", "Give a host, and a port from 0 to 65535.")
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError, UnicodeError) as error:
        remedy = "Choose another --host or --port; port 0 picks a free one."
        raise MemError(f"Cannot listen on {host}:{port}: {describe(error)}", remedy) from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
