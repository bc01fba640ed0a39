"""The Python API, for what the other entrances cannot show."""

import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from recall import Listener, MemError, Memory
from tests.recall.shop import CHECK, CURRENT, PRICE, STALE, TEST


def test_a_receipts_whole_life(shop):
    memory = Memory(shop.root)
    receipt = memory.prove(shop.entry, CHECK, scope=PRICE, guards=Path(TEST))
    assert [(row.id, row.eligible, row.scope) for row in memory.outcomes()] == [(receipt, True, [PRICE])]
    assert memory.show(shop.entry).standing == CURRENT
    shop.refactor()
    assert [hit.standing for hit in memory.recall("totals").results] == [STALE]
    assert [finding.kind for finding in memory.health().findings] == ["stale"]
    assert [row.result for row in memory.recheck(receipt)] == ["renewed"]
    assert [entry.standing for entry in memory.entries()] == [CURRENT]


def test_a_named_check_runs_only_once_it_is_trusted(shop):
    shop.write(".agents/memory/config.toml", f"[checks]\nunit = [{sys.executable!r}, {TEST!r}]\n")
    memory = Memory(shop.root)
    with pytest.raises(MemError, match="not approved"):
        memory.prove(shop.entry, check="unit")
    assert [check.trusted for check in memory.checks.trust(confirm=lambda check: False)] == [False]
    assert [check.trusted for check in memory.checks.trust("unit")] == [True]
    memory.prove(shop.entry, check="unit")
    assert shop.state() == CURRENT


def test_verify_accept_and_observe(shop):
    memory = Memory(shop.root)
    attempt = memory.verify("totals", CHECK, scope=PRICE)
    assert memory.accept("totals").record["attemptId"] == attempt.id
    entry = {"file": ".agents/memory/lessons.md", "heading": "Round totals"}
    memory.observe({"runId": "local", "taskId": "totals", "memory": entry, "scope": [PRICE], "interpretation": "Yes."})
    assert shop.state() == CURRENT


def test_one_entry_supersedes_several(project):
    memory = Memory(project.root)
    old = [memory.remember("lesson", title) for title in ("Ship on Friday", "Ship on Monday")]
    memory.remember("lesson", "Ship when ready", supersedes=old)
    assert [entry.standing for entry in memory.entries()] == ["superseded", "superseded", "unverified"]
    assert isinstance(memory.entries(), list)


def test_upkeep_rooms_and_notes(project):
    memory = Memory(project.root)
    memory.handoff("cache", next_steps="Add jitter")
    assert memory.brief().sections["steps"] == ["Add jitter"]
    memory.rooms.enable("crew")
    memory.notes.write("plans.md", "A small cache")
    assert memory.notes.copy("plans.md", to="crew", by="lead").type == "note"
    assert "A small cache" in memory.rooms.join("crew").text
    fact = memory.facts.propose("crew", "The cache holds three prices", source="docs").written
    assert memory.facts.approve(fact.id).status == "approved"
    project.write(".agents/memory/old.md", "### 2001-01-01 — Support text browsers\nPeople use them.\n")
    (proposal,) = memory.consolidate().proposals
    (step,) = memory.consolidate(apply=proposal.id).applied
    assert memory.undo_consolidation(step.id).action == "undo"


def test_a_scan_stores_only_when_asked(project):
    project.write("pyproject.toml", '[project]\nname = "shop"\n')
    memory = Memory(project.root)
    assert (len(memory.scan().found), memory.projects()) == (1, [])
    assert memory.scan(store=True).stored == 1
    assert [card.languages for card in memory.projects(status="active")] == [["Python"]]


def test_a_listener_hears_of_long_work(shop):
    heard = []

    class Ears(Listener):
        @contextmanager
        def progress(self, label):
            heard.append(label)
            yield None

        def running(self, command, purpose=""):
            heard.append(list(command))

    Memory(shop.root, listener=Ears()).prove(shop.entry, CHECK, scope=PRICE)
    assert heard[:2] == ["Indexing", CHECK]


@pytest.mark.parametrize(
    "call",
    [
        lambda memory: Memory(3),
        lambda memory: memory.recall(None),
        lambda memory: memory.recall("x", limit="3"),
        lambda memory: memory.recall("x", ranking=["evidence"]),
        lambda memory: memory.recall("x", type=[1]),
        lambda memory: memory.show(7),
        lambda memory: memory.show("x", scope="all"),
        lambda memory: memory.remember("lesson", None),
        lambda memory: memory.remember("lesson", "x", fields={"Why": 1}),
        lambda memory: memory.remember("lesson", "x", fields="Why"),
        lambda memory: memory.remember("lesson", "x", supersedes=5),
        lambda memory: memory.prove("Round totals", "pytest"),
        lambda memory: memory.prove("Round totals"),
        lambda memory: memory.prove("Round totals", CHECK, check="unit"),
        lambda memory: memory.prove("Round totals", CHECK, scope=[None]),
        lambda memory: memory.prove("Round totals", CHECK, timeout="soon"),
        lambda memory: memory.recheck(reaffirm=True),
        lambda memory: memory.observe(None),
        lambda memory: memory.brief(budget=None),
        lambda memory: memory.handoff(questions=[b"x"]),
        lambda memory: memory.scan(depth=-1),
        lambda memory: memory.rooms.log("installed", 5),
        lambda memory: memory.notes.write("a.md", b"x"),
        lambda memory: memory.journal.write("builder", outcome="fine"),
    ],
)
def test_a_wrong_argument_raises_our_error(project, call):
    project.remember("Round totals")
    with pytest.raises(MemError):
        call(Memory(project.root))
