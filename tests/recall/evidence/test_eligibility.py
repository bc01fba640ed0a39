"""When a receipt counts, and why an entry is withheld when none does."""

import json
import shutil

import pytest

from recall import MemError, Memory
from recall.evidence.records import Records
from recall.project.root import Project
from tests.support import PASS, Sandbox

LESSONS = ".agents/memory/lessons.md"
EVIDENCE = ".agents/memory/evidence"
CURRENT = "accepted-current"
STALE = "stale-outcome-source"


@pytest.fixture
def entry(project):
    project.write("src/cache.txt", "copy\non read\n")
    project.write("checks/cache.txt", "values are copies\n")
    return project.remember("Copy cached values", "Callers changed the shared list.")


def prove(project, entry, scope="src", **options):
    return Memory(project.root).prove(entry, PASS, scope=[scope], **options)


def prove_with_link(project, entry, flag, receipt):
    return project.json("prove", entry, "--scope", "src", flag, receipt[:8], "--", *PASS)["written"]["id"]


def withheld(project):
    return [(item.reason, item.changed) for item in project.recall("cached", ranking="evidence").withheld]


@pytest.mark.parametrize("path", ["src/cache.txt", "src/deep/new.txt", "checks/cache.txt"])
def test_a_change_to_the_scope_or_a_guard_withholds_the_entry(project, entry, path):
    prove(project, entry, guards=["checks/cache.txt"])
    assert project.standing("cached") == {entry: CURRENT}

    project.write(path, "changed\n")
    assert withheld(project) == [(STALE, [path])]


@pytest.mark.parametrize("scope", ["src", "src/cache.txt"])
def test_eligibility_is_worked_out_afresh_for_each_query(project, entry, scope):
    prove(project, entry, scope)
    memory = Memory(project.root)

    (project.root / "src/cache.txt").unlink()
    assert memory.recall("cached", ranking="evidence").count == 0
    project.write("src/cache.txt", "copy\non read\n")
    assert memory.recall("cached", ranking="evidence").results[0].evidence.status == CURRENT


def test_an_edit_of_the_same_size_shows_in_a_large_folder(project, entry):
    for number in range(60):
        project.write(f"src/{number}.txt", "one\n")
    prove(project, entry)
    assert project.standing("cached") == {entry: CURRENT}

    project.write("src/7.txt", "two\n")
    assert withheld(project) == [(STALE, ["src/7.txt"])]


def test_other_files_and_later_entries_change_nothing(project, entry):
    prove(project, entry)
    project.write("src-old/cache.txt", "share on read\n")
    project.remember("Retry with jitter")

    assert project.standing("cached") == {entry: CURRENT}


def test_editing_the_entry_withholds_it(project, entry):
    prove(project, entry)
    project.replace(LESSONS, "shared list", "shared dict")

    assert project.standing("cached") == {entry: "stale-memory-section"}


def test_one_eligible_receipt_is_enough(project, entry):
    prove(project, entry)
    project.write("src/cache.txt", "changed\n")
    fresh = prove(project, entry)

    assert project.recall("cached", ranking="evidence").results[0].evidence.receipt_ids == [fresh]


@pytest.mark.parametrize("in_git", [True, False])
def test_a_folder_leaves_out_ignored_files_and_the_memory(project, entry, in_git):
    project.write(".gitignore", "build/\n")
    project.write("src/.gitignore", "*.log\n!kept.log\n")
    project.write("src/old.log", "one\n")
    if in_git:
        project.commit()
    prove(project, entry, ".")

    for path in ("src/old.log", "src/new.log", "build/out.txt", ".bmad/memory/notes.md"):
        project.write(path, "two\n")
    project.remember("Retry with jitter")
    assert project.standing("cached") == {entry: CURRENT}

    project.write("src/kept.log", "two\n")
    assert withheld(project) == [(STALE, ["src/kept.log"])]


def test_line_endings_matter_in_a_binary_file(project, entry):
    project.write("src/data.bin", b"\0\n")
    prove(project, entry)
    project.write("src/data.bin", b"\0\r\n")

    assert withheld(project) == [(STALE, ["src/data.bin"])]


@pytest.mark.parametrize(("autocrlf", "text"), [("false", "copy\non read\n"), ("true", "copy\r\non read\r\n")])
def test_a_receipt_holds_in_a_clone_whatever_its_line_endings(project, entry, autocrlf, text):
    prove(project, entry, guards=["checks"])
    project.commit()
    clone = project.clone("clone", "--config", f"core.autocrlf={autocrlf}")

    assert clone.read("src/cache.txt") == text
    assert clone.standing("cached") == {entry: CURRENT}


