"""The installed `mem mcp`, on real standard input and output."""

import json
import os
import signal
import subprocess
import sys

import anyio
import pytest
from mcp import Client, StdioServerParameters

from tests.support import MEM

TEXT = "Đường → 索引"
# Each tool's arguments. Agents' prompts and permission lists name these, so none may change or go.
TOOLS = {
    "recall": "query limit ranking context_scope types scope path history rerank",
    "show": "id* offset scope diff",
    "remember": "type* title* body supersedes about check scope guards since commit",
    "retire": "ids* reason replaced_by undo",
    "prove": "id* check* scope guards supersedes contradicts since commit",
    "recheck": "ids dry_run",
    "handoff": "topic* summary done questions next_steps",
    "outcomes": "context_scope offset",
    "review": "ref run offset",
    "learn_candidates": "limit commit offset",
    "brief": "budget",
    "room_join": "room goal by budget",
    "room_log": "room* text* type by supersedes",
    "fact_propose": "room* text* source* by supersedes contradicts",
    "note_read": "path revision offset",
    "note_write": "path* text expected_revision delete",
}
# Prints as Python starts, as the SDK is imported, and again in the middle of a call.
NOISY_IMPORTS = """
import os, sys

print("starting")

class Noisy:
    def find_spec(self, name, path=None, target=None):
        if name in ("anyio", "mcp", "indexer.lexical.update"):
            print("loading", name)
            os.write(1, b"loaded\\n")

sys.meta_path.insert(0, Noisy())
"""


def talk(project, story, mode="auto", **variables):
    async def run():
        server = StdioServerParameters(command=MEM, args=["mcp"], cwd=project.root, env=os.environ | variables)
        async with Client(server, mode=mode, read_timeout_seconds=120) as client:
            await story(client)

    anyio.run(run)


async def said(client, tool, *, is_error=False, **arguments):
    result = await client.call_tool(tool, arguments)
    (content,) = result.content
    assert result.is_error == is_error, content.text
    return content.text


def started(project, **variables):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    server = subprocess.Popen([MEM, "mcp"], cwd=project.root, env=os.environ | variables, encoding="utf-8", **pipes)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    assert exchange(server, "initialize", hello)["result"]["serverInfo"]["name"] == "mem"
    print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin, flush=True)
    return server


def exchange(server, method, params):
    print(
        json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}), file=server.stdin, flush=True
    )
    return json.loads(server.stdout.readline())


def test_the_tools_and_their_hints(project):
    async def story(client):
        tools = (await client.list_tools()).tools
        schemas = {tool.name: tool.input_schema for tool in tools}
        assert {
            name: " ".join(f"{key}*" if key in schema.get("required", ()) else key for key in schema["properties"])
            for name, schema in schemas.items()
        } == TOOLS
        assert not any(word in json.dumps(schemas) for word in ("anyOf", "$ref"))
        reading = [tool.name for tool in tools if tool.annotations.read_only_hint]
        assert reading == [
            "recall",
            "show",
            "outcomes",
            "learn_candidates",
            "brief",
            "room_join",
            "note_read",
        ]
        assert "There is no tool 'trust'" in await said(client, "trust", is_error=True)

    talk(project, story)


@pytest.mark.parametrize(("mode", "variables"), [("auto", {"LC_ALL": "C"}), ("legacy", {"PYTHONIOENCODING": "cp1252"})])
def test_text_round_trips_and_edits_are_seen_at_once(project, mode, variables):
    async def story(client):
        entry = (await said(client, "remember", type="pattern", title=TEXT, body="Ships on Tuesdays")).split()[1]
        assert (await said(client, "recall", query="索引")).endswith(f"{TEXT}: Ships on Tuesdays")
        project.replace(".agents/memory/patterns.md", "Tuesdays", "Fridays")
        assert (await said(client, "show", id=entry)).endswith(f"> {TEXT}\n> Ships on Fridays")
        assert await said(client, "recall", query="tuesday") == "No hits among 1 entry."
        assert "No entry has the id or heading 'gone'." in await said(client, "show", id="gone", is_error=True)

    talk(project, story, mode, **variables)


