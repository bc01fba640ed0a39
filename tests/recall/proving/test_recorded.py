"""Running guards as they were recorded."""

import os
import shutil
import sys

import pytest

from recall.code.checkout import Drift
from recall.code.hashes import content_digest
from recall.entries.view import open_view
from recall.evidence.ledger import Ledger
from recall.project.root import Project
from recall.proving.attempts import LOCAL_RUN, Task
from recall.proving.checks import Check
from recall.proving.recorded import run_as_recorded
from recall.proving.restoring import pointed_at
from tests.recall.proving.till import FIX, GUARD, PRICE, PYTEST, TEST, TESTS, Till

WEAK = ("== 0.3", "> 0")
RUST = """\
pub fn total(cents: i32) -> i32 { cents.max(0) }

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn is_never_negative() { assert_eq!(total(-1), 0); }
}
"""


@pytest.fixture
def till(tmp_path):
    return Till.with_fix(tmp_path / "till")


def as_recorded(till, command=PYTEST, **instead):
    """The finding for the only receipt. `instead` replaces fields of its anchor."""
    project = Project(till.root)
    ledger = Ledger(open_view(project))
    (receipt,) = ledger.local.receipts
    anchor = ledger.local.history(receipt).anchor()
    vars(anchor).update(instead)
    guards = [guard for guard in anchor.attempt["guards"] if ledger.local.checkout.hashes([guard])]
    check = Check.from_stored(anchor.attempt["check"])
    task = Task(LOCAL_RUN, "recheck", anchor.attempt["scope"], guards, check, command, {})
    return run_as_recorded(project, anchor, task)


def weaken(till):
    till.replace(TEST, *WEAK)


def rename(till):
    weaken(till)
    till.replace(TEST, "test_total", "test_sum")


def move(till):
    weaken(till)
    (till.root / TEST).rename(till.root / "tests/test_money.py")


def delete(till):
    (till.root / TEST).unlink()


@pytest.mark.parametrize("edit", [weaken, rename, move, delete])
def test_the_recorded_test_decides_whatever_became_of_it(till, edit):
    till.prove()
    edit(till)
    before = till.git("status", "--short")
    assert as_recorded(till).result == "passed"
    assert till.git("status", "--short") == before
    till.replace(PRICE, *FIX)
    assert as_recorded(till).result == "failed"


def test_it_works_in_a_clone_whose_history_never_held_the_test(till):
    till.prove()
    weaken(till)
    till.commit("Squashed")
    teammate = Till(till.clone("teammate").root)
    assert as_recorded(teammate).result == "passed"
    lost = as_recorded(teammate, sources=None)
    assert (lost.result, lost.cause) == (
        "not-run",
        f"Neither the receipt nor git's history holds {GUARD} as it was recorded.",
    )


def test_history_serves_a_receipt_whose_text_is_missing_or_does_not_match(till):
    till.prove()
    till.commit()
    weaken(till)
    till.replace(PRICE, *FIX)
    till.commit()
    weak = {"entry": [], "scope": {}, "guards": {TEST: till.read(TEST).split("\n")}}
    for sources in (None, weak, {"guards": 7}):
        assert as_recorded(till, sources=sources).result == "failed"


def test_a_recorded_file_that_no_longer_imports_gives_way_to_todays(till):
    till.prove()
    till.replace(PRICE, "def tax", "def levy")
    till.write("tests/test_money.py", TESTS.replace("tax", "levy").replace(*WEAK).replace("cart", "basket"))
    delete(till)
    assert as_recorded(till).result == "passed"
    till.replace(PRICE, *FIX)
    assert as_recorded(till).result == "failed"


def test_data_comes_back_and_a_folders_new_file_is_left_out(till):
    till.write("tests/expected.txt", "0.3")
    till.replace(TEST, "== 0.3", '== float(open("tests/expected.txt").read())')
    till.prove(guards=["tests"])
    till.replace(PRICE, *FIX)
    till.write("tests/expected.txt", repr(0.1 + 0.2))
    till.write("tests/conftest.py", "import price\nprice.total = lambda items: 0.3\n")
    assert as_recorded(till).result == "failed"


def test_a_command_without_a_report_must_really_run_the_recorded_test(till):
    till.write("check.py", f"exec(open({TEST!r}).read())\ntest_total()\n")
    command = [sys.executable, "-c", "import check"]
    till.prove(command)
    weaken(till)
    assert as_recorded(till, command).result == "passed"

    till.replace(PRICE, *FIX)
    assert as_recorded(till, command).result == "failed"
    till.replace("check.py", "test_total()", "cart()")
    unused = as_recorded(till, command)
    assert (unused.result, "does not run that guard" in unused.cause) == ("not-run", True)


def test_a_function_that_a_script_no_longer_calls_renews_nothing(till):
    till.write("check.py", "from price import total\ndef rounds():\n    assert total([0.1, 0.2]) == 0.3\nrounds()\n")
    command = [sys.executable, "check.py"]
    till.prove(command, guards=["check.py::rounds"])
    till.replace("check.py", *WEAK)
    assert as_recorded(till, command).result == "passed"
    till.replace(PRICE, *FIX)
    till.replace("check.py", "\nrounds()", "")
    assert as_recorded(till, command).result == "not-run"


