"""A memory in a folder such as home, with git repositories below it."""

import json

import pytest

from tests.support import Sandbox

SETTING = "shared_by_repositories"


@pytest.fixture
def below(project):
    project.run("init")
    project.remember("Webhook retries use jitter", "Receivers restart at night.")
    repositories = [Sandbox(project.root / "code" / name) for name in "ab"]
    for repository in repositories:
        repository.write("src/ledger.py", "")
        repository.commit()
    return repositories


def hook(repository, event, **payload):
    given = json.dumps({"session_id": "one", "cwd": str(repository.root / "src"), **payload})
    return repository.run("hook", event, stdin=given).stdout


def test_an_entry_stays_in_its_repository(project, below):
    a, b = below
    written = a.run("remember", "lesson", "Ledger rows are immutable", cwd="src")
    assert SETTING in written.stderr and str(project.root) in written.stderr
    assert "Ledger" not in project.read(".agents/memory/lessons.md")
    found = a.json("recall", "ledger", cwd="src")
    assert (found["count"], found["warnings"]) == (1, [])
    missed = b.json("recall", "ledger jitter")
    assert missed["count"] == 0 and SETTING in missed["warnings"][0]


def test_init_and_connect_write_into_the_repository(project, below):
    a, b = below
    assert SETTING in a.run("init").stderr
    assert (a.root / ".agents/memory/config.toml").is_file()
    assert SETTING in b.run("connect", "claude-code", cwd="src").stderr
    assert (b.root / ".mcp.json").is_file()
    assert not (project.root / ".mcp.json").exists()


def test_hooks_give_nothing_of_the_upper_memory_but_name_it(below):
    assert "jitter" not in hook(below[0], "prompt", prompt="Why do our webhook retries fail?")
    started = hook(below[0], "session-start")
    assert "jitter" not in started and SETTING in started


def test_the_setting_in_the_template_shares_the_memory(project, below):
    project.replace(".agents/memory/config.toml", f"# {SETTING}", SETTING)
    a, b = below
    assert a.run("remember", "lesson", "Ledger rows are immutable").stderr == ""
    assert b.json("recall", "ledger")["count"] == 1
    assert "jitter" in hook(b, "prompt", prompt="Why do our webhook retries fail?")
