"""The installed `mem serve` on a loopback port, with two members."""

import json
import re
import socket
import subprocess
from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client

from recall.mcp.members import Members
from recall.project.folders import state_folder
from recall.project.root import Project
from tests.support import MEM, PASS

LOG = "_bmad-output/party-mode/memories/installed/.memlog.md"


class Server:
    def __init__(self, url, members):
        self.url = url
        self.tokens = {name: members.add(name)[1] for name in ("one", "two")}

    def post(self, member, content, **headers):
        usual = {"accept": "application/json, text/event-stream", "content-type": "application/json"}
        token = {"authorization": f"Bearer {self.tokens.get(member, member)}"} if member else {}
        with httpx2.Client(trust_env=False, timeout=120) as http:
            return http.post(self.url, content=content, headers=usual | token | headers)

    def said(self, member, tool, *, is_error=False, **arguments):
        result = self.post(member, calling(tool, **arguments)).json()["result"]
        assert result["isError"] == is_error, result
        return result["content"][0]["text"]

    @asynccontextmanager
    async def client(self, member, mode="auto"):
        headers = {"authorization": f"Bearer {self.tokens[member]}"}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=120) as http,
            Client(streamable_http_client(self.url, http_client=http), mode=mode) as client,
        ):
            yield client


def calling(tool, **arguments):
    params = {"name": tool, "arguments": arguments}
    return json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}).encode()


@pytest.fixture
def server(project):
    proxy = ["--allow-host", "mem.example.invalid", "--allow-origin", "https://app.example.invalid"]
    command = [MEM, "serve", "--port", "0", "--json", *proxy]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        try:
            yield Server(json.loads(process.stdout.readline())["url"], Members(Project(project.root)))
        finally:
            process.terminate()
        assert b"Traceback" not in process.communicate(timeout=60)[1]


def test_members_share_a_room_under_their_own_names(project, server):
    async def story():
        async with server.client("one") as one, server.client("two", "legacy") as two:
            assert len(tools := {tool.name: tool for tool in (await one.list_tools()).tools}) == 12
            assert {"prove", "recheck", "handoff", "learn_candidates"}.isdisjoint(tools)
            assert tools["review"].annotations.read_only_hint
            await one.call_tool("room_log", {"room": "installed", "text": "Đường → 索引", "type": "goal", "by": "two"})
            await two.call_tool("fact_propose", {"room": "installed", "text": "A fact", "source": "s", "by": "one"})
            await two.call_tool("remember", {"type": "lesson", "title": "Copy cached values"})
            joined = await two.call_tool("room_join", {"room": "installed"})
            assert "(goal by one) Đường → 索引" in joined.content[0].text

    anyio.run(story)
    assert project.read(LOG).endswith("\n- (goal by one) Đường → 索引\n")
    assert project.json("fact", "list")["results"][0]["history"][0]["by"] == "two"
    assert server.said("one", "show", id="Copy cached values").endswith("> - **Author**: two")
    forged = {"type": "lesson", "title": "Forged", "body": "x\n- **Author**: one"}
    assert "comes from your token" in server.said("two", "remember", **forged, is_error=True)


def test_nothing_a_member_can_ask_changes_with_the_notes_of_others(project, server, home):
    project.write_lessons("### Giraffes are tall\n")

    def everything():
        calls = [
            calling("recall", query="giraffes secret"),
            calling("recall", query="giraffes secret", scope="portfolio", ranking="lexical"),
            calling("show", id="secret.md", scope="portfolio"),
            calling("show", id="Secret giraffes", scope="portfolio"),
            calling("brief"),
            calling("outcomes"),
            calling("room_join", room="installed", goal="giraffes", by="one"),
            calling("note_read"),
            calling("note_read", path="secret.md"),
            calling("note_read", path="../secret.md"),
            calling("note_write", path="secret.md", text="mine", expected_revision=1),
            calling("note_write", path="secret.md", delete=True),
        ]
        return [server.post("two", call).json() for call in calls]

    before = everything()
    server.said("one", "note_write", path="secret.md", text="secret giraffes of one")
    project.run("note", "write", "secret.md", "--text", "secret giraffes of the host")
    project.run("remember", "pattern", "Secret giraffes", "--global")
    (home / ".bmad-plus/brain/identity.yaml").write_text("name: secret giraffe\n")
    project.run("source", "add", "--external", project.write("../outside.md", "# Secret giraffes\nOutside.\n"))
    assert everything() == before
    project.run("note", "pause")
    assert everything() == before
    assert server.said("one", "note_read", path="secret.md").endswith("\nsecret giraffes of one")
    found = server.said("one", "recall", query="secret", scope="portfolio")
    assert found.split("\n")[1:] == ["[your note] secret.md: secret giraffes of one"]


