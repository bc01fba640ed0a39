"""Ways in which a lesson could keep a proof that it has lost, or be refuted by something that is not its code."""

import sys

import pytest

from recall import Memory
from tests.recall.proving.till import FIX, GUARD, PRICE, PYTEST, TEST, TESTS, Till
from tests.runners import require

WEAK = ("== 0.3", "> 0")
SECRET = "ghp_" + "a1B2c3D4e5F6" * 3


@pytest.fixture
def till(tmp_path, monkeypatch):
    """Only the fix and its test file are not committed."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    till = Till.with_fix(tmp_path / "till")
    till.replace(PRICE, *FIX)
    till.git("add", PRICE)
    till.git("commit", "-m", "Add totals")
    till.replace(PRICE, *reversed(FIX))
    return till


def recheck(till, *receipts, **options):
    (row,) = till.memory.recheck(receipts, **options)
    return row


def test_the_test_that_was_seen_to_fail_must_run_and_not_just_its_neighbour(till):
    receipt = till.memory.add_receipt(till.entry, PYTEST, guards=[TEST])
    assert (receipt.grade, receipt.record["failedWithout"]) == ("proved", [GUARD])
    till.write("pytest.ini", "[pytest]\naddopts = -k 'not test_total'\n")
    till.replace(PRICE, *FIX)
    row = recheck(till)
    assert (row.result, "test_total" in row.detail) == ("not-run", True)

    till.replace(TEST, "tax(5) == 1", "tax(10) == 2")  # Now the file runs as it was recorded.
    assert recheck(till).result == "needs-review"
    assert recheck(till, receipt.id, reaffirm=True).grade == "tested"


def test_a_proof_outlasts_a_move_of_the_test_that_was_seen_to_fail(till):
    till.memory.prove(till.entry, PYTEST, guards=[TEST])
    (till.root / TEST).rename(till.root / "tests/test_money.py")
    till.replace(PRICE, "sum(items)", "sum(list(items))")
    assert recheck(till).grade == "proved"


@pytest.mark.parametrize(("edit", "grade"), [(WEAK, "tested"), (("== 0.3", "== 0.3 + 0"), "proved")])
def test_a_past_fix_is_proved_only_by_the_test_as_it_is_today(till, edit, grade):
    till.commit("Round totals")
    till.replace(TEST, *edit)
    if edit is WEAK:
        till.replace(PRICE, *FIX)
    till.commit("Later")
    assert till.memory.add_receipt(till.entry, PYTEST, commit="HEAD~1").grade == grade


@pytest.mark.parametrize("body", ["assert 0.3 == total(cart())", "assert math.fabs(total(cart())) == 0.3"])
def test_todays_form_of_a_past_test_brings_only_the_imports_that_it_needs(till, body):
    till.commit("Round totals")
    till.write(PRICE, till.read(PRICE) + "\ndef refund(): pass\n")
    till.replace(TEST, "assert total(cart()) == 0.3", body)
    till.replace(TEST, "tax, total", "tax, total\nimport math" if "math" in body else "refund, tax, total")
    till.commit("Later")
    assert till.memory.add_receipt(till.entry, PYTEST, commit="HEAD~1").grade == "proved"


def test_a_test_that_was_reaffirmed_for_later_code_does_not_refute_earlier_code(till):
    receipt = till.memory.prove(till.entry, PYTEST, scope=[f"{PRICE}::total"], guards=[GUARD], undo=False)
    before = till.read(PRICE)
    till.write(PRICE, before.replace("total(items)", "total(items, places)").replace(", 2)", ", places)"))
    till.replace(TEST, "total(cart())", "total(cart(), 2)")
    assert recheck(till, receipt, reaffirm=True).result == "renewed"
    till.write(PRICE, before)
    till.write(TEST, TESTS)
    assert recheck(till, receipt).result == "current"


def test_the_reason_for_a_grade_holds_no_credential(till):
    fixture = f"@pytest.fixture\ndef server():\n    assert total(cart()) == 0.3, {SECRET[:9]!r} + {SECRET[9:]!r}\n"
    till.write(TEST, f"import pytest\n{TESTS.replace('test_total()', 'test_total(server)')}\n{fixture}")
    reason = till.memory.add_receipt(till.entry, PYTEST).grade_reason
    assert ("could not run" in reason, SECRET in reason) == (True, False)


@pytest.mark.parametrize("recipe", ["absent-program", f"{sys.executable} -m absent_runner", None])
def test_a_tool_that_is_missing_behind_make_refutes_nothing(till, recipe):
    require("make")
    till.write("Makefile", "test:\n\ttrue\n")
    till.memory.prove(till.entry, ["make", "test"], scope=[PRICE], guards=[TEST])
    till.write("Makefile", f"test:\n\t{recipe}\n" if recipe else "other:\n")
    assert recheck(till, all=True).result == "not-run"


@pytest.mark.parametrize(
    ("body", "failing"),
    [
        ('t.Run("a", func(t *testing.T) {}); if Total() != 2 { t.Fail() }', "TestTotal"),
        ('t.Run("a", func(t *testing.T) { if Total() != 2 { t.Fail() } })', "TestTotal.a"),
    ],
)
def test_a_go_test_with_subtests_is_proved_wherever_it_fails(project, body, failing):
    require("go")
    project.write("go.mod", "module example.invalid/shop\n\ngo 1.18\n")
    project.write("price.go", "package shop\nfunc Total() int { return 1 }\n")
    entry = project.remember("The total is two")
    project.commit()
    project.replace("price.go", "1", "2")
    project.write("price_test.go", f'package shop\nimport "testing"\nfunc TestTotal(t *testing.T) {{ {body} }}\n')
    memory = Memory(project.root)
    assert memory.add_receipt(entry, ["go", "test", "{guards}"]).record["failedWithout"] == [
        f"price_test.go::{failing}"
    ]
    assert [row.result for row in memory.recheck(all=True)] == ["current"]


def test_a_past_fix_is_not_proved_by_a_table_of_cases_that_has_lost_its_case(till):
    table = "from price import total\nCASES = [([1], 1){}]\n"
    table += "def test_total():\n    assert all(total(a) == b for a, b in CASES)\n"
    till.write(TEST, table.format(""))
    till.git("add", TEST)
    till.git("commit", "-m", "Test totals")
    till.write(TEST, table.format(", ([0.1, 0.2], 0.3)"))
    till.commit("Round totals")
    till.write(TEST, table.format(""))
    till.replace(PRICE, *FIX)
    till.commit("Go back")
    receipt = till.memory.add_receipt(till.entry, PYTEST, commit="HEAD~1")
    assert (receipt.grade, "edited or removed since" in receipt.grade_reason) == ("tested", True)
