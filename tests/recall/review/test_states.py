import shutil

import pytest

from recall import MemError, Memory
from tests.recall.shop import CHECK, PRICE, TEST

TOTAL = f"{PRICE}::total"
GUARD = f"{TEST}::test_total"
LESSONS = ".agents/memory/lessons.md"


def review(shop, *ref, **options):
    return Memory(shop.root).review(*ref, **options)


def states(shop, *ref, **options):
    return [hit.state for hit in review(shop, *ref, **options).results]


def test_changed_code_is_unchecked_and_comes_with_its_guards(proved):
    proved.undo_fix()
    runs = proved.runs()

    (hit,) = review(proved).results

    assert (hit.id, hit.state, hit.targets, hit.guards) == (proved.entry, "unchecked", [TOTAL], [GUARD])
    assert (hit.grade, hit.command) == ("checked", f"mem recheck {proved.receipt[:8]}")
    assert "Floats drift." in hit.text
    assert proved.runs() == runs


@pytest.mark.parametrize(("edit", "state"), [("refactor", "holds"), ("undo_fix", "failing")])
def test_running_settles_it_and_records_nothing(proved, edit, state):
    getattr(proved, edit)()
    records = proved.records()

    assert states(proved, run=True) == [state]
    assert proved.records() == records
    assert states(proved) == ["unchecked"]


@pytest.mark.parametrize(("edit", "state"), [("refactor", "holds"), ("undo_fix", "failing")])
def test_a_recheck_counts_without_another_run(proved, edit, state):
    getattr(proved, edit)()
    Memory(proved.root).recheck()

    assert states(proved) == [state]


@pytest.mark.parametrize(
    ("old", "new"), [("/ 5", "/ 4"), (", 2)", ", 2)  # cents"), ("def total", "import os\ndef total")]
)
def test_other_symbols_comments_and_imports_touch_nothing(proved, old, new):
    proved.replace(PRICE, old, new)

    assert (review(proved).files, states(proved)) == (1, [])


def test_a_comment_does_make_a_receipt_for_the_whole_file_stale(shop):
    Memory(shop.root).prove(shop.entry, CHECK, scope=[PRICE], undo=False)
    shop.commit()
    shop.replace(PRICE, ", 2)", ", 2)  # cents")

    assert [(hit.state, hit.targets) for hit in review(shop).results] == [("unchecked", [PRICE])]


def test_only_the_guards_at_stake_run(proved):
    proved.undo_fix()
    proved.commit()
    proved.replace(PRICE, "/ 5", "/ 4")
    runs = proved.runs()

    assert states(proved, run=True) == []
    assert proved.runs() == runs


def test_an_untrusted_check_stays_unchecked_and_says_why(proved):
    Memory(proved.root).checks.revoke()
    proved.undo_fix()
    runs = proved.runs()

    (hit,) = review(proved, run=True).results

    assert (hit.state, proved.runs()) == ("unchecked", runs)
    assert "not checked now" in hit.detail
    assert "mem trust" in hit.remedy


def test_a_weakened_guard_does_not_pass_for_a_proof(proved):
    proved.undo_fix()
    proved.replace(TEST, "== 0.3", "> 0")

    assert states(proved) == ["guard-changed"]
    assert states(proved, run=True) == ["guard-changed"]


def test_an_edited_guard_holds_if_it_passes_as_recorded(proved):
    proved.replace(TEST, "== 0.3", "== 0.30 + 0")

    assert states(proved) == ["guard-changed"]
    assert states(proved, run=True) == ["holds"]


@pytest.mark.parametrize(("path", "state"), [(PRICE, "unchecked"), (TEST, "guard-changed")])
def test_a_deleted_file(proved, path, state):
    (proved.root / path).unlink()

    (hit,) = review(proved, locate=True).results

    assert (hit.state, hit.places[0].file, hit.places[0].line) == (state, path, None)


def test_a_renamed_file_holds_and_is_watched_in_its_new_place(proved):
    proved.git("mv", PRICE, "src/money.py")
    assert states(proved) == ["holds"]

    proved.commit()
    proved.undo_fix("src/money.py")
    assert states(proved, run=True) == ["failing"]