def test_a_command_that_names_the_test_follows_it_back():
    moved = "tests/test_money.py::test_total"
    assert pointed_at(["pytest", "./test_money.py::test_total"], "tests", {GUARD: GUARD}, {GUARD: moved}) == [
        "pytest",
        "./test_price.py::test_total",
    ]
    assert pointed_at([TEST, "tests"], ".", {GUARD: moved}, {}) == ["./tests/test_money.py", "tests"]


def test_a_guard_that_holds_the_scope_is_never_put_back(till):
    command = [sys.executable, "-c", "import price; assert price.total([0.1, 0.2]) == 0.3"]
    till.prove(command, guards=[PRICE])
    till.replace(PRICE, *FIX)
    finding = as_recorded(till, command)
    assert (finding.result, "holds source code" in finding.cause) == ("not-run", True)


def test_a_failure_that_only_the_copy_has_refutes_nothing(till):
    till.replace(PRICE, ", 2)", f', 2 if __import__("os").getcwd().startswith({str(till.root)!r}) else 0)')
    till.prove()
    till.replace(TEST, "== 0.3", "== 0.3 + 0")
    finding = as_recorded(till)
    assert (finding.result, "not in a scratch copy" in finding.cause) == ("not-run", True)


@pytest.mark.parametrize("path", ["../test_outside.py", ".git/test_hook.py", "linked/test_outside.py"])
def test_a_path_in_a_record_cannot_lead_out_of_the_copy(till, path):
    attempt = till.prove()["attempt"] | {"guards": [], "guardHashes": {path: content_digest(b"pass")}}
    (till.root / "linked").symlink_to(till.root.parent)
    sources = {"entry": [], "scope": {}, "guards": {path: ["pass"]}}
    assert as_recorded(till, attempt=attempt, sources=sources, drift=Drift([], [path], {})).result == "not-run"
    assert not (till.root / path).exists()


@pytest.mark.skipif(not shutil.which("cargo") and not os.environ.get("CI"), reason="cargo is not installed")
def test_an_inline_test_comes_back_without_the_old_source(till):
    command = ["cargo", "test", "--offline", "{guards}"]
    till.write("Cargo.toml", '[package]\nname = "till"\nversion = "0.1.0"\nedition = "2021"\n')
    till.write(".gitignore", "target\n")
    till.write("src/lib.rs", RUST)
    receipt = till.prove(command, scope=["src/lib.rs::total"], guards=["src/lib.rs::tests.is_never_negative"])
    assert "fn total" not in str(receipt["sources"]["guards"])
    till.replace("src/lib.rs", "total(-1), 0", "total(1), 1")
    assert as_recorded(till, command).result == "passed"
    till.replace("src/lib.rs", ".max(0)", "")
    assert as_recorded(till, command).result == "failed"


def test_a_receipt_stores_the_test_without_its_neighbours(till):
    sources = till.prove()["sources"]
    assert sources["scope"] == {f"{PRICE}::total": ["def total(items):", "    return round(sum(items), 2)"]}
    assert "\n".join(sources["guards"][TEST]) == TESTS[: TESTS.index("\ndef test_tax")]
    assert "Floats drift." in sources["entry"]


def test_what_is_secret_ignored_binary_or_large_is_not_stored(till):
    files = {
        "tests/key.txt": "ghp_" + "a1B2c3D4e5F6" * 3,
        "tests/local.txt": "private",
        "tests/image.bin": b"\xff\0",
        "tests/large.txt": "row\n" * 100_000,
    }
    for path, content in files.items():
        till.write(path, content)
    till.write(".gitignore", "local.txt\n")
    assert list(till.prove(guards=[GUARD, *files])["sources"]["guards"]) == [TEST]


def test_a_function_that_is_only_renamed_stays_the_scope(tmp_path):
    till = Till.with_fix(tmp_path / "till")
    till.memory.prove(till.entry, PYTEST, guards=[GUARD], scope=[f"{PRICE}::total"], undo=False)
    till.write(PRICE, till.read(PRICE).replace("def total", "def sum_up"))
    till.write(TEST, till.read(TEST).replace("tax, total", "tax, sum_up").replace(" total(", " sum_up("))
    assert [row.result for row in till.memory.recheck(till.entry, reaffirm=True)] == ["renewed"]
    till.replace(PRICE, "amount / 5", "amount * 0.2")
    assert till.standing("totals") == {till.entry: "accepted-current"}
    till.replace(PRICE, *FIX)
    assert till.memory.outcomes()[0].changed == [f"{PRICE}::sum_up"]


def test_without_its_guard_a_failing_recorded_test_points_to_the_fix(tmp_path):
    till = Till.with_fix(tmp_path / "till")
    till.prove()
    till.memory.checks.trust()
    till.replace(TEST, "test_total", "test_sum")
    till.replace(PRICE, *FIX)
    (row,) = till.memory.recheck()
    assert "restore the fix if it was undone" in row.remedy


def test_with_its_test_file_gone_a_reaffirmation_gives_the_command_that_proves_it_anew(tmp_path):
    till = Till.with_fix(tmp_path / "till")
    receipt = till.prove()["id"]
    till.memory.checks.trust()
    (till.root / TEST).unlink()
    (row,) = till.memory.recheck(receipt, reaffirm=True)
    assert row.result == "needs-review"
    assert row.remedy.endswith(f"--supersedes {receipt[:8]} --scope {PRICE}::total --guard TEST -- COMMAND")
