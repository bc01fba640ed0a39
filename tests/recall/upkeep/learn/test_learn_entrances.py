import json
import os
import subprocess

import pytest

from recall.entries.view import open_view
from recall.mcp.callers import Caller
from recall.mcp.members import Members
from recall.mcp.tools import call, offered
from recall.memory.guest import SharedEntries
from recall.memory.overview import Overview
from recall.project.root import Project
from recall.upkeep.overview.inbox import Part
from tests.recall.mcp.test_greeting import answers_of_the_sdk, hello, request
from tests.recall.upkeep.learn.fixes import UNITTEST
from tests.support import MEM


def test_the_command_lists_until_it_is_told_yes(repo):
    named, other = repo.fix("total"), repo.fix("tax")
    rows = repo.json("learn", "--limit", "1", "--", *UNITTEST)["results"]
    assert [(row["commit"], row["title"], row["scope"]) for row in rows] == [
        (other, "Fix the tax of a cart", ["tax.py::tax"])
    ]
    assert repo.grades() == []

    done = repo.run("learn", "HEAD~1", "--yes", "--", *UNITTEST)
    assert done.stdout.startswith(f"{named[:10]} [proved] Fix the total of a cart\n")
    assert f"[1/1] {named[:10]} proved" in done.stderr
    assert repo.listed() == [other]


def test_a_fix_that_was_not_proved_is_listed_last(repo):
    untried, failed = repo.fix("total"), repo.fix("tax")
    repo.replace("tax.py", "right", "off")
    assert repo.listed() == [failed, untried]
    project = Project(repo.root)
    overview = Overview(repo.memory, project, lambda: open_view(project))
    assert [fix.commit for fix in overview.inbox().parts[Part.FIXES].rows] == [failed, untried]

    repo.memory.learn(failed, UNITTEST)
    assert repo.listed() == [untried, failed]
    assert [fix.commit for fix in repo.memory.candidates(limit=1)] == [untried]
    cards = overview.inbox().parts[Part.FIXES].rows
    assert [(fix.commit, bool(fix.failure)) for fix in cards] == [(untried, False), (failed, True)]


def test_init_offers_only_fixes_that_have_no_lesson(repo):
    first, second = repo.fix("total"), repo.fix("tax")
    repo.remember("Round totals", f"See {first}.")
    assert repo.run("init").stdout.endswith("Found 1 past fix in the history.\nNext: mem learn\n")

    repo.remember("Tax is due", f"See {second}.")
    assert "past fix" not in repo.run("init", "--layout", "files").stdout


def test_at_a_terminal_one_picks_and_rewords(repo):
    pty = pytest.importorskip("pty")
    repo.fix("total")
    left = repo.fix("tax")
    ours, theirs = pty.openpty()
    answers = ["3", "2", "y", "Round every total", "Floats drift.", subprocess.list2cmdline(UNITTEST)]
    os.write(ours, "".join(f"{answer}\n" for answer in answers).encode())
    subprocess.run([MEM, "learn"], cwd=repo.root, stdin=theirs, stdout=theirs, stderr=theirs, timeout=120, check=True)
    assert "Give numbers from 1 to 2." in os.read(ours, 65536).decode()
    os.close(ours), os.close(theirs)

    (hit,) = repo.recall("floats drift").results
    assert (hit.ref.partition(" — ")[2], hit.grade) == ("Round every total", "proved")
    assert repo.listed() == [left]


def test_an_agent_words_a_fix_and_the_only_trusted_check_proves_it(repo):
    commit = repo.fix("total")
    agent = Caller.owner(Project(repo.root))
    for arguments in ({}, {"commit": commit}):
        listed = call(agent, "learn_candidates", arguments).text
        assert f"commit {commit[:12]}" in listed
        assert "\n> +    return 'right'" in listed

    lesson = {"type": "lesson", "title": "Round every total", "commit": commit[:12]}
    repo.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(UNITTEST)}\nother = ['true']\n")
    assert "Ask the user" in call(agent, "remember", lesson).text
    assert repo.grades() == []
    repo.memory.checks.trust("unit")
    assert "[proved]" in call(agent, "remember", lesson).text
    assert f"- **Commit**: {commit}" in repo.read(".agents/memory/lessons.md")
    assert call(agent, "learn_candidates", {}).text == "No past fix is waiting for a lesson."


def test_a_member_gets_no_past_fix(repo):
    commit = repo.fix("total")
    host = Project(repo.root)
    guest = Caller.guest(SharedEntries(host), Members(host).add("one")[0])
    assert "learn_candidates" not in offered(to_guests=True)
    assert "not its code" in call(guest, "learn_candidates", {}).text
    assert call(guest, "remember", {"type": "lesson", "title": "Round", "commit": commit}).is_error
    assert repo.grades() == []


def test_the_prompt_names_tools_that_exist():
    asked = [request("prompts/get", {"name": name}) for name in ("learn", "other")]
    _, found, missing = answers_of_the_sdk([hello("2025-06-18"), *asked])
    text = found["result"]["messages"][0]["content"]["text"]
    assert all(f"`{tool}`" in text and tool in offered(to_guests=False) for tool in ("learn_candidates", "remember"))
    assert "The prompts are: learn." in missing["error"]["message"]


def test_an_agents_lesson_is_stored_only_if_it_is_proved_and_only_once(repo):
    unprovable, commit = repo.fix("tax", accepted=("right", "wrong")), repo.fix("total")
    repo.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(UNITTEST)}\n")
    repo.memory.checks.trust("unit")

    def remember(title, **more):
        return call(Caller.owner(Project(repo.root)), "remember", {"type": "lesson", "title": title, **more}).text

    assert "Nothing was stored" in remember("Tax is due", commit=unprovable)
    assert repo.grades() == []
    assert "[proved]" in remember("Round every total", commit=commit)
    assert "already, so nothing was stored" in remember("Totals drift", commit=commit)
    assert repo.grades() == [["proved"]]
    assert "[proved]" in remember("Totals drift", commit=commit, supersedes=["Round every total"])
