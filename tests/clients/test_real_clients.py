"""What reaches the model in Claude Code, Codex and Gemini CLI, after `mem connect`. Run by `make test-clients`."""

import json
import os
import sys

import pytest

from recall import Memory
from tests.clients.agents import AGENTS
from tests.clients.offline import converse, why_no_namespace
from tests.support import MEM

PROMPT = "Why must we copy cached values before returning them from the pricing lookup?"
FIXED, UNDONE = '    return text.replace("\'", "\'\'")', "    return text"
GUARD = 'from quoting import quote\n\n\ndef test_apostrophes_are_doubled():\n    assert quote("\'") == "\'\'"\n'
ERROR = "OperationalError: database table is locked: invoices"
FILLERS = ["Fennel", "Ginger", "Hazel", "Iris", "Juniper", "Kale", "Lupin"]


@pytest.fixture
def shop(project, monkeypatch):
    """A project with one entry for each way to the model."""
    if reason := why_no_namespace():
        pytest.skip(f"no network namespace can be made: {reason}")
    monkeypatch.delenv("MEM_CACHE_DIR")  # The client's mem will use the cache in the scratch home.
    monkeypatch.chdir(project.root)
    project.write(".gitignore", "__pycache__/\n")
    project.write("limits.py", "PAGE = 50\n")
    project.write("quoting.py", f"def quote(text):\n{UNDONE}\n")
    project.write("load.sh", f"echo 'sqlite3.{ERROR}' >&2\nexit 3\n")
    project.commit()
    project.run("init", "-d", ".")
    project.remember(
        "Copy cached values before returning them", "Callers of the pricing lookup changed the shared list."
    )
    project.remember("Pages hold fifty rows", "The mobile app assumes the size in `limits.py`.")
    project.remember("Close the cursor first", f"An open one gives `sqlite3.{ERROR}`.")
    project.remember("Retry with backoff", "Three tries, doubling the wait.")
    lesson = project.remember("Double each apostrophe", "A surname once ended the statement early.")
    project.replace("quoting.py", UNDONE, FIXED)
    project.write("test_quoting.py", GUARD)
    Memory(project.root).prove(lesson, [sys.executable, "-m", "pytest", "-q", "test_quoting.py"])
    # The brief gives the latest entries, and no hook repeats what it gave. So these must be the latest.
    for name in FILLERS:
        project.remember(f"{name} is a release name")
    project.commit()
    # A hook gives up after a few seconds, so on a slow machine it must not be the one to fill the caches.
    project.run("index")
    project.run("hook", "session-start", stdin=json.dumps({"session_id": "earlier", "cwd": str(project.root)}))
    return project


@pytest.mark.parametrize("client", AGENTS)
def test_each_hook_and_an_mcp_reply_reach_the_model(shop, client):
    agent = AGENTS[client]
    shop.run("connect", client)
    script = [
        agent.read("limits.py"),
        agent.read("quoting.py"),  # Claude Code edits only what it has read.
        agent.edit("quoting.py", FIXED, UNDONE),
        agent.shell("sh load.sh"),
        agent.recall("retry backoff"),
    ]
    turns = [
        json.dumps(turn) for turn in converse(client, os.environ["TEST_CLIENT_MODULES"], shop.root, MEM, PROMPT, script)
    ]

    def first_turn_with(text):
        return next((number for number, turn in enumerate(turns) if text in turn), None)

    assert {
        "session start": first_turn_with("Lupin is a release name"),
        "prompt": first_turn_with("changed the shared list"),
        "read": first_turn_with("Pages hold fifty rows"),
        "edit": first_turn_with("A surname once ended"),
        "failed command": first_turn_with("Close the cursor first"),
        "MCP reply": first_turn_with("doubling the wait"),
    } == {"session start": 0, "prompt": 0, "read": 1, "edit": 3, "failed command": 4, "MCP reply": 5}

    # The model closed at turn 5. The stop hook asked it, once, to go on and run the guard.
    assert len(turns) == 7
    assert turns[6].count("test_quoting.py") > turns[5].count("test_quoting.py")

    if client == "codex":  # It names a server, by its instructions, only once it has the server's tools.
        assert "`recall` finds what bears on a task" in turns[0]
