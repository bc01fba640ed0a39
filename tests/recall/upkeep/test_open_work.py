"""What a new session is told: open topics, stale proofs and global lessons."""

import json

import pytest

from recall import MemError, Memory
from tests.recall.shop import CHECK, PRICE, Shop
from tests.support import Sandbox


def test_each_topic_stays_open_until_it_is_closed(project):
    memory = Memory(project.root)
    memory.handoff("cache rework", next_steps="Add an expiry")
    memory.handoff("mail", questions="Which queue?")
    memory.handoff("Cache-Rework", next_steps="Add jitter")
    memory.handoff("mail")
    sections = memory.brief().sections
    assert (sections["steps"], sections["questions"]) == (["Cache-Rework: Add jitter"], ["mail: Which queue?"])

    project.run("handoff", "--close", "cache", "rework")
    assert [handoff.topic for handoff in memory.handoffs()] == ["mail"]
    assert "jitter" not in memory.brief().text
    with pytest.raises(MemError, match="The open topics: mail"):
        memory.close_handoff("cache rework")
    memory.handoff("cache rework", next_steps="Measure it")
    assert [handoff.topic for handoff in memory.handoffs()] == ["cache rework", "mail"]


def test_a_bare_handoff_lists_and_stores_nothing(project):
    Memory(project.root).handoff("cache", next_steps="Add jitter")
    assert [row["nextSteps"] for row in project.json("handoff")["results"]] == [["Add jitter"]]
    assert len(list((project.root / ".agents/memory/sessions").iterdir())) == 1


def test_a_larger_budget_gives_more(project):
    project.write_lessons("".join(f"### Lesson {n}\nText.\n\n" for n in range(13)))
    project.write(".agents/memory/other.md", "### Elsewhere\nText.\n")
    brief = Memory(project.root).brief(budget=100_000)
    assert (len(brief.sections["entries"]), brief.left_out) == (14, {})


def test_stale_proofs_are_counted_on_a_clean_tree(shop):
    memory = Memory(shop.root)
    memory.prove(shop.entry, CHECK)
    shop.commit()
    assert memory.brief().sections["evidence"] == []
    shop.refactor()
    shop.commit()
    assert memory.brief().sections["evidence"] == ["1 proved entry is stale or failing. Run: mem recheck"]
    memory.recheck()
    assert memory.brief().sections["evidence"] == []


def test_a_global_lesson_reaches_another_project(project, tmp_path):
    entry = Memory(project.root).add_entry("lesson", "Webhook retries need jitter", to_brain=True).written.id
    other = Sandbox(tmp_path / "other")
    assert f"[unverified; global] {entry}" in Memory(other.root).brief().text
    payload = json.dumps({"prompt": "add retries to the webhook sender", "session_id": "one"})
    assert f"[unverified; global] {entry}" in other.run("hook", "prompt", stdin=payload).stdout
    assert [row["id"] for row in other.json("list", "--global")["results"]] == [entry]


def test_another_projects_entry_is_not_called_unverified(project, tmp_path):
    shop = Shop.with_uncommitted_fix(tmp_path / "code" / "shop")
    Memory(shop.root).scan(store=True)
    memory = Memory(project.root)
    (hit,) = memory.recall("totals", scope="portfolio", ranking="evidence").results
    assert (hit.standing, hit.evidence.status) == ("not checked here", "unverified")
    assert memory.show(shop.entry, scope="portfolio").standing == "not checked here"


def test_promoting_a_stale_entry_warns_and_either_id_serves(shop):
    memory = Memory(shop.root)
    receipt = memory.prove(shop.entry, CHECK, scope=PRICE)
    shop.refactor()
    assert any("stale-outcome-source" in warning for warning in memory.promote(receipt[:8]).warnings)
    assert [row.result for row in memory.recheck("Round totals")] == ["renewed"]
    assert memory.add_receipt(receipt, CHECK, scope=PRICE, supersedes=shop.entry).record["supersedes"] == [receipt]


def test_a_long_interpretation_is_refused_before_the_check_runs(shop):
    with pytest.raises(MemError, match="2,000"):
        Memory(shop.root).add_receipt(shop.entry, CHECK, interpretation="x" * 2001)
    assert not (shop.root.parent / "runs").exists()