def test_a_receipt_holds_when_the_project_is_moved(project, entry, tmp_path):
    prove(project, entry)
    moved = Sandbox(shutil.move(project.root, tmp_path / "a b (x)"))

    assert moved.standing("cached") == {entry: CURRENT}


def test_each_worktree_is_judged_alone(project, entry, tmp_path):
    prove(project, entry)
    project.commit()
    project.git("worktree", "add", "-q", tmp_path / "other")
    other = Sandbox(tmp_path / "other")
    assert other.standing("cached") == {entry: CURRENT}

    other.write("src/cache.txt", "changed\n")
    assert other.standing("cached") == {entry: STALE}
    assert project.standing("cached") == {entry: CURRENT}


def test_receipts_from_two_branches_merge(project, entry):
    project.commit()
    project.git("switch", "-q", "-c", "side")
    first = prove(project, entry)
    project.commit()
    project.git("switch", "-q", "main")
    second = prove(project, entry)
    project.commit()
    project.git("merge", "-q", "--no-edit", "side")

    (hit,) = project.recall("cached", ranking="evidence").results
    assert set(hit.evidence.receipt_ids) == {first, second}


def test_reading_runs_no_check_and_writes_nothing_into_the_project(project, entry):
    Memory(project.root).prove(entry, [PASS[0], "-c", "open('runs', 'a').write('.')"], scope=["src"])
    project.write("src/cache.txt", "changed\n")
    project.commit()
    clone = project.clone("clone")

    clone.run("recall", "cached", "--ranking", "evidence")
    clone.run("outcomes")
    assert clone.git("status", "--porcelain", "--ignored") == ""


def test_a_scope_that_becomes_a_link_out_no_longer_counts(project, entry, tmp_path):
    prove(project, entry)
    outside = shutil.move(project.root / "src", tmp_path / "outside")
    (project.root / "src").symlink_to(outside, target_is_directory=True)

    assert project.standing("cached") == {entry: "unavailable-or-ineligible-source"}


def test_both_sides_of_a_contradiction_are_withheld_until_one_is_superseded(project, entry):
    rival = project.remember("Share cached values", "Copies are slow.")
    against = prove_with_link(project, rival, "--contradicts", prove(project, entry))
    assert project.standing("cached") == {entry: "contradictory", rival: "contradictory"}

    prove(project, entry)
    assert project.standing("cached") == {entry: "contradictory", rival: "contradictory"}

    prove_with_link(project, entry, "--supersedes", against)
    assert project.standing("cached") == {entry: CURRENT, rival: "superseded"}


def test_superseding_an_entry_settles_its_contradiction(project, entry):
    rival = project.remember("Share cached values", "Copies are slow.")
    prove_with_link(project, rival, "--contradicts", prove(project, entry))
    successor = project.remember("Share only frozen cached values", supersedes=rival)

    assert project.standing("cached") == {entry: CURRENT, rival: "superseded", successor: "unverified"}


def test_renaming_a_remembered_heading_does_not_free_it(project, entry):
    prove(project, entry)
    project.write("src/cache.txt", "changed\n")
    project.replace(LESSONS, "Copy cached values", "Clone cached values")
    project.replace(LESSONS, "shared list", "shared dict")

    assert project.standing("cached") == {entry: "stale-memory-section"}


@pytest.mark.parametrize("body", ["Callers changed the shared list.\n", "- **Why**: callers changed it\n"], ids=repr)
def test_renaming_a_hand_written_heading_does_not_free_it(project, body):
    project.write("src/cache.txt", "copy on read\n")
    project.write_lessons(f"### 2026-03-09 — Copy cached values\n{body}")
    prove(project, "Copy cached values")
    project.write("src/cache.txt", "changed\n")
    project.replace(LESSONS, "Copy cached values", "Clone cached values")

    assert list(project.standing("cached").values()) == ["stale-memory-section"]


def test_a_receipt_does_not_spread_to_an_entry_with_the_same_body(project):
    project.write("src/cache.txt", "copy on read\n")
    project.write_lessons("### Copy cached values\nSeen twice.\n\n### Expire cached values\nSeen twice.\n")
    prove(project, "Copy cached values")

    assert list(project.standing("cached").values()) == [CURRENT, "unverified"]


