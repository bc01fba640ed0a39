"""From a fix to its grade, and on through renewals, with the real pytest."""

import sys

import pytest

from recall import Listener, MemError, Memory
from tests.support import Sandbox

PYTEST = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", "{guards}"]
BUGGY, FIXED = "def total(items):\n    return sum(items)\n", "def total(items):\n    return round(sum(items), 2)\n"
TEST = "from price import total\n\n\ndef test_total():\n    assert total([0.1, 0.2]) == 0.3\n"
TEST_FILE = "tests/test_price.py"


class Till(Sandbox):
    def memory(self, **options):
        return Memory(self.root, **options)

    def prove(self, **options):
        return self.memory().add_receipt(self.entry, PYTEST, **options)

    def recheck(self, *receipts, **options):
        return [row.result for row in self.memory().recheck(receipts, **options)]

    def grades(self):
        return [row.record.get("grade") if row.eligible else row.reason for row in self.memory().outcomes()]

    def record_count(self):
        return len(list((self.root / ".agents/memory/evidence").glob("*.json")))


class Calls(Listener):
    def __init__(self):
        self.commands = []

    def running(self, command, purpose=""):
        self.commands.append(command)


@pytest.fixture
def till(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    till = Till(tmp_path / "till")
    till.write("price.py", BUGGY)
    till.entry = till.remember("Round totals", "Floats drift.")
    till.commit()
    till.write("price.py", FIXED)
    till.write(TEST_FILE, TEST)
    return till


def test_a_test_that_fails_without_the_fix_proves_it_in_one_file(till):
    receipt = till.prove()
    assert (receipt.grade, till.record_count()) == ("proved", 1)
    assert "test_total" in receipt.grade_reason
    assert till.read("price.py") == FIXED


def test_a_test_that_passes_anyway_is_only_tested(till):
    till.replace(TEST_FILE, "== 0.3", "> 0")
    assert till.prove().grade == "tested"


def test_the_undoing_can_be_skipped(till):
    assert till.prove(undo=False).grade == "tested"


def test_a_command_that_shows_no_test_is_only_checked(till):
    shown = till.run("prove", till.entry, "--scope", "price.py", "--", sys.executable, "-c", "pass").stdout
    assert shown.startswith("Checked with receipt")


def test_a_past_commit_is_proved_only_while_its_guards_pass_today(till):
    till.commit("Fix")
    till.commit("Later")
    assert till.prove(commit="HEAD~1").grade == "proved"
    till.write("price.py", BUGGY)
    with pytest.raises(MemError, match="test_total"):
        till.prove(commit="HEAD~1")


def test_a_skipped_guard_proves_nothing(till):
    till.write(TEST_FILE, "import pytest\n" + TEST.replace("def test", "@pytest.mark.skip\ndef test"))
    with pytest.raises(MemError, match="skipped"):
        till.prove()
    assert till.grades() == []


def test_a_skipped_test_that_came_with_the_change_is_left_out(till):
    till.write("price.py", BUGGY)
    till.write(TEST_FILE, "import pytest\nfrom price import total\n")
    till.commit()
    till.write("price.py", FIXED)
    till.write(TEST_FILE, "import pytest\n" + TEST + "@pytest.mark.skip\ndef test_elsewhere():\n    assert 0\n")
    receipt = till.prove()
    assert (receipt.grade, receipt.guards) == ("proved", [f"{TEST_FILE}::test_total"])
    assert "test_elsewhere did not run" in receipt.warnings[0]


def test_remember_proves_in_the_same_step(till):
    answer = till.json("remember", "lesson", "Round at the end", "--", *PYTEST)
    assert (answer["grade"], answer["receipt"]["memory"]["entryId"]) == ("proved", answer["written"]["id"])


def test_an_entry_is_kept_when_its_proof_fails(till):
    till.replace(TEST_FILE, "0.3", "0.4")
    answer = till.json("remember", "lesson", "Round at the end", "--", *PYTEST, status=1)
    assert f"{answer['written']['id']} is kept" in answer["error"]
    assert till.memory().show("Round at the end").standing == "unverified"


def test_a_title_can_still_follow_the_dashes(till):
    assert till.json("remember", "pattern", "--", "-O2")["written"]["ref"] == "-O2"


def test_an_edited_test_renews_in_a_clone_with_no_history(till):
    till.prove()
    till.write(TEST_FILE, "import price\n\n\ndef test_total():\n    assert price.total([0.1, 0.2]) == 0.3\n")
    till.commit("Squashed")
    clone = Till(till.clone("teammate").root)
    assert clone.recheck() == ["untrusted"]
    clone.memory().checks.trust()
    assert (clone.recheck(), clone.grades()) == (["renewed"], ["proved"])


@pytest.mark.parametrize("renewed_in_between", [False, True])
def test_a_weakened_test_never_renews_an_undone_fix(till, renewed_in_between):
    till.prove()
    till.replace(TEST_FILE, "== 0.3", "> 0")
    if renewed_in_between:
        assert till.recheck() == ["renewed"]
    till.write("price.py", BUGGY)
    assert (till.recheck(), till.grades()) == (["needs-review"], ["stale-outcome-source"])
    till.run("recheck", "--strict", status=1)


def test_a_reaffirmed_test_was_never_seen_to_fail(till):
    till.prove()
    till.replace(TEST_FILE, "== 0.3", "> 0")
    assert (till.recheck(till.entry, reaffirm=True), till.grades()) == (["renewed"], ["tested"])


def test_a_missing_package_refutes_nothing(till, tmp_path, monkeypatch):
    (tmp_path / "site").mkdir()
    (tmp_path / "site/coins.py").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    till.write(TEST_FILE, "import coins\n" + TEST)
    till.prove(undo=False)
    monkeypatch.delenv("PYTHONPATH")
    till.replace("price.py", "sum(items)", "sum(list(items))")
    (row,) = till.memory().recheck()
    assert (row.result, "coins" in row.detail, till.record_count()) == ("not-run", True, 1)


def test_stale_guards_share_one_call_and_one_record(till):
    names = ["one", "two", "three"]
    till.write("counts.py", "".join(f"def {name}():\n    return 1\n" for name in names))
    till.write(
        "test_counts.py", "import counts\n" + "".join(f"def test_{n}():\n    assert counts.{n}() == 1\n" for n in names)
    )
    for name in names:
        command = [*PYTEST[:-1], "-x", f"test_counts.py::test_{name}"]
        till.memory().prove(till.remember(f"Count {name}"), command, scope=f"counts.py::{name}", undo=False)
    till.replace("counts.py", "return 1", "return 0 + 1")
    calls = Calls()
    assert [row.result for row in till.memory(listener=calls).recheck(dry_run=True)] == ["would-run"] * 3
    assert calls.commands == []
    assert [row.result for row in till.memory(listener=calls).recheck()] == ["renewed"] * 3
    assert (len(calls.commands), till.record_count()) == (1, 4)
    till.run("recheck", "--strict")

    till.replace("counts.py", "return 0 + 1", "return 1 + 0")
    till.replace("counts.py", "one():\n    return 1", "one():\n    return 2")
    results = {row.ref.rpartition(" ")[2]: row.result for row in till.memory().recheck()}
    assert results == {"one": "refuted", "two": "renewed", "three": "renewed"}
