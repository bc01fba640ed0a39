import os
import shutil

import pytest

from recall import MemError, Memory
from tests.support import FAIL, PASS

LESSONS = ".agents/memory/lessons.md"


def holders(project, word):
    """Every file of the project, the home and the caches that holds the word."""
    files = (file for file in project.root.parent.rglob("*") if file.is_file())
    return [file for file in files if word.encode() in file.read_bytes().lower()]


def prove(project, entry, command=PASS):
    project.write("test_crane.py", "def test_lift():\n    pass\n")
    return Memory(project.root).add_receipt(entry, command, scope=["crane.py"], guards=["test_crane.py"])


def two_renewed_entries(project):
    project.write("crane.py", "LOAD = 1\n")
    going, kept = project.remember("Zanzibar cranes", "Zanzibar is windy."), project.remember("Harbour cranes")
    with pytest.raises(MemError):
        prove(project, going, FAIL)
    prove(project, going), prove(project, kept)
    project.write("crane.py", "LOAD = 2\n")
    Memory(project.root).recheck()
    return going, kept


@pytest.mark.parametrize("layout", ["logs", "files"])
def test_nothing_is_left_of_it_and_a_shared_recheck_still_serves_the_other(project, layout):
    memory = Memory(project.root)
    memory.init(layout=layout)
    going, kept = two_renewed_entries(project)
    memory.retire(going, reason="Zanzibar is closed")
    memory.recall("cranes", scope="portfolio")
    assert len(memory.forget(going, confirm=True).receipts) == 1
    assert holders(project, "zanzibar") == holders(project, going) == []
    assert project.standing("cranes") == {kept: "accepted-current"}
    assert len(os.listdir(project.root / ".agents/memory/evidence")) == 2


def test_cut_short_at_any_step_it_loses_nothing_else_and_a_second_run_finishes(project, monkeypatch):
    going, kept = two_renewed_entries(project)
    folder, saved = project.root / ".agents", project.root.parent / "saved"
    shutil.copytree(folder, saved)
    for fatal in range(100):
        steps = iter(range(fatal))

        def dying(change, steps=steps):
            def step(*paths, **options):
                if str(paths[-1]).endswith((".json", ".md")) and next(steps, None) is None:
                    raise KeyboardInterrupt
                change(*paths, **options)

            return step

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", dying(os.replace))
            patch.setattr(os, "unlink", dying(os.unlink))
            try:
                Memory(project.root).forget(going, confirm=True)
                break
            except KeyboardInterrupt:
                pass
        assert project.standing("harbour") == {kept: "accepted-current"}
        Memory(project.root).forget(going, confirm=True)
        assert len(os.listdir(folder / "memory/evidence")) == 2
        shutil.rmtree(folder)
        shutil.copytree(saved, folder)
    assert fatal >= 4


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_no_other_byte_changes(project, encoding, end):
    parts = [f"### Café one{end}Soon.  \n{end}", f"### Two{end}Later.{end}", f"{end}### Three\r\nNo end"]
    file = project.write(LESSONS, "".join(parts).encode(encoding))
    Memory(project.root).forget("Two", confirm=True)
    assert file.read_bytes() == (parts[0] + parts[2]).encode(encoding)
    Memory(project.root).forget("Café one", confirm=True)
    assert file.read_bytes() == (end + parts[2]).encode(encoding)


def test_forgetting_what_was_just_remembered_restores_the_file(project):
    before = (
        "# Lessons\r\n\r\n- Café opens late on every second Monday.\r\n".encode() + b"- A pasted \x92 byte stays.\r\n"
    )
    file = project.write(LESSONS, before)
    Memory(project.root).forget(project.remember("Lift slowly", "```\ncode\n```"), confirm=True)
    assert file.read_bytes() == before


def test_the_copies_that_a_merge_left_go_too(project):
    entry = project.remember("Zanzibar cranes")
    text = project.read(LESSONS)
    project.write(LESSONS, text + text[text.index("\n### ") :])
    Memory(project.root).forget(entry, confirm=True)
    assert holders(project, "zanzibar") == []


def test_a_document_goes_with_its_frontmatter(project):
    file = project.write(".agents/memory/wind.md", "---\nname: Zanzibar\ndescription: winds\n---\n\nIt blows hard.\n")
    Memory(project.root).forget("Zanzibar", confirm=True)
    assert not file.exists()


