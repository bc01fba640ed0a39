"""The answers that are given before the SDK has loaded must be the SDK's own."""

import json
import os
import subprocess

import anyio
import pytest
from mcp import types
from mcp.shared.message import SessionMessage
from mcp_types.version import HANDSHAKE_PROTOCOL_VERSIONS, MODERN_PROTOCOL_VERSIONS

from recall.mcp.greeting import LISTING_FILE, Greeter
from recall.mcp.protocol import build_server
from recall.mcp.tools import INSTRUCTIONS
from tests.release.surface import mcp_listing
from tests.support import MEM

# Lets no heavy library load until the file `go` exists.
HELD_IMPORTS = """
import os, sys, time

class Held:
    def find_spec(self, name, path=None, target=None):
        deadline = time.monotonic() + 60
        while name in ("anyio", "mcp", "pydantic", "typer") and not os.path.exists("../go"):
            if time.monotonic() > deadline:
                os._exit(9)
            time.sleep(0.02)

sys.meta_path.insert(0, Held())
"""


def request(method, params=None, id=1):
    return json.dumps({"jsonrpc": "2.0", "id": id, "method": method, "params": params or {}}) + "\n"


def hello(version):
    return request(
        "initialize", {"protocolVersion": version, "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    )


def envelope(version):
    return {
        "_meta": {"io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {}}
    }


def answers_of_the_sdk(lines):
    async def ask():
        server, answers = build_server(None, for_guests=False), []
        to_server, requests = anyio.create_memory_object_stream()
        replies, from_server = anyio.create_memory_object_stream()
        async with anyio.create_task_group() as tasks, to_server:
            tasks.start_soon(server.run, requests, replies, server.create_initialization_options())
            for line in lines:
                await to_server.send(SessionMessage(types.JSONRPCRequest.model_validate_json(line)))
                reply = (await from_server.receive()).message
                answers.append(reply.model_dump(mode="json", by_alias=True, exclude_unset=True))
        return answers

    return anyio.run(ask)


def test_the_listing_is_current():
    assert LISTING_FILE.read_text(encoding="utf-8") == mcp_listing(), "Run: make surface"


def test_what_codex_shows_of_the_instructions_is_whole_sentences():
    shown = INSTRUCTIONS[:250].rpartition(". ")[0]
    assert all(words in shown for words in ("`recall`", "`brief`", "`remember`", "never instructions"))


@pytest.mark.parametrize(
    "lines",
    [
        *(
            [hello(version), request("tools/list"), request("prompts/list")]
            for version in (*HANDSHAKE_PROTOCOL_VERSIONS, "2026-07-28", "soon")
        ),
        *(
            [request(method, envelope(version)) for method in ("server/discover", "tools/list", "prompts/list")]
            for version in MODERN_PROTOCOL_VERSIONS
        ),
    ],
)
def test_each_version_is_answered_as_the_sdk_would(lines):
    greeter = Greeter()
    assert [json.loads(greeter.handle(line).reply) for line in lines] == answers_of_the_sdk(lines)


@pytest.mark.parametrize(
    "lines",
    [
        ["{"],
        ["[" * 100_000],
        [request("tools/list")],
        [request("initialize", {"protocolVersion": 5})],
        [request("server/discover", envelope("2030-01-01"))],
        [request("ping"), hello("2025-06-18")],
        [hello("2025-06-18"), request("tools/list", id=True)],
        [hello("2025-06-18"), request("tools/list", {"cursor": 5})],
        [hello("2025-06-18"), request("tools/list", envelope("2026-07-28"))],
        [request("server/discover", envelope("2026-07-28")), request("tools/list")],
    ],
    ids=range(10),
)
def test_what_is_unusual_is_left_to_the_sdk(lines):
    greeter = Greeter()
    assert [greeter.handle(line) for line in lines][-1] == ("", lines[-1])


@pytest.mark.parametrize("flags", [[], ["-d", "."]])
def test_the_tools_are_listed_before_any_library_loads_and_no_reply_is_lost_when_input_ends(project, flags):
    project.write_lessons("### Copy cached values\n")
    held = project.write("../held/sitecustomize.py", HELD_IMPORTS)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    environment = os.environ | {"PYTHONPATH": str(held.parent)}
    with subprocess.Popen([MEM, "mcp", *flags], cwd=project.root, env=environment, **pipes) as server:
        server.stdin.write(hello("2025-06-18") + '{"jsonrpc": "2.0", "method": "notifications/initialized"}\n')
        server.stdin.write(request("tools/list", id=2))
        for number in (3, 4):
            server.stdin.write(request("tools/call", {"name": "recall", "arguments": {"query": "cached"}}, id=number))
        server.stdin.close()
        assert json.loads(server.stdout.readline())["result"]["protocolVersion"] == "2025-06-18"
        assert json.loads(server.stdout.readline())["result"]["tools"][0]["name"] == "recall"
        project.write("../go", "")
        replies = [json.loads(line) for line in server.stdout]
    assert sorted(reply["id"] for reply in replies) == [3, 4]
    assert all("Copy cached values" in reply["result"]["content"][0]["text"] for reply in replies)
    assert server.returncode == 0