@pytest.mark.parametrize(
    "damage",
    [lambda text: text.replace('"local"', '"other"'), lambda text: text[:-20], lambda _: "", lambda _: "[]"],
    ids=["edited", "truncated", "emptied", "replaced"],
)
def test_a_damaged_record_gives_no_boost_is_named_and_stops_no_other(project, entry, damage):
    other = project.remember("Expire cached values")
    prove(project, other)
    receipt = json.loads(project.read(f"{EVIDENCE}/{prove(project, entry)}.json"))
    assert project.standing("cached") == {entry: CURRENT, other: CURRENT}
    path = f"{EVIDENCE}/{receipt['id']}.json"
    project.write(path, damage(project.read(path)))

    found = project.recall("cached", ranking="evidence")
    assert [hit.id for hit in found.results if hit.evidence.boost] == [other]
    assert [path in warning for warning in found.warnings] == [True]


def test_damage_to_a_receipt_does_not_free_what_it_contradicted(project, entry):
    rival = project.remember("Share cached values", "Copies are slow.")
    against = prove_with_link(project, rival, "--contradicts", prove(project, entry))
    project.replace(f"{EVIDENCE}/{against}.json", '"local"', '"other"')

    assert project.titles("cached", ranking="evidence") == []
    assert against in project.json("outcomes")["warnings"][0]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        ("src/cache.txt", CURRENT),
        ("./src/", CURRENT),
        (".", CURRENT),
        ("checks,src", CURRENT),
        ("checks", "outside-query-scope"),
        ("src-old", "outside-query-scope"),
    ],
)
def test_a_context_scope_counts_only_the_receipts_that_overlap_it(project, entry, context, expected):
    unproved = project.remember("Expire cached values")
    prove(project, entry)

    assert project.standing("cached", context_scope=context) == {entry: expected, unproved: "unverified"}


@pytest.mark.parametrize("context", ["../x", "/src"])
def test_a_context_scope_outside_the_project_is_refused(project, entry, context):
    with pytest.raises(MemError, match="outside the project"):
        project.standing("cached", context_scope=context)


def test_outcomes_explains_each_receipt(project, entry):
    stale, sound = prove(project, entry), prove(project, entry, "checks")
    project.write("src/cache.txt", "changed\n")

    rows = project.json("outcomes")["results"]
    assert [(row["id"], row["eligible"], row["reason"], row["changed"]) for row in rows] == [
        (stale, False, STALE, ["src/cache.txt"]),
        (sound, True, None, []),
    ]
    assert rows[0]["remedy"]
    assert "src/cache.txt" in project.run("outcomes").stdout
    narrowed = project.json("outcomes", "--context-scope", "src")["results"]
    assert [row["reason"] for row in narrowed] == [STALE, "outside-query-scope"]


def test_renaming_a_hand_written_heading_does_not_undo_its_supersession(project):
    project.write_lessons("### 2026-03-09 — Share cached values\nCopies are slow.\n")
    (old,) = project.standing("cached")
    project.remember("Copy cached values", supersedes=old)
    project.replace(LESSONS, "— Share cached values", "— Reuse cached values")

    assert sorted(project.standing("cached").values()) == ["superseded", "unverified"]


def test_renaming_a_hand_written_heading_does_not_end_its_contradiction(project, entry):
    project.write(".agents/memory/patterns.md", "### Share cached values\nCopies are slow.\n")
    prove_with_link(project, "Share cached values", "--contradicts", prove(project, entry))
    project.replace(".agents/memory/patterns.md", "Share", "Reuse")
    prove(project, "Reuse cached values")

    assert list(project.standing("cached").values()) == ["contradictory", "contradictory"]


def test_renaming_the_title_of_a_decision_record_does_not_free_it(project, entry):
    path = ".agents/memory/adr/0007-queue.md"
    project.write(path, "# Use a queue\n\n## Context\nBursts drop jobs.\n\n## Decision\nBuffer them.\n")
    prove(project, "Use a queue")
    project.replace(path, "Use a queue", "Adopt a queue")

    assert list(project.standing("queue").values()) == ["stale-memory-section"]


def test_a_record_that_was_only_just_written_can_go_again(project, monkeypatch):
    monkeypatch.setattr("recall.evidence.index.is_settled", lambda _: False)
    record = Records(Project(project.root)).write("acceptance", {"attemptId": "0" * 64})
    assert len(Records(Project(project.root)).ids()) == 1

    (project.root / f".agents/memory/evidence/{record['id']}.json").unlink()

    assert Records(Project(project.root)).ids() == []
