"""Proving a lesson never makes it harder to meet."""

import json

import pytest

from recall import Memory
from recall.evidence.advice import UNDONE
from recall.mcp.callers import Caller
from recall.mcp.tools import call
from recall.project.root import Project
from tests.recall.shop import CHECK, PRICE


@pytest.fixture
def ask(shop):
    caller = Caller.owner(Project(shop.root))
    return lambda name, **arguments: call(caller, name, arguments).text


@pytest.mark.parametrize("is_rechecked", [False, True])
def test_an_entry_whose_fix_is_undone_comes_with_its_text_and_a_warning(shop, ask, is_rechecked):
    memory = Memory(shop.root)
    receipt = memory.prove(shop.entry, CHECK)
    shop.commit()
    shop.undo_fix()
    if is_rechecked:
        assert "[refuted]" in ask("recheck")
    (withheld,) = memory.recall("totals", ranking="evidence").withheld
    assert withheld.text.endswith("Floats drift.")
    for shown in (
        shop.run("recall", "totals", "--ranking", "evidence").stdout,
        shop.run("recall", "totals").stdout,
        ask("recall", query="totals"),
        ask("recall", query="totals", ranking="lexical"),
        ask("show", id=shop.entry),
        memory.brief().text,
    ):
        assert all(part in shown for part in ("Floats drift.", f"{PRICE}::total", f"mem recheck {receipt[:8]}")), shown
        assert (UNDONE in shown) == is_rechecked


def test_a_superseded_entry_is_never_offered(shop, ask):
    shop.remember("Totals are integers", supersedes=shop.entry)
    assert shop.recall("totals", ranking="evidence").withheld[0].text is None
    assert "Floats drift." not in ask("recall", query="totals") + Memory(shop.root).brief().text


def test_one_call_stores_and_proves_with_a_trusted_check_only(shop, ask):
    shop.write(".agents/memory/config.toml", f"[checks]\ntest = {json.dumps(CHECK)}\n")
    refusal = ask("remember", type="lesson", title="Round once", check="test")
    assert "Ask the user" in refusal
    assert "is kept" in refusal
    Memory(shop.root).checks.trust()
    assert "[checked]" in ask("remember", type="lesson", title="Round once", check="test")


def test_an_agent_can_hand_off(shop, ask):
    ask("handoff", topic="totals", next_steps=["Round the tax too"])
    assert "Round the tax too" in ask("brief")
