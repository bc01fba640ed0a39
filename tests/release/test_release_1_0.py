"""What release 1.0 stored must open, whole, in every later one. Never regenerate `fixtures/release-1.0`."""

import pytest

from tests.release.stored import rows, unpack


@pytest.fixture
def shop(tmp_path, monkeypatch):
    return unpack("1.0", tmp_path, monkeypatch)


def test_entries_and_their_evidence(shop):
    listed = [(ref.rpartition(" — ")[2], standing) for ref, standing in rows(shop.json("list"), "ref", "standing")]

    assert [pair for pair in listed if not pair[0].startswith(("Archived", "Undid"))] == [
        ("Cache prices for five minutes", "unverified"),
        ("Share cached values", "superseded"),
        ("Copy cached values", "accepted-current"),
        ("Copy cached values always", "unverified"),
        ("Support text browsers", "unverified"),
        ("Cache keys carry the tenant", "refuted"),
        ("cache", "unverified"),
        ("Ship the cache on Friday", "superseded"),
        ("Ship the cache on Monday", "unverified"),
        ("A large cache", "unverified"),
        ("The cache holds 3 prices", "unverified"),
        ("1. Queue mail", "unverified"),
    ]
    assert shop.json("health")["ok"]


def test_every_state_of_the_code_that_a_receipt_knows(shop):
    shop.replace("shop/cache.py", "[*self._values[key]]", "list(self._values[key])")
    shop.replace("shop/keys.py", 'f"{product}"', 'f"{tenant}:{product}"')

    assert rows(shop.json("outcomes"), "eligible") == [(True,), (True,)]


def test_journal_promotions_rooms_and_facts(shop):
    assert rows(shop.json("list", "--type", "event"), "text") == [('builder Rework the cache success {"ci":"pass"}',)]
    assert rows(shop.json("promotion", "list"), "status") == [("REJECTED",), ("APPROVED",)]
    assert rows(shop.json("fact", "list"), "status") == [("rejected",), ("retired",), ("approved",)]
    assert shop.json("room", "wrap-up", "crew")["declined"] == ["lead"]
    assert shop.json("brief")["sections"]["steps"] == ["Add jitter"]


def test_the_brain(shop):
    assert rows(shop.json("projects"), "name", "frameworks") == [("shop", ["Flask"])]
    assert rows(shop.json("note", "list"), "path", "revision") == [("plans.md", 2)]
    assert shop.json("note", "read", "plans.md", "--revision", "1")["text"] == "A small cache"
    assert shop.json("note", "read", "old.md", "--revision", "1")["text"] == "Done with"
    in_brain = [
        hit.type for hit in shop.recall("cache", scope="portfolio", limit=50).results if hit.project == "global"
    ]
    assert sorted(in_brain) == ["lesson", "pattern"]


def test_trust_and_members(shop):
    assert rows(shop.json("trust", "--list"), "trusted") == [(True,), (True,)]
    assert rows(shop.json("member", "list"), "name") == [("laptop",)]