def test_an_unproved_entry_is_touched_by_staged_and_untracked_files(proved):
    proved.write(LESSONS, proved.read(LESSONS) + "\n### Tax is a fifth\nSee src/price.py and src/rates.py.\n")
    proved.commit()
    proved.replace(PRICE, "/ 5", "/ 4")
    proved.git("add", PRICE)
    proved.write("src/rates.py", "RATE = 4\n")

    reviewed = review(proved)

    assert [(hit.ref, hit.state) for hit in reviewed.results] == [("Tax is a fifth", "touched")]
    assert {f"{PRICE}::tax", "src/rates.py::RATE"} <= set(reviewed.results[0].targets)
    assert not reviewed.needs_attention


def test_a_change_that_is_only_staged_is_named(proved):
    fixed = proved.read(PRICE)
    proved.undo_fix()
    proved.git("add", PRICE)
    proved.write(PRICE, fixed)

    assert f"{PRICE} is staged" in review(proved).warnings[0]


def test_a_new_proof_stands_in_for_a_stale_one(proved):
    proved.refactor()
    Memory(proved.root).prove(proved.entry, CHECK, scope=[TOTAL], undo=False)

    assert states(proved) == ["holds"]


def test_a_superseded_entry_is_counted_but_not_offered(proved):
    proved.undo_fix()
    proved.remember("Keep every digit", supersedes=[proved.entry])

    reviewed = review(proved)

    assert (reviewed.results, [row.reason for row in reviewed.withheld]) == ([], ["superseded"])


def test_editing_a_proved_entry_leaves_it_unchecked(proved):
    proved.replace(LESSONS, "Floats drift.", "Floats are exact.")

    (hit,) = review(proved, run=True).results

    assert (hit.state, hit.targets) == ("unchecked", [LESSONS])
    assert "--reaffirm" in hit.remedy


def test_adding_an_entry_touches_no_other(proved):
    proved.remember("Ship on Tuesdays")

    assert states(proved) == []


def test_deleting_the_receipt_is_no_way_past(proved):
    proved.undo_fix()
    shutil.rmtree(proved.root / ".agents/memory/evidence")

    (hit,) = review(proved, run=True).results

    assert (hit.id, hit.state) == (proved.entry, "guard-changed")
    assert "deletes its receipt" in hit.detail


def test_deleting_a_proved_entry_is_named(proved):
    proved.write(LESSONS, "# Lessons\n")

    assert "removes the proved entry" in review(proved).warnings[0]


def test_a_ref_takes_all_since_the_branch_left_it(proved):
    proved.git("switch", "-qc", "work")
    proved.undo_fix()
    proved.commit()
    proved.git("switch", "-q", "main")
    proved.write("other.py", "")
    proved.commit()
    proved.git("switch", "-q", "work")

    assert states(proved) == []
    assert (review(proved, "main").files, states(proved, "main")) == (1, ["unchecked"])


def test_before_the_first_commit_every_file_is_new(proved):
    shutil.rmtree(proved.root / ".git")
    proved.git("init", "-q")

    assert (review(proved).base, states(proved)) == (None, ["holds"])


def test_what_cannot_be_compared_is_refused_with_a_remedy(proved):
    shallow = proved.teammate("shallow", "--no-local", "--depth", "1")
    with pytest.raises(MemError, match=r"shallow clone.*--unshallow.*fetch-depth: 0"):
        review(shallow, "HEAD~1")
    with pytest.raises(MemError, match="is empty"):
        review(proved, "")
    with pytest.raises(MemError, match="knows no commit"):
        review(proved, "--all")
    proved.git("switch", "-q", "--orphan", "apart")
    proved.commit()
    with pytest.raises(MemError, match="no commit in common"):
        review(proved, "main")
    shutil.rmtree(proved.root / ".git")
    with pytest.raises(MemError, match=r"no git repository.*git init"):
        review(proved)


@pytest.mark.parametrize("is_committed", [False, True])
def test_an_entry_that_names_only_a_symbol_is_touched_by_its_removal(proved, is_committed):
    proved.write("src/rates.py", "def base_rate():\n    return 5\n")
    proved.remember("Rates are whole", "`base_rate` gives an integer.")
    proved.commit()
    proved.write("src/rates.py", "")
    if is_committed:
        proved.commit()

    reviewed = review(proved, "HEAD~1" if is_committed else None)

    assert [(hit.ref.partition("— ")[2], hit.targets) for hit in reviewed.results] == [
        ("Rates are whole", ["src/rates.py::base_rate"])
    ]
