"""What release 1.1 stored must open, whole, in every later one. Never regenerate `fixtures/release-1.1`."""

import pytest

from recall.memory.hurried import HurriedMemory
from tests.release.stored import rows, unpack

LEARNT = "Fix totals that showed a third decimal, because floats were summed"


@pytest.fixture
def shop(tmp_path, monkeypatch):
    return unpack("1.1", tmp_path, monkeypatch)


def titles(answer):
    return [ref.rpartition(" — ")[2] for (ref,) in rows(answer, "ref")]


def test_entries_of_both_layouts_and_their_standing(shop):
    listed = shop.json("list", "--type", "decision,lesson,pattern")

    assert dict(zip(titles(listed), (standing for (standing,) in rows(listed, "standing")), strict=True)) == {
        "Cache prices for five minutes": "retired",
        "Cache prices for one minute": "unverified",
        "Support text browsers": "retired",
        "Name tests by behaviour": "unverified",  # Its retirement was undone.
        LEARNT: "accepted-current",
        "Cache keys carry the tenant": "refuted",
        "Trim labels": "accepted-current",
        "Fees never round to nothing": "accepted-current",
        "Copy lists": "superseded",
        "Copy shared lists": "unverified",
        "Queue mail": "unverified",  # Its source says that each file is one document.
        "Keep one currency": "unverified",
        "Ship on Friday": "unverified",
    }
    assert shop.json("health")["ok"]


def test_a_retirement_keeps_its_reason_and_its_successor(shop):
    withheld = shop.recall("text browsers five minutes", ranking="evidence").withheld
    remedies = {entry.ref.rpartition(" — ")[2]: entry.remedy for entry in withheld}

    assert "Nobody uses one" in remedies["Support text browsers"]
    assert shop.recall("offers").results[0].id in remedies["Cache prices for five minutes"]


def test_grades_and_every_state_of_the_code_that_a_receipt_knows(shop):
    verdicts = rows(shop.json("outcomes"), "grade", "eligible")
    assert verdicts == [("proved", True), ("proved", False), ("tested", True), ("proved", True)]

    shop.replace("shop/prices.py", "ndigits=2", "2")
    shop.replace("shop/prices.py", 'f"{product}"', 'f"{tenant}:{product}"')
    assert rows(shop.json("outcomes"), "eligible") == [(True,)] * 4


def test_the_trusted_check_still_renews_through_the_recorded_test(shop):
    shop.replace("tests/test_prices.py", '" tea "', '"  tea"')
    shop.replace("shop/prices.py", "name.strip()", 'name.strip(" ")')

    assert rows(shop.json("trust", "--list"), "trusted") == [(True,)]
    assert rows(shop.json("recheck", shop.recall("suppliers").results[0].id), "result") == [("renewed",)]


def test_a_guard_that_is_a_whole_file_still_refutes(shop):
    shop.replace("shop/fees.py", "max(total // 10, 1)", "total // 10")
    done = shop.json("recheck", shop.recall("orders").results[0].id, status=1)

    assert rows(done, "result") == [("refuted",)]
    assert "test_a_small_total_pays_one" in done["results"][0]["detail"]


def test_settings(shop):
    assert not shop.recall("draft").results
    assert HurriedMemory(shop.root).hooks_switched_off == ["stop"]
    assert shop.json("remember", "lesson", "New")["written"]["sourceFile"].startswith(".agents/memory/lessons/")


def test_what_an_entry_is_about(shop):
    withheld = shop.recall("", path="shop/prices.py::cache_key", ranking="evidence").withheld

    assert "Cache keys carry the tenant" in [entry.ref.rpartition(" — ")[2] for entry in withheld]
    assert shop.recall("seldom").results[0].about == ["shop/prices.py::cache_key"]


def test_handoffs_rooms_and_facts(shop):
    assert shop.json("brief")["sections"]["steps"] == ["Add jitter"]  # The other handoff was closed.
    assert [hit.by for hit in shop.recall("Friday").results] == ["lead"]
    assert rows(shop.json("fact", "list"), "status") == [("approved",)]


def test_the_brain_and_members(shop):
    assert titles(shop.json("list", "--global")) == ["Ask before adding a dependency"]
    assert rows(shop.json("projects"), "name", "frameworks") == [("shop", ["Flask"])]
    assert shop.json("note", "read", "plans.md")["text"] == "A small cache"
    assert rows(shop.json("member", "list"), "name") == [("laptop",)]


def test_a_connected_client_can_be_disconnected(shop):
    shop.run("connect", "claude-code", "--remove")

    left = [
        path.read_text() for path in (shop.root / ".mcp.json", shop.root / ".claude/settings.json") if path.exists()
    ]
    assert not any("mem" in text for text in left)
