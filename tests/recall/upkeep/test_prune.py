"""Pruning the records that decide nothing."""

import itertools
import os
import random
from contextlib import nullcontext

import pytest

from recall import Memory
from recall.evidence.rechecks import unpacked
from recall.evidence.records import Records
from tests.recall.evidence.story import Story

STATES = list(itertools.product("012", "01"))


def pruning(story):
    return [proposal for proposal in Memory(story.sandbox.root).consolidate().proposals if proposal.action == "prune"]


def reasons_everywhere(story):
    reasons = {}
    for state in STATES:
        story.set_code(*state)
        reasons |= {(state, receipt): verdict.reason for receipt, (verdict, *_) in story.judged().items()}
    return reasons


@pytest.mark.parametrize("seed", range(6))
def test_pruning_changes_no_verdict_here_and_frees_no_refuted_code(project, seed):
    story, chance = Story(project), random.Random(seed)
    receipts = [story.prove(version=1), story.prove()]
    for _ in range(24):
        story.set_code(*chance.choice(STATES[1:] if seed % 3 else STATES[:3]))
        kind = chance.choice(["renewal"] * 5 + ["refutation", "refutation", "clearance"])
        by = chance.choice([None] * 5 + ["Tester"])
        some = chance.sample(receipts, chance.randint(1, 2))
        story.recheck(some, kind, chance.randint(1, 2), by, grade=chance.choice(["proved", "tested", "checked"]))
    everywhere, here = reasons_everywhere(story), chance.choice(STATES)
    story.set_code(*here)
    before, count = story.judged(), len(Records(story.project).ids())

    (proposal,) = pruning(story)
    Memory(project.root).consolidate(apply=proposal.id)

    assert len(Records(story.project).ids()) < count
    assert (story.judged(), story.ledger().warnings, pruning(story)) == (before, [], [])
    after = reasons_everywhere(story)
    assert [key for key, reason in everywhere.items() if reason == "refuted" and after[key] != "refuted"] == []
    assert [key for key, reason in after.items() if reason is None and everywhere[key] is not None] == []


def test_pruning_takes_an_approval_of_its_own_and_keeps_a_task_s_last_attempt(project):
    story = Story(project)
    first, last = story.separate_attempt("fix", "failed"), story.separate_attempt("fix")

    assert "git history keeps" in project.run("consolidate", "--yes").stdout
    assert Records(story.project).ids() == sorted([first["id"], last["id"]])

    assert "Commit their removal" in project.run("consolidate", "--apply", pruning(story)[0].id).stdout
    assert Records(story.project).ids() == [last["id"]]


def test_the_attempt_of_a_damaged_receipt_is_kept(project):
    story = Story(project)
    receipt = story.prove(version=1)
    story.separate_attempt("fix")
    project.write(story.path(receipt), "")

    assert pruning(story) == []


def just_after_listing(monkeypatch, name, folder, happen):
    """Let something happen, once, between `os.listdir` or `os.scandir` of the folder and the look at its files."""
    real = getattr(os, name)

    def list_first(place):
        if not os.path.samestat(os.stat(place), folder.stat()):
            return real(place)
        monkeypatch.setattr(os, name, real)
        listing = list(real(place))
        happen()
        return nullcontext(listing) if name == "scandir" else listing

    monkeypatch.setattr(os, name, list_first)


@pytest.mark.parametrize("lister", ["listdir", "scandir"])
@pytest.mark.parametrize("is_replaced", [False, True], ids=["pruned", "rewritten as by forget"])
def test_a_reader_loses_no_verdict_to_a_record_that_goes_while_it_reads(project, monkeypatch, lister, is_replaced):
    story = Story(project)
    receipt, other = story.prove(), story.prove()
    story.set_code("1", "0")
    overtaken = story.recheck([receipt], "renewal")
    story.set_code("2", "0")
    latest = story.recheck([receipt, other], "renewal")
    records = Records(story.project)

    def delete():
        if is_replaced:
            records.rewrite_recheck(latest, list(unpacked(latest))[:1])
        (project.root / story.path(latest if is_replaced else overtaken)).unlink()
        deleted.append(True)

    deleted = []
    just_after_listing(monkeypatch, lister, records.folder, delete)
    ledger = story.ledger()
    if lister == "scandir":
        ledger.local.index.confirm_all()

    assert deleted
    assert (ledger.verdict(ledger.receipt(receipt["id"])).reason, ledger.warnings) == (None, [])
