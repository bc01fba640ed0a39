"""One run of every command that prints JSON. It yields the public fields, and a release's stored data."""

import json
import shutil
import sys

from tests.support import REPOSITORY, Sandbox

UNITTEST = ["--", sys.executable, "-m", "unittest"]
OBSERVATION = {
    "runId": "local",
    "taskId": "keys",
    "memory": {"file": ".agents/memory/patterns.md", "heading": "Cache keys carry the tenant"},
    "scope": ["shop/keys.py"],
    "interpretation": "Tenants never share a key.",
}


def take_tour(root):
    """Each command's name and answer, in order."""
    shop = Sandbox(shutil.copytree(REPOSITORY / "fixtures/shop", root, ignore=shutil.ignore_patterns("__pycache__")))
    answers = []

    def mem(name, *words, status=0):
        answers.append((name, shop.json(*name.split(), *words, status=status)))
        return answers[-1][1].get("written", answers[-1][1])

    shop.write("docs/adr/0001-queue.md", "# 1. Queue mail\n## Context\nmailer.py blocks.\n## Decision\nQueue it.\n")
    shop.write("pyproject.toml", '[project]\nname = "shop"\ndependencies = ["flask"]\n')
    shop.write(".gitignore", "__pycache__/\n")
    shop.write("mailer.py", "def send():\n    pass\n")
    shop.commit()
    shop.git("mv", "mailer.py", "outbox.py")
    shop.commit()
    mem("init", "--guidance")
    mem("source add", "docs/adr")
    mem("source add", "docs")
    mem("source remove", "docs")
    mem("source list")
    _entries_and_evidence(shop, mem)
    _journal(mem)
    _rooms_and_notes(mem)
    mem("scan", ".", "--yes")
    mem("projects")
    mem("handoff", "cache", "--next", "Add jitter", "--question", "How large?")
    mem("handoff")
    mem("brief")
    mem("recall", "cache", "--explain", "--limit", "50", "--scope", "portfolio")
    mem("recall", "cache", "mail", "--ranking", "evidence", "--limit", "50")
    mem("recall", "--path", "shop/cache.py", "--rerank")  # With no words it needs no model.
    mem("list")
    mem("outcomes")
    mem("health")
    mem("index")
    mem("connect", "claude-code", "--dry-run")
    mem("member add", "laptop")
    mem("member add", "tablet")
    mem("member remove", "tablet")
    mem("member list")
    _past_fixes(shop, mem)
    mem("completion", "bash")
    return answers


def _entries_and_evidence(shop, mem):
    old = mem("remember", "lesson", "Share cached values", "--body", "Copies are slow.")["id"]
    fields = [word for name in ("Why", "Area", "Impact", "Status") for word in ("--field", f"{name}=cache")]
    new = mem("remember", "lesson", "Copy cached values", *fields, "--supersedes", old)["id"]
    mem("remember", "lesson", "Copy cached values always", *fields)
    mem("remember", "pattern", "Name a cache after its key", "--global")
    mem("promote", new)
    passing = mem("remember", "lesson", "Warm the cache at dawn")["id"]
    mem("retire", passing, "--reason", "It stays warm.", "--for", new)
    mem("retire", passing, "--undo")
    mem("forget", passing, "--yes")
    guard = "tests.test_cache.CacheTest.test_a_caller_cannot_change_a_cached_value"
    mem("prove", new, "--scope", "shop/cache.py::Cache.get", *UNITTEST, guard)
    mem("verify", "keys", "--scope", "shop/keys.py", *UNITTEST, "tests/test_keys.py")
    mem("accept", "keys")
    shop.write("observation.json", json.dumps(OBSERVATION))
    mem("observe", "--input", "observation.json")
    (shop.root / "observation.json").unlink()
    shop.replace("shop/cache.py", "list(self._values[key])", "[*self._values[key]]")
    shop.replace("shop/keys.py", "{tenant}:", "")
    mem("review", "--run", "--format", "github")
    mem("recheck", status=1)
    mem("trust", "--list")
    mem("show", new)
    mem("show", old)
    shop.write(".agents/memory/older.md", "### 2001-01-01 — Support text browsers\nPeople use them.\n")
    proposals = mem("consolidate", "--archive-days", "9000")["results"]
    step = mem("consolidate", "--archive-days", "9000", "--apply", proposals[-1]["id"])["applied"][0]
    mem("consolidate", "--undo", step["id"])


def _past_fixes(shop, mem):
    shop.commit()
    shop.replace("outbox.py", "pass", "return len(__name__) > 0")
    test = "class Outbox(unittest.TestCase):\n    def test_send(self):\n        self.assertTrue(outbox.send())\n"
    shop.write("tests/test_outbox.py", f"import unittest\nimport outbox\n{test}")
    shop.commit("Fix the answer of send")
    mem("learn")
    mem("recall", "answer", "--history")
    shop.replace("outbox.py", "return len(__name__) > 0", "pass")
    mem("review", "--format", "github")
    shop.replace("outbox.py", "pass", "return len(__name__) > 0")
    mem("learn", "HEAD", "--yes", *UNITTEST, "{guards}")
    shop.replace("outbox.py", "return len(__name__) > 0", "return 2")
    shop.replace("tests/test_outbox.py", "assertTrue(outbox.send())", "assertEqual(outbox.send(), 2)")
    mem("recheck", "--dry-run")
    mem("show", "Fix the answer of send", "--diff")
    mem("remember", "lesson", "Count what was sent", *UNITTEST, "{guards}")


def _journal(mem):
    mem("write", "--agent", "builder", "--task", "Rework the cache", "--outcome", "success", "--ci", "pass")
    for decision in ("reject", "approve"):
        while not mem("reinforce", "--pattern", "Cache keys carry the tenant", "--ci", "pass")["promotion"]:
            pass
        mem(f"promotion {decision}", "Cache keys carry the tenant")
    mem("promotion list")


def _rooms_and_notes(mem):
    mem("room enable", "crew")
    first = mem("room log", "crew", "Ship the cache on Friday", "--type", "decision", "--by", "lead")["id"]
    mem("room log", "crew", "Ship the cache on Monday", "--by", "lead", "--supersedes", first)
    mem("room wrap-up", "crew", "--no")
    mem("room log", "installed", "A passing thought")
    mem("room wipe", "installed", "--yes")
    facts = [mem("fact propose", "crew", f"The cache holds {n} prices", "--source", "docs")["id"] for n in (1, 2, 3)]
    mem("fact reject", facts[0], "--reason", "Too few")
    mem("fact approve", facts[1])
    mem("fact retire", facts[1])
    mem("fact approve", facts[2])
    mem("fact list")
    for text in ("A small cache", "A large cache"):
        mem("note write", "plans.md", "--text", text)
    mem("note write", "old.md", "--text", "Done with")
    mem("note delete", "old.md")
    for action in ("read", "history"):
        mem(f"note {action}", "plans.md")
    mem("note copy", "plans.md", "--to", "crew")
    for action in ("list", "pause", "resume"):
        mem(f"note {action}")
    mem("room list")
    mem("room join", "crew", "--goal", "cache")
