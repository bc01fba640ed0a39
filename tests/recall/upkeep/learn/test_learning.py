import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from recall import Listener, MemError, Memory
from tests.recall.upkeep.learn.fixes import UNITTEST

KILLED_BEFORE_THE_RECEIPT = """
import os, sys
from recall import Memory

sys.setprofile(lambda frame, event, _: frame.f_code.co_name == "record_proof" and os._exit(9))
Memory().learn(None, sys.argv[1:])
"""


def results(rows):
    return {row.commit: row.result for row in rows}


def test_a_fix_with_a_cause_leads_and_what_is_reverted_or_unguarded_is_not_listed(repo):
    explained = repo.fix("total", "Fix totals of a cart\n\nCents were lost, because floats drift when summed.")
    bare = repo.fix("tax")
    repo.fix("discount")
    repo.git("revert", "--no-commit", "HEAD")
    repo.git("checkout", "HEAD", "--", "tests")
    repo.git("commit", "--no-edit")
    repo.fix("refund")
    repo.git("rm", "tests/test_refund.py")
    repo.commit()

    first, second = repo.memory.candidates()
    assert (first.commit, second.commit) == (explained, bare)
    assert (first.title, first.body) == ("Fix totals of a cart", "Cents were lost, because floats drift when summed.")
    assert (first.scope, first.guards) == (["total.py::total"], ["tests/test_total.py::TestTotal.test_total"])
    assert repo.git("status", "--porcelain") == ""


def test_only_what_is_proved_is_stored_and_a_failure_is_not_tried_again_unasked(repo):
    proved, weak, broken = repo.fix("total"), repo.fix("tax", accepted=("right", "wrong")), repo.fix("refund")
    repo.replace("refund.py", "right", "off")
    repo.commit()

    rows = {row.commit: row for row in repo.memory.learn(None, UNITTEST)}
    assert results(rows.values()) == {proved: "proved", weak: "not-proved", broken: "not-proved"}
    assert "also pass with the change to tax.py undone" in rows[weak].reason
    assert "do not pass today" in rows[broken].reason
    assert repo.grades() == [["proved"]]
    assert f"- **Commit**: {proved}" in repo.read(".agents/memory/lessons.md")
    assert len(list(repo.root.glob(".agents/memory/evidence/*"))) == 1

    again = repo.memory.learn(None, UNITTEST)
    assert again == []
    assert "Passed over 2 fixes" in again.warnings[0]
    assert "do not pass today" in repo.memory.candidates(broken)[0].failure
    repo.replace("refund.py", "off", "right")
    assert results(repo.memory.learn([broken, proved[:8]], UNITTEST)) == {broken: "proved", proved: "already-learnt"}


def test_a_commit_is_learnt_once_an_entry_or_a_receipt_names_it(repo):
    mentioned, receipted, free = repo.fix("total"), repo.fix("tax"), repo.fix("refund")
    repo.memory.retire(repo.remember("Round totals", f"See {mentioned[:7]}."))
    repo.memory.prove(repo.remember("Tax is due"), UNITTEST, commit=receipted, undo=False)
    assert repo.listed() == [free]


def test_a_fix_stays_learnt_after_a_rebase_and_is_stored_in_the_callers_words(repo):
    commit = repo.fix("total")
    repo.memory.learn([replace(repo.memory.candidates()[0], body="Floats drift.")], UNITTEST)
    assert "Floats drift." in repo.recall("drift").results[0].text
    repo.git("commit", "--amend", "-m", "Fix the total of a cart (#7)")
    assert repo.git("rev-parse", "HEAD").strip() != commit
    assert repo.listed() == []
    namesake = repo.fix("tax", "Fix the total of a cart")
    assert repo.listed() == [namesake]


def test_a_run_that_is_killed_between_the_entry_and_its_receipt_is_finished_by_the_next(repo):
    commit = repo.fix("total")
    assert subprocess.run([sys.executable, "-c", KILLED_BEFORE_THE_RECEIPT, *UNITTEST], cwd=repo.root).returncode == 9
    assert repo.grades() == [[]]
    assert f"Run: mem learn {commit[:10]}" in repo.memory.candidates().warnings[0]
    assert results(repo.memory.learn(None, UNITTEST)) == {commit: "proved"}
    assert repo.grades() == [["proved"]]


def test_an_interrupted_run_keeps_what_it_stored_and_two_runs_at_once_store_the_rest_once(repo):
    class Impatient(Listener):
        def learnt(self, row, done, total):
            raise KeyboardInterrupt

    repo.fix("total"), repo.fix("tax")
    with pytest.raises(KeyboardInterrupt):
        Memory(repo.root, listener=Impatient()).learn(None, UNITTEST)
    assert repo.grades() == [["proved"]]

    (rest,) = repo.memory.candidates()
    with ThreadPoolExecutor() as pool:
        runs = pool.map(lambda title: repo.memory.learn([replace(rest, title=title)], UNITTEST), ["One", "Other"])
    assert sorted(row.result for (row,) in runs) == ["already-learnt", "proved"]
    assert repo.grades() == [["proved"], ["proved"]]


def test_a_credential_in_a_message_is_not_stored_and_any_commit_can_be_named(repo):
    token = "ghp_" + "a1B2c3" * 6
    fixed, plain = repo.fix("total", f"Fix totals\n\nThe shop refused {token} as too long."), repo.fix("tax", "Taxes")
    assert results(repo.memory.learn([fixed, plain], UNITTEST)) == {fixed: "proved", plain: "proved"}
    assert "The shop refused" in repo.read(".agents/memory/lessons.md")
    assert token not in repo.read(".agents/memory/lessons.md")


def test_nothing_runs_without_a_command_that_the_user_typed_or_trusts(repo):
    repo.fix("total")
    with pytest.raises(MemError, match="No check was given"):
        repo.memory.learn()
    command = [sys.executable, "-c", "open('../ran', 'w')"]
    repo.write(".agents/memory/config.toml", f"[checks]\nunit = {json.dumps(command)}\n")
    for named in ("unit", None):
        with pytest.raises(MemError, match="mem trust"):
            repo.memory.learn(check=named)
    assert not (repo.root.parent / "ran").exists()
    with pytest.raises(MemError, match="could not start"):
        repo.memory.learn(None, ["no-such-runner"])
    assert repo.memory.candidates()[0].failure is None
