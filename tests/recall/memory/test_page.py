"""The memory that `mem ui` shows."""

import pytest

from recall import MemError, Memory
from recall.memory.page import PageMemory
from recall.project.root import Project
from tests.recall.proving.till import FIX, PRICE, TEST, Till
from tests.support import PASS


def on_the_page(project):
    return PageMemory.of(Project(project.root))


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda till: till.replace(".agents/memory/lessons.md", "drift", "wander"), "The text of .* was edited"),
        (lambda till: till.replace(PRICE, FIX[1], "sum(items) + 1"), "The code or the tests of .* changed"),
        (lambda till: till.replace(TEST, "== 0.3", "> 0"), "The code or the tests of .* changed"),
        (lambda till: till.memory.retire(till.entry), "The standing of .* changed"),
        (lambda till: till.write_lessons(""), "was removed or renamed"),
    ],
)
def test_a_change_since_the_version_that_was_seen_is_refused_with_the_reason(project, change, reason):
    till = Till.with_fix(project.root)
    till.prove()
    till.replace(PRICE, *FIX)  # Stale already, so that a further edit leaves its standing as it is.
    memory = on_the_page(till)
    seen = memory.versions([till.entry])
    till.remember("Something else")
    till.replace(PRICE, "amount / 5", "amount / 4")
    memory.require_unchanged(seen)

    change(till)

    with pytest.raises(MemError, match=reason):
        memory.require_unchanged(seen)


def test_a_command_cannot_be_given_since_that_would_trust_it(project):
    entry = project.remember("Round totals")

    with pytest.raises(MemError, match="already trusted"):
        on_the_page(project).prove(entry, PASS, scope=["."])
    assert Memory(project.root).checks.list() == []


def test_a_brain_inside_the_project_is_left_out(project, monkeypatch):
    monkeypatch.setenv("MEM_HOME", str(project.root / "docs/brain"))
    project.write("docs/lessons.md", "### Shared\nFor all.\n")
    project.write("docs/brain/lessons.md", "### Private\nFor me.\n")
    Memory(project.root).sources.add("docs")

    assert [entry.ref for entry in on_the_page(project).entries()] == ["Shared"]


def test_an_entry_of_the_brain_cannot_be_reached(project):
    own, private = project.remember("Round totals"), Memory(project.root).add_entry("lesson", "Mine", to_brain=True)
    memory, name = on_the_page(project), private.written.id

    for reach in (memory.show, memory.retire, lambda name: memory.forget(name, confirm=True)):
        with pytest.raises(MemError, match="No entry has"):
            reach(name)
    with pytest.raises(MemError, match="No entry has"):
        memory.retire(own, replaced_by=name)


@pytest.mark.parametrize("forgets_on_the_page", [True, False])
def test_forgetting_clears_the_index_that_leaves_out_external_sources(project, tmp_path, forgets_on_the_page):
    (tmp_path / "outside.md").write_text("# Outside\nText.\n")
    entry, whole, page = project.remember("Zanzibar"), Memory(project.root), on_the_page(project)
    whole.sources.add(tmp_path / "outside.md", external=True)
    assert [row.id for row in page.entries()] == [entry]

    (page if forgets_on_the_page else whole).forget(entry, confirm=True)

    cached = [file for file in (tmp_path / "cache").rglob("*") if file.is_file()]
    assert [file for file in cached if b"zanzibar" in file.read_bytes().lower()] == []
