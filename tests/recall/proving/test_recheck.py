"""Renewing, refuting and reaffirming receipts."""

import json
import os
import sys
import time

from tests.recall.shop import CHECK, CURRENT, PRICE, STALE, TAX, TEST, TEST_SOURCE, TOTAL
from tests.support import PASS, Sandbox


def test_a_pass_renews_and_each_command_runs_once(shop):
    shop.prove()
    shop.prove("--scope", PRICE)
    assert shop.recheck() == []
    shop.refactor()

    done = shop.run("recheck")
    assert done.stderr.count("running:") == 1
    assert done.stdout.endswith("2 renewed.\n")
    assert (shop.state(), shop.runs()) == (CURRENT, 3)
    assert shop.recheck("--all") == ["current", "current"]


def test_a_failure_refutes_this_state_of_the_code_and_a_revert_needs_no_run(shop):
    shop.prove()
    shop.undo_fix()
    assert shop.recheck(status=1) == ["refuted"]
    assert shop.state() == "refuted"
    shop.refactor()
    assert shop.state() == STALE
    shop.write(PRICE, TOTAL)
    assert (shop.state(), shop.runs()) == (CURRENT, 2)


def test_old_bytecode_cannot_pass_for_an_edit_made_within_the_same_second(shop):
    moment = (time.time() + 60,) * 2
    os.utime(shop.root / PRICE, moment)
    shop.prove(command=[sys.executable, "-c", "from src.price import total; assert total([0.25]) == 0.25"])
    shop.replace(PRICE, ", 2)", ", 0)")
    os.utime(shop.root / PRICE, moment)
    assert shop.recheck(status=1) == ["refuted"]


def test_a_later_pass_clears_a_refutation(shop):
    shop.prove()
    broken = shop.write("src/broken.py", "raise SystemExit(1)")
    assert shop.recheck("--all", status=1) == ["refuted"]
    assert shop.state() == "refuted"
    broken.unlink()
    assert shop.recheck() == ["renewed"]
    assert shop.state() == CURRENT


def test_a_check_that_times_out_or_cannot_start_refutes_nothing(shop):
    python = shop.root.parent / "python"
    python.symlink_to(sys.executable)
    shop.prove(command=[python, TEST])
    shop.refactor()
    shop.write("src/slow.py", "import time; time.sleep(60)")
    assert shop.recheck("--timeout", "0.2", status=1) == ["not-run"]
    python.unlink()
    assert shop.recheck(status=1) == ["not-run"]
    assert shop.state() == STALE


def test_after_an_edit_to_the_entry_only_a_person_can_renew(shop):
    receipt, path = shop.prove()["id"], ".agents/memory/lessons.md"
    shop.replace(path, "drift", "never drift")
    shown = shop.run("recheck").stdout
    assert "[needs-review]" in shown
    assert path in shown
    assert shop.state() != CURRENT

    shop.run("recheck", "--reaffirm", status=2)
    assert shop.recheck("--reaffirm", receipt[:8]) == ["renewed"]
    assert shop.state() == CURRENT
    assert '"reaffirmedBy": "Tester"' in shop.records()


def test_with_no_guard_a_pass_shows_nothing(shop):
    receipt = shop.prove("--scope", PRICE, command=PASS)["id"]
    shop.refactor()
    assert shop.recheck() == ["needs-review"]
    assert shop.recheck("--reaffirm", receipt) == ["renewed"]


def test_reaffirming_cannot_pass_a_failing_check(shop):
    receipt = shop.prove()["id"]
    shop.undo_fix()
    assert shop.recheck("--reaffirm", receipt, status=1) == ["refuted"]


def test_a_deleted_guard_refutes_nothing(shop):
    receipt = shop.prove()["id"]
    (shop.root / TEST).unlink()
    assert shop.recheck() == ["renewed"]
    shop.undo_fix()
    assert shop.recheck() == shop.recheck("--reaffirm", receipt) == ["needs-review"]
    assert shop.state() == STALE


def test_a_guard_that_an_earlier_check_rewrites_renews_nothing(shop):
    edit = f"import pathlib; pathlib.Path('../go').exists() and open({TEST!r}, 'a').write('def test_total(): 1')"
    first = shop.prove("--scope", PRICE, command=[sys.executable, "-c", edit])["id"]
    second = shop.prove()["id"]
    shop.refactor()
    shop.write("../go", "")
    assert shop.recheck(first, second, status=1) == ["needs-review", "not-run"]


def test_code_that_moved_and_changed_is_watched_in_its_new_place(shop):
    shop.prove()
    shop.write(PRICE, TAX)
    shop.write("src/sums.py", TOTAL)
    shop.refactor("src/sums.py")
    assert shop.recheck() == ["renewed"]
    shop.undo_fix("src/sums.py")
    assert shop.state() == STALE


def test_the_command_follows_a_moved_test_through_several_renewals(shop):
    shop.prove()
    for old, new in [(TEST, "tests/test_a.py"), ("tests/test_a.py", "tests/test_b.py")]:
        (shop.root / old).rename(shop.root / new)
        shop.replace(PRICE, "(items), 2", "(items) + 0, 2") if old == TEST else shop.refactor()
        assert shop.recheck() == ["renewed"]


def test_when_a_test_file_is_split_both_halves_run(shop):
    other = "def test_tax():\n    assert tax(5) == 1\n"
    shop.write(TEST, TEST_SOURCE + other)
    shop.prove(command=[*PASS, TEST])
    shop.write(TEST, TEST_SOURCE)
    shop.write("tests/test_tax.py", other)
    shop.refactor()
    assert f"{TEST} ./tests/test_tax.py" in shop.run("recheck").stderr


def test_a_script_is_not_swapped_for_the_file_that_its_function_moved_to(shop):
    shop.prove("--scope", f"{PRICE}::total", "--guard", TEST, command=[sys.executable, PRICE])
    shop.write(PRICE, TAX)
    shop.write("src/sums.py", TOTAL)
    assert PRICE in shop.run("recheck", "--all").stderr


def test_a_named_check_gets_its_guards_and_scope_as_arguments(shop):
    command = [sys.executable, "-c", "import sys; print(sys.argv[1:])", "{guards}", "{scope}"]
    shop.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(command)}\n")
    shop.run("trust", "--yes")
    shop.prove("--check", "unit", command=None)
    assert f"['{TEST}', '{PRICE}']" in shop.records()


def test_absolute_paths_renew_here_and_are_not_stored(shop):
    shop.prove(command=[sys.executable, shop.root / TEST])
    shop.refactor()
    assert shop.recheck() == ["renewed"]
    assert sys.executable not in shop.records()
    assert str(shop.root.parent) not in shop.records()


def test_a_check_typed_in_a_subfolder_runs_there_again(shop):
    Sandbox(shop.root / "src").run("prove", shop.entry, "--", CHECK[0], "-c", "open('price.py')")
    shop.refactor()
    assert shop.recheck() == ["renewed"]
