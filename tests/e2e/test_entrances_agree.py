"""Python, the command line's JSON and text, MCP and the hooks give one answer to one question."""

import json
import re
import shutil
import sys

import pytest

from recall import Memory
from recall.mcp.callers import Caller
from recall.mcp.tools import call
from recall.project.root import Project
from tests.support import Sandbox

QUERY = "webhook retries"
CHECK = [sys.executable, "-c", "assert 'broken' not in open('refuted.txt').read()"]
STATUSES = {
    "unverified": "unverified",
    "verified": "checked",
    "stale": "stale-outcome-source",
    "refuted": "refuted",
    "superseded": "superseded",
    "successor": "unverified",
}
ENTRY_LINE = r"(?m)^(?:- )?\[(?P<status>[a-z-]+)\] (?P<id>[0-9a-f]{12})\b"
TEXT_HIT = r"(?m)^\[(?P<status>[a-z-]+)\] .*\n +(?P<id>[0-9a-f]{12})\b"


def start(project):
    project.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(CHECK)}\n")
    for name in ("verified", "stale", "refuted"):
        project.write(f"{name}.txt", "first")
    project.commit()
    return project


@pytest.fixture
def ids(project):
    """One entry in each state. Shorter ones rank higher, but the successor leads, as it also names what it replaces."""
    memory, ids = Memory(start(project).root), {}
    for length, name in enumerate(STATUSES):
        replaced = ids["superseded"] if name == "successor" else None
        ids[name] = memory.remember("lesson", f"Webhook retries {length}", body="Wait. " * length, supersedes=replaced)
    receipts = {name: memory.prove(ids[name], CHECK, scope=f"{name}.txt") for name in ("verified", "stale", "refuted")}
    project.commit()
    project.write("refuted.txt", "broken")
    memory.recheck(receipts["refuted"])
    project.write("stale.txt", "second")
    return ids


def tool(project, name, **arguments):
    result = call(Caller.owner(Project(project.root)), name, arguments)
    assert not result.is_error, result.text
    return result.text


def hook(project, event, **payload):
    answer = json.loads(project.run("hook", event, stdin=json.dumps(payload)).stdout)
    return answer["hookSpecificOutput"]["additionalContext"]


def labelled(pattern, text):
    return [(found["id"], found["status"]) for found in re.finditer(pattern, text)]


def expected(ids, *names):
    return [(ids[name], STATUSES[name]) for name in names]


def recalls(project, ranking):
    """What each entrance gives: the hits, and then what is withheld."""
    found = Memory(project.root).recall(QUERY, ranking=ranking)
    printed = project.json("recall", QUERY, "--ranking", ranking)
    return {
        "python": [(hit.id, hit.grade or hit.standing) for hit in found.results]
        + [(entry.id, entry.status) for entry in found.withheld],
        "json": [(hit["id"], hit.get("grade", hit["standing"])) for hit in printed["results"]]
        + [(entry["id"], entry["reason"]) for entry in printed["withheld"]],
        "text": labelled(TEXT_HIT, project.run("recall", QUERY, "--ranking", ranking).stdout),
        "mcp": labelled(ENTRY_LINE, tool(project, "recall", query=QUERY, ranking=ranking)),
    }


def test_a_lexical_recall_labels_every_hit(project, ids):
    answers = recalls(project, "lexical")
    right = expected(ids, "successor", "unverified", "verified", "stale", "refuted", "superseded")
    assert answers == dict.fromkeys(answers, right)


def test_evidence_ranking_and_the_prompt_hook_lift_and_withhold_the_same(project, ids):
    answers = recalls(project, "evidence")
    right = expected(ids, "verified", "successor", "unverified", "stale", "refuted", "superseded")
    assert answers == dict.fromkeys(answers, right)
    assert labelled(ENTRY_LINE, hook(project, "prompt", prompt=QUERY)) == right[:3]


def test_show(project, ids):
    for entry, status in expected(ids, *STATUSES):
        shown, printed = Memory(project.root).show(entry), project.json("show", entry)
        answers = {
            "python": [(shown.id, shown.grade or shown.standing)],
            "json": [(printed["id"], printed.get("grade", printed["standing"]))],
            "text": labelled(ENTRY_LINE, project.run("show", entry).stdout),
            "mcp": labelled(ENTRY_LINE, tool(project, "show", id=entry)),
        }
        assert answers == {entrance: [(entry, status)] for entrance in answers}