def test_an_id_never_passes_to_a_neighbour_so_a_repeat_removes_nothing_more(project):
    text = "### Cranes\nThey sway.\n\n### Cranes\nThey rust.\n"
    project.write(LESSONS, text)
    first, second = (project.recall(word).results[0].id for word in ("sway", "rust"))
    assert "would take over the id" in project.run("forget", first, "--yes", status=1).stderr
    assert project.read(LESSONS) == text
    project.run("forget", second, "--yes")
    project.run("forget", second, "--yes", status=1)
    assert project.read(LESSONS).strip() == "### Cranes\nThey sway."


def test_once_the_neighbour_is_reworded_it_can_go_and_the_neighbour_keeps_its_receipt(project):
    project.write("crane.py", "LOAD = 1\n")
    project.write(LESSONS, "### Cranes\nThey sway.\n\n### Cranes\nThey rust.\n")
    first, second = (project.recall(word).results[0].id for word in ("sway", "rust"))
    prove(project, second)
    project.replace(LESSONS, "Cranes\nThey rust", "Old cranes\nThey rust")
    Memory(project.root).forget(first, confirm=True)
    assert project.titles("cranes") == ["Old cranes"]
    assert len(Memory(project.root).outcomes()) == 1


@pytest.mark.parametrize("to_brain", [False, True])
def test_a_heading_that_also_fits_a_dated_or_a_global_entry_is_refused(project, to_brain):
    project.write(LESSONS, "### Cranes\nThey sway.\n")
    Memory(project.root).add_entry("lesson", "Cranes", body="They rust.", to_brain=to_brain)
    with pytest.raises(MemError, match="fits 2 entries"):
        Memory(project.root).forget("Cranes", confirm=True)


def test_what_it_superseded_stays_withheld_and_quotations_are_named(project):
    memory = Memory(project.root)
    first = project.remember("Cranes sway")
    second = project.remember("Cranes rust", supersedes=first)
    third = project.remember("Cranes last", supersedes=second)
    done = memory.forget(second, confirm=True)
    assert [old.id for old in done.superseded] == [first]
    assert done.warnings[0].startswith(f"Its title also stands in {LESSONS}:")
    assert project.standing("cranes") == {first: "retired", third: "unverified"}


def test_a_source_is_refused_and_a_global_entry_is_not(project):
    memory = Memory(project.root)
    project.write("docs/lessons.md", "### Deploy on Fridays\n\nIt is quiet then.\n")
    memory.sources.add("docs")
    with pytest.raises(MemError, match="which mem only reads"):
        memory.forget("Deploy on Fridays", confirm=True)
    memory.forget(memory.add_entry("lesson", "Zanzibar", to_brain=True).written.id, confirm=True)
    assert holders(project, "zanzibar") == []


def test_it_asks_first(project):
    entry, memory = project.remember("Lift slowly"), Memory(project.root)
    assert f"mem forget {entry} --yes" in project.refusal("forget", entry)
    assert not memory.forget(entry, confirm=lambda planned: False).forgotten
    with pytest.raises(MemError, match="confirm=True"):
        memory.forget(entry)
    assert "Git history still holds" in project.run("forget", entry, "--yes").stdout
    assert project.titles("lift") == []


def test_health_offers_to_drop_the_receipts_of_an_entry_that_was_deleted_by_hand(project):
    project.write("crane.py", "LOAD = 1\n")
    entry, memory = project.remember("Lift slowly"), Memory(project.root)
    prove(project, entry)
    project.write(LESSONS, "# Lessons\n")
    assert [finding.remedy.endswith(f"mem forget {entry}") for finding in memory.health().findings] == [True]
    memory.forget(entry, confirm=True)
    assert (memory.health().findings, list(memory.outcomes())) == ([], [])


def test_a_reader_takes_a_record_that_is_deleted_under_it_for_no_damage(project, monkeypatch):
    project.write("crane.py", "LOAD = 1\n")
    prove(project, project.remember("Lift slowly"))
    listing = os.listdir
    gone = f"{'0' * 64}.json"
    monkeypatch.setattr(os, "listdir", lambda path: [*listing(path), gone])
    found = project.recall("lift", ranking="evidence")
    assert (found.warnings, found.results[0].evidence.status) == ([], "accepted-current")
