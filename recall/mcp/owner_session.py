"""The SDK's part of `mem mcp`: it runs each call on a thread, and ends the check of a call that is cancelled."""

import signal
from collections import Counter
from functools import partial
from typing import IO, cast

import anyio
from mcp import types
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from indexer.base.data import Json
from recall.mcp.callers import Caller
from recall.mcp.greeting import OPENING_ID
from recall.mcp.protocol import Context, build_server
from recall.mcp.tools import Result, call
from recall.mcp.wire import Wire
from recall.project.root import Project
from recall.proving.cancelling import Cancellation, CancelledError
from recall.proving.runner import end_running_checks, stop_signals


def run_session(project: Project, wire: Wire) -> None:
    for number in (signal.SIGINT, *stop_signals()):
        signal.signal(number, _end_at_once)
    try:
        anyio.run(_serve, Caller.owner(project), wire)
    except* BrokenPipeError:
        pass  # The client has gone.


class _Unanswered:
    """The requests whose replies the client still expects."""

    def __init__(self) -> None:
        self._ids: Counter[str] = Counter()
        self._changed = anyio.Event()

    def see(self, message: types.JSONRPCMessage) -> None:
        if isinstance(message, types.JSONRPCRequest):
            self._ids[str(message.id)] += 1
        elif isinstance(message, types.JSONRPCNotification) and message.method == "notifications/cancelled":
            self.settle((message.params or {}).get("requestId"))

    def settle(self, request_id: object) -> None:
        self._ids -= Counter([str(request_id)])
        self._changed.set()

    async def wait(self) -> None:
        while self._ids:
            self._changed = anyio.Event()
            await self._changed.wait()


async def _serve(caller: Caller, wire: Wire) -> None:
    """The SDK drops the calls in flight when its input ends, so the end is kept from it until they are answered."""
    server = build_server(partial(_call_on_worker, caller), for_guests=False)
    to_server, requests = anyio.create_memory_object_stream[SessionMessage | Exception]()
    replies, from_server = anyio.create_memory_object_stream[SessionMessage]()
    unanswered = _Unanswered()
    stream = anyio.wrap_file(cast(IO[str], wire))

    async with stdio_server(stream, stream) as (from_client, to_client), anyio.create_task_group() as tasks:

        async def pass_requests() -> None:
            async with from_client, to_server:
                async for item in from_client:
                    if isinstance(item, SessionMessage):
                        unanswered.see(item.message)
                    await to_server.send(item)
                await unanswered.wait()

        async def pass_replies() -> None:
            async with from_server, to_client:
                async for item in from_server:
                    answered = getattr(item.message, "id", None)
                    if answered != OPENING_ID:
                        await to_client.send(item)
                    unanswered.settle(answered)

        tasks.start_soon(pass_requests)
        tasks.start_soon(pass_replies)
        await server.run(requests, replies, server.create_initialization_options())


async def _call_on_worker(caller: Caller, context: Context, name: str, arguments: Json) -> Result:
    """The thread is waited for even when the call is cancelled, so that it removes its scratch files."""
    cancellation = Cancellation()

    def work() -> Result:
        try:
            with cancellation.watching():
                return call(caller, name, arguments)
        except CancelledError:
            return Result("The call was cancelled.", is_error=True)

    async def pass_on_cancellation() -> None:
        try:
            await anyio.sleep_forever()
        finally:
            cancellation.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(pass_on_cancellation)
        result = await anyio.to_thread.run_sync(work)
        tasks.cancel_scope.cancel()
    return result


def _end_at_once(number: int, frame: object) -> None:
    """Python would wait for the thread that waits for input. Writes are atomic, so this is safe."""
    end_running_checks()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
