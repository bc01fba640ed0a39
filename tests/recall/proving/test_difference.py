"""`mem show`: an entry's receipts, and what has changed since."""

import pytest

from indexer.base.errors import MemError
from recall.evidence.history import Step
from recall.mcp.callers import Caller
from recall.mcp.tools import call
from recall.project.root import Project
from tests.recall.proving.till import FIX, GUARD, PRICE, TEST, Till
from tests.support import PASS

TOTAL = f"{PRICE}::total"
LESSONS = ".agents/memory/lessons.md"
UNDONE = "@@ -1,2 +1,2 @@\n def total(items):\n-    return round(sum(items), 2)\n+    return sum(items)"


@pytest.fixture
def till(tmp_path):
    return Till.with_fix(tmp_path / "till")


def changes(till):
    return [(d.part, d.target, d.change, d.moved_to) for d in till.memory.show(till.entry, diff=True).differences]


def edit_everything(till):
    till.replace(LESSONS, "Floats drift.", "Floats wander.")
    till.replace(PRICE, *FIX)
    till.replace(TEST, "== 0.3", "> 0")


def test_show_lists_receipts_and_takes_the_id_of_one(till):
    assert till.run("show", till.entry, "--diff").stdout.endswith("It has no proof to compare with.\n")
    receipt = till.prove(PASS)["id"]
    shown = till.run("show", receipt[:8], "--diff").stdout
    assert f"receipt: {receipt[:8]} [checked] eligible\n        scope: {TOTAL}\n        guards: {GUARD}\n" in shown
    assert shown.endswith("No change was found since its proof.\n")
    till.write_lessons("")
    with pytest.raises(MemError, match="is no longer in"):
        till.memory.show(receipt)


def test_the_entry_the_scope_and_the_guard_are_compared(till):
    receipt = till.prove(PASS)["id"]
    edit_everything(till)
    entry, scope, guard = till.json("show", till.entry, "--diff")["differences"]
    assert "-Floats drift.\n+Floats wander." in entry["diff"]
    assert scope == {"receiptId": receipt, "part": "scope", "target": TOTAL, "change": "edited", "diff": UNDONE}
    assert guard["diff"].endswith("-    assert total(cart()) == 0.3\n+    assert total(cart()) > 0")
    assert "differences" not in till.json("show", till.entry)


def test_without_stored_text_history_is_asked_and_a_loss_is_said(till, monkeypatch):
    till.prove(PASS)
    till.git("add", PRICE)
    till.git("commit", "-qm", "The fix, but not its test")
    edit_everything(till)
    monkeypatch.setattr(Step, "sources", None)
    entry, scope, guard = till.memory.show(till.entry, diff=True).differences
    assert "-Floats drift." in entry.diff
    assert scope.diff == UNDONE
    assert (guard.diff, guard.note) == ("", "Neither the receipt nor git's history holds it as it was.")


def test_moves_are_followed(till):
    till.prove(PASS)
    till.replace(PRICE, *FIX)
    (till.root / PRICE).rename(till.root / "money.py")
    (till.root / TEST).rename(till.root / "tests/test_money.py")
    assert changes(till) == [
        ("scope", TOTAL, "edited", "money.py::total"),
        ("guard", GUARD, "moved", "tests/test_money.py::test_total"),
    ]


def test_a_whole_file_is_compared_symbol_by_symbol(till):
    till.prove(PASS, scope=[PRICE])
    till.replace(PRICE, *FIX)
    till.replace(PRICE, "def tax", "def levy")
    assert [change[1:3] for change in changes(till)] == [
        (TOTAL, "edited"),
        (f"{PRICE}::tax", "removed"),
        (f"{PRICE}::levy", "added"),
    ]


def test_a_diff_is_inert_and_masked(till):
    till.prove(PASS)
    token = "ghp_" + "a1B2c3D4e5F6" * 3
    till.replace(PRICE, FIX[0], f'"\x1b[2J {token}"')
    shown = till.run("show", till.entry, "--diff").stdout
    assert ("\x1b" in shown, token in shown, "\\x1b[2J" in shown) == (False, False, True)


def test_an_agent_is_shown_the_diff_as_quoted_text(till):
    receipt = till.prove(PASS)["id"]
    till.replace(PRICE, *FIX)
    shown = call(Caller.owner(Project(till.root)), "show", {"id": receipt[:8], "diff": True}).text
    assert f"stale-outcome-source; scope: {TOTAL}; guards: {GUARD}" in shown
    assert shown.endswith("> -    return round(sum(items), 2)\n> +    return sum(items)")


@pytest.mark.parametrize(
    ("name", "shape", "text"),
    [
        ("a.rst", None, "Rounding\n========\n\nFloats drift.\n"),
        ("a.adoc", None, "= Rounding\n\nFloats drift.\n"),
        ("a.md", "document", "# Diary\n\n## 2026-01-02\n\nFloats drift.\n\n## 2026-01-03\n\nTax is due.\n"),
    ],
)
def test_an_old_version_of_a_source_is_cut_as_the_source_is(till, monkeypatch, name, shape, text):
    monkeypatch.setattr(Step, "sources", None)
    till.write(f"notes/{name}", text)
    till.memory.sources.add("notes", shape=shape)
    (entry,) = (hit.id for hit in till.recall("floats drift").results if hit.source_file == f"notes/{name}")
    till.memory.prove(entry, PASS, scope=[TOTAL])
    till.commit()
    till.replace(f"notes/{name}", "drift", "wander")
    (difference,) = till.memory.show(entry, diff=True).differences
    assert "-Floats drift." in difference.diff
    assert entry in [hit.id for hit in till.memory.review().results]