def test_outcomes(project, ids):
    rows = Memory(project.root).outcomes()
    assert [row.entry_id for row in rows] == [ids["verified"], ids["stale"], ids["refuted"]]
    right = list(zip([row.id[:8] for row in rows], ["checked", "stale-outcome-source", "refuted"], strict=True))
    printed = project.json("outcomes")["results"]
    answers = {
        "python": [(row.id[:8], row.grade if row.eligible else row.status) for row in rows],
        "json": [(row["id"][:8], row["reason"] or row["grade"]) for row in printed],
        "text": labelled(r"(?m)^(?P<id>\w{8}) \[(?P<status>[a-z-]+)\]", project.run("outcomes").stdout),
    }
    assert answers == dict.fromkeys(answers, right)
    # A tool's reply may be cut, so it starts with the ineligible receipts, newest first.
    assert labelled(r"(?m)^\[(?P<status>[a-z-]+)\] receipt (?P<id>\w{8})", tool(project, "outcomes")) == right[::-1]


def test_the_brief_and_the_session_start_hook(project, ids):
    text = Memory(project.root).brief().text
    assert sorted(labelled(ENTRY_LINE, text)) == sorted(expected(ids, "stale", "refuted", "successor"))
    answers = {
        "json": project.json("brief")["text"],
        "text": project.run("brief").stdout.removesuffix("\n"),
        "mcp": tool(project, "brief"),
        "hook": "\n".join(hook(project, "session-start").split("\n")[2:-1]),
    }
    assert answers == dict.fromkeys(answers, text)


def test_a_refuted_receipt_is_shown_though_another_is_eligible(project):
    memory = Memory(start(project).root)
    entry = memory.remember("lesson", "Webhook retries back off")
    project.write("test_backoff.txt", "A guard")
    memory.prove(entry, CHECK, scope="verified.txt")
    receipt = memory.prove(entry, CHECK, scope="refuted.txt", guards="test_backoff.txt")
    project.write("refuted.txt", "broken")
    memory.recheck(receipt)

    failing = [{"guards": ["test_backoff.txt"], "changed": ["refuted.txt"], "remedy": f"mem recheck {receipt[:8]}"}]
    for words in (["recall", QUERY], ["recall", QUERY, "--ranking", "evidence"], ["list"], ["show", entry]):
        printed = project.json(*words)
        (row,) = printed.get("results", [printed])
        assert (row["grade"], row["failing"]) == ("checked", failing)
        assert "Failing: test_backoff.txt, so the fix was undone" in printed["warnings"][0]
        assert "\n    failing: test_backoff.txt\n" in project.run(*words).stdout
    for text in (
        tool(project, "recall", query=QUERY),
        tool(project, "show", id=entry),
        hook(project, "prompt", prompt=QUERY),
        hook(project, "session-start"),
    ):
        assert f"[checked; failing: test_backoff.txt] {entry}" in text
    assert "Failing: test_backoff.txt." in project.run("health").stdout


def stored(project):
    """The entries, and the receipt with its attempt, without what differs from one run to the next."""
    (outcome,) = Memory(project.root).outcomes()
    files = (project.root / ".agents/memory/evidence").glob("*.json")
    own_id = re.compile(f"{outcome.entry_id}|(?<=mem:of ){outcome.entry_id[:6]}")
    records = [json.loads(own_id.sub("ID", file.read_text(encoding="utf-8"))) for file in files]
    varying = ("id", "ts", "attemptId", "acceptanceId", "durationMs")
    (receipt,) = records
    parts = receipt.pop("attempt"), receipt
    by_kind = [{key: part[key] for key in part if key not in varying} for part in parts]
    return own_id.sub("ID", project.read(".agents/memory/lessons.md")), by_kind


def test_remember_and_prove_store_the_same(project, tmp_path):
    old = start(project).remember("Retry at once")
    python, cli, mcp = (Sandbox(shutil.copytree(project.root, tmp_path / name)) for name in ("python", "cli", "mcp"))
    for copy in (python, cli, mcp):
        Memory(copy.root).checks.trust()
    title, body = "Retry with jitter", "Receivers restart at night."

    entry = Memory(python.root).remember("lesson", title, body=body, supersedes=old)
    Memory(python.root).prove(entry, check="unit", scope="verified.txt", guards="refuted.txt")
    cli.run("remember", "lesson", title, "--body", body, "--supersedes", old)
    cli.run("prove", title, "--check", "unit", "--scope", "verified.txt", "--guard", "refuted.txt")
    tool(mcp, "remember", type="lesson", title=title, body=body, supersedes=old)
    tool(mcp, "prove", id=title, check="unit", scope="verified.txt", guards="refuted.txt")

    assert python.standing("retry") == {entry: "accepted-current", old: "superseded"}
    assert stored(python) == stored(cli) == stored(mcp)
