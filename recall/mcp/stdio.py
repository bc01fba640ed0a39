"""`mem mcp`: the tools on standard input and output, for the user of this machine."""

import os
import signal

from indexer.base.streams import take_standard_output
from recall.project.root import Project
from recall.proving.runner import end_running_checks, stop_signals


def serve_stdio(project: Project) -> None:
    """Until the client closes standard input."""
    wire = os.fdopen(take_standard_output(), "w", encoding="utf-8", newline="\n")
    # Only now, because the SDK guards the stream while it serves, and a dependency may print as it is imported.
    import anyio
    from mcp.server.stdio import stdio_server

    from indexer.base.data import Json
    from recall.mcp.callers import Caller
    from recall.mcp.protocol import Context, build_server
    from recall.mcp.tools import Result, call

    caller = Caller.owner(project)

    async def on_worker(context: Context, name: str, arguments: Json) -> Result:
        return await anyio.to_thread.run_sync(call, caller, name, arguments)

    async def serve() -> None:
        server = build_server(on_worker, for_guests=False)
        async with stdio_server(stdout=anyio.wrap_file(wire)) as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    for number in (signal.SIGINT, *stop_signals()):
        signal.signal(number, _end_at_once)
    try:
        anyio.run(serve)
    except* BrokenPipeError:
        pass  # The client has gone.


def _end_at_once(number: int, frame: object) -> None:
    """Python would wait for the thread that reads standard input. Writes are atomic, so this is safe."""
    end_running_checks()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