def test_a_check_gets_no_input_and_holds_up_no_other_call(project):
    script = (
        "import os, sys, time\nprint(sys.stdin.read(), 'noise')\nwhile not os.path.exists('../go'): time.sleep(0.02)"
    )
    project.write("cache.py", "SIZE = 1\n")
    project.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps([sys.executable, '-c', script])}\n")
    entry = project.remember("Copy cached values")
    project.run("trust", "--yes")

    async def story(client):
        async with anyio.create_task_group() as calls:
            calls.start_soon(lambda: said(client, "prove", id=entry, check="unit", scope=["cache.py"]))
            assert f"[unverified] {entry}" in await said(client, "recall", query="cached")
            project.write("../go", "")
        assert f"[checked] {entry}" in await said(client, "recall", query="cached")

    talk(project, story)


def test_standard_output_is_only_json_when_a_dependency_prints(project):
    project.write_lessons("### Copy cached values\n")
    noise = project.write("../noise/sitecustomize.py", NOISY_IMPORTS)
    with started(project, PYTHONPATH=str(noise.parent), PYTHONUNBUFFERED="") as server:
        reply = exchange(server, "tools/call", {"name": "recall", "arguments": {"query": "cached"}})
        rest, errors = server.communicate(timeout=60)
    assert "Copy cached values" in reply["result"]["content"][0]["text"]
    assert (rest, server.returncode) == ("", 0)
    assert errors.startswith("starting\n")
    assert "loading mcp" in errors
    assert "loading indexer.lexical.update" in errors


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGINT to send")
def test_an_interrupt_ends_the_server_quietly(project):
    with started(project) as server:
        server.send_signal(signal.SIGINT)
        server.wait(60)
        assert server.stderr.read() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes in folders")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_running_check_ends_with_the_server(project, name):
    os.mkfifo(alive := project.root.parent / "alive")
    script = "import time\nwith open('../alive', 'w') as alive: time.sleep(30); alive.write('ran on')"
    project.write("cache.py", "SIZE = 1\n")
    project.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps([sys.executable, '-c', script])}\n")
    arguments = {"id": project.remember("Copy cached values"), "check": "unit", "scope": ["cache.py"]}
    project.run("trust", "--yes")
    with started(project) as server:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "prove", "arguments": arguments}}
        print(json.dumps(call), file=server.stdin, flush=True)
        with alive.open() as check:
            server.send_signal(getattr(signal, name))
            assert check.read() == ""
    assert project.json("outcomes")["count"] == 0


def test_the_rate_limit_outlives_the_server(project, tmp_path):
    project.write("../state/mem/config.toml", "writes_per_minute = 1\n")

    async def first(client):
        await said(client, "room_log", room="installed", text="one")

    async def second(client):
        assert "limit of 1 write a minute" in await said(client, "note_write", path="a", text="two", is_error=True)

    for story in (first, second):
        talk(project, story, XDG_STATE_HOME=str(tmp_path / "state"))


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named pipes in folders")
def test_a_cancelled_call_ends_its_check_and_the_server_goes_on(project):
    os.mkfifo(alive := project.root.parent / "alive")
    script = "import time\nwith open('../alive', 'w') as alive: time.sleep(30); alive.write('ran on')"
    project.write("cache.py", "SIZE = 1\n")
    project.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps([sys.executable, '-c', script])}\n")
    arguments = {"id": project.remember("Copy cached values"), "check": "unit", "scope": ["cache.py"]}
    project.run("trust", "--yes")
    with started(project) as server:
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "prove", "arguments": arguments}}
        print(json.dumps(call), file=server.stdin, flush=True)
        with alive.open() as check:
            cancel = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 1}}
            print(json.dumps(cancel), file=server.stdin, flush=True)
            assert check.read() == ""
        reply = exchange(server, "tools/call", {"name": "outcomes"})
        assert reply["result"]["content"][0]["text"] == "No receipts yet."
        assert server.communicate(timeout=60) == ("", "")