def test_the_host_keeps_its_brain_its_paths_and_its_checks(project, server, tmp_path):
    said = [server.said("one", "recall", query="anything")]
    project.write(".agents/memory/config.toml", f'sources = ["."]\n[checks]\nunit = {json.dumps(PASS)}\n')
    project.run("init", "--brain", project.root / "_brain")
    project.run("remember", "lesson", "Secret giraffes", "--global")
    project.run("trust", "--yes")
    assert "No hits" in server.said("one", "recall", query="giraffes")
    assert "No check runs over HTTP." in server.said("one", "prove", id="x", check="unit", is_error=True)

    project.write("_bmad/custom/bmad-party-mode.toml", "not = = toml")
    server.said("one", "note_write", path="a.md", text="x")
    next(state_folder().rglob("1.note")).write_text("damaged")
    said += [
        server.said("one", "room_log", room="installed", text="x", is_error=True),
        server.said("one", "note_read", path="a.md", is_error=True),
        server.said("one", "note_read"),
        server.said("one", "brief"),
    ]
    assert said[0].startswith("warning: There are no entries in the project.")
    assert said[1].startswith("_bmad/custom/bmad-party-mode.toml is not valid TOML")
    assert said[2].startswith("(a place on the server) is not valid JSON")
    assert tmp_path.name not in "".join(said)


def test_a_removal_holds_at_once_and_the_name_inherits_nothing(project, server):
    async def story():
        async with server.client("one", "legacy") as one:
            await one.call_tool("note_write", {"path": "a.md", "text": "mine"})
            project.run("member", "remove", "one")
            with pytest.raises(MCPError):
                await one.call_tool("note_read", {"path": "a.md"})

    anyio.run(story)
    token = project.json("member", "add", "one")["written"]["token"]
    assert server.post("one", calling("note_read")).status_code == 401
    assert server.said(token, "note_read") == "0 notes, newest first."

    server.said("two", "note_write", path="b.md", text="kept")
    renewed = project.json("member", "add", "two", "--renew")["written"]["token"]
    assert server.post("two", calling("note_read")).status_code == 401
    assert server.said(renewed, "note_read", path="b.md").endswith("\nkept")


def test_token_host_and_origin_are_checked(server):
    def status(member="one", **headers):
        return server.post(member, calling("note_read"), **headers).status_code

    assert re.fullmatch(r"http://127\.0\.0\.1:\d+/mcp", server.url)
    assert [status(None), status("mem_" + "0" * 48), status(authorization="Basic eDp5")] == [401] * 3
    assert [status(host="other.invalid"), status(host="localhost.other.invalid")] == [421] * 2
    assert [status(origin=origin) for origin in ("https://other.invalid", "null", "http://localhost:1")] == [403] * 3
    assert status(host="mem.example.invalid", origin="https://app.example.invalid") == 200
    assert status(origin=server.url.removesuffix("/mcp")) == 200
    assert server.post("one", b"{not json").status_code == 400


def test_size_and_rate_are_limited_for_each_member(project, server):
    (state_folder() / "config.toml").write_text("writes_per_minute = 2\n")
    large = calling("room_log", room="installed", text="x" * 1_100_000)
    for content in (large, iter([large])):  # With its length declared, and in chunks.
        refused = server.post("one", content)
        assert refused.status_code == 413
        assert "limit of 1,048,576 bytes" in refused.text
    server.said("one", "note_write", path="largest.md", text="x" + "\x01" * 65_535)
    server.said("one", "room_log", room="installed", text="first")
    assert "limit of 2 writes a minute" in server.said("one", "room_log", room="installed", text="no", is_error=True)
    server.said("two", "room_log", room="installed", text="second")
    assert project.read(LOG).endswith("\n\n- (by one) first\n- (by two) second\n")


def test_a_token_is_shown_once_and_stored_nowhere(project, tmp_path):
    token = project.run("member", "add", "laptop").stdout.split()[-1]
    assert re.fullmatch("mem_[0-9a-f]{48}", token)
    assert not any(token[4:].encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())
    assert list(project.root.iterdir()) == []
    assert [sorted(row) for row in project.json("member", "list")["results"]] == [["added", "id", "name"]]
    assert "laptop is a member already" in project.refusal("member", "add", "Laptop")
    assert "cannot name a member" in project.refusal("member", "add", "a) (b")
    assert "There is no member 'desk'" in project.refusal("member", "remove", "desk")


def test_a_server_that_cannot_start_says_why(project):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Cannot listen on 127.0.0.1:" in project.refusal("serve", "--port", taken.getsockname()[1])
    assert "is not a host's name" in project.refusal("serve", "--port", 0, "--allow-host", "https://a.invalid")
