"""Serving the pages on loopback."""

import socket

import uvicorn

from indexer.base.errors import MemError, describe
from recall.memory.page import PageMemory
from recall.project.root import Project
from recall.ui.access import ADDRESS, OwnerOnly
from recall.ui.app import build_app


class PageServer:
    """It takes connections from the start, and answers them once `run` is called."""

    def __init__(self, project: Project, port: int = 0) -> None:
        self._listener = _listen(port)
        port = self._listener.getsockname()[1]
        self._app = build_app(PageMemory.of(project), port)
        guarded = OwnerOnly(self._app, port)
        self.url = guarded.url
        config = uvicorn.Config(
            guarded,
            interface="asgi3",
            lifespan="off",
            ws="none",
            log_level="warning",  # A log of requests would hold the token.
            server_header=False,
            proxy_headers=False,
            timeout_graceful_shutdown=2,
        )
        self._server = uvicorn.Server(config)

    def run(self) -> None:
        """Until it is interrupted or stopped. A check that still runs ends with it."""
        try:
            with self._listener:
                self._server.run([self._listener])
        finally:
            self._app.state.jobs.stop()

    def stop(self) -> None:
        self._server.should_exit = True


def _listen(port: int) -> socket.socket:
    if not 0 <= port <= 65_535:
        raise MemError(f"{port} is not a port.", "Give one from 1 to 65535, or leave out --port to get a free one.")
    try:
        listener = socket.create_server((ADDRESS, port))
    except OSError as error:
        cause = describe(error).partition(" (while")[0].rstrip(".")
        raise MemError(f"Cannot listen on port {port}: {cause}.", "Leave out --port to get a free one.") from error
    # Connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
