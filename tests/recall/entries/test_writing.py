"""`init` and `remember`."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall import MemError
from recall.entries.catalog import read_markdown
from recall.entries.initialise import initialise
from recall.entries.other_memory import find_other_memory
from recall.entries.remember import format_section, project_destination, remember
from recall.entries.sources import add_source
from recall.entries.view import open_view
from recall.project.root import Project
from recall.project.times import today

LESSONS = ".agents/memory/lessons.md"


def entries(project):
    return open_view(Project(project.root), no_index=True).entries()


def test_init_adds_no_entry_and_overwrites_nothing(project):
    project.write_lessons("### Mine\n")
    assert LESSONS not in initialise(Project(project.root))
    assert initialise(Project(project.root)) == []
    assert project.read(LESSONS) == "### Mine\n"
    assert [entry.title for entry in entries(project)] == ["Mine"]
    assert (project.root / ".agents/memory/sessions").is_dir()


def test_init_points_out_memory_that_is_not_yet_searched(project, home):
    for path in ("docs/adr/0001-a.md", "memory-bank/a.md", ".serena/memories/a.md", "tasks/lessons.md"):
        project.write(path, "Some words.\n")
    claude = home / ".claude/projects" / re.sub(r"[^A-Za-z0-9]", "-", str(project.root)) / "memory"
    claude.mkdir(parents=True)
    (claude / "MEMORY.md").write_text("Some words.\n")
    add_source(Project(project.root), "memory-bank")
    assert [other.command for other in find_other_memory(Project(project.root))] == [
        "mem source add docs/adr",
        "mem source add .serena/memories",
        "mem source add tasks/lessons.md",
        f"mem source add --external {claude}",
    ]


def test_remember_works_without_init(project):
    entry_id = project.remember("Copy cached values", "Callers changed them.", fields={"Why": "shared list"})
    assert project.read(LESSONS).endswith(
        f"\n\n### {today()} — Copy cached values\n\nCallers changed them.\n\n"
        f"- **Why**: shared list <!-- mem:of {entry_id[:6]} -->\n\n<!-- mem:id {entry_id} -->\n"
    )


@pytest.mark.parametrize("title", ["Retry with jitter", "(async) Retry with jitter", "ADR-0007: Retry"])
def test_a_pattern_has_no_date_and_stays_a_pattern(project, title):
    project.remember(title, type="pattern")
    assert project.titles("retry", type="pattern") == [title]


def test_an_id_outlives_edits(project):
    entry_id = project.remember("Copy cached values", "Callers changed them.")
    project.replace(LESSONS, "Copy cached values\n\nCallers", "Freeze values\n\nUsers")
    assert [entry.id for entry in entries(project)] == [entry_id]


def test_an_exact_duplicate_is_stored_once_whatever_its_date(project):
    entry_id = project.remember("2020-01-02 — Copy cached values", "Callers changed them.")
    before = project.read(LESSONS)
    again = remember(
        project_destination(open_view(Project(project.root))), "lesson", "Copy cached values", "Callers changed them.\n"
    )
    assert (again.duplicate, again.written.id, project.read(LESSONS)) == (True, entry_id, before)


def test_titles_that_differ_in_a_sign_are_not_duplicates(project):
    assert project.remember("C++ build") != project.remember("C# build")


def test_similar_entries_are_named(project):
    alike = project.remember("Copy cached values before returning them")
    project.remember("Releases ship on Tuesdays")
    written = remember(project_destination(open_view(Project(project.root))), "lesson", "Always copy cached values")
    assert [other.id for other in written.similar] == [alike]


@pytest.mark.parametrize("where", ["title", "body", "field"])
def test_a_credential_is_refused_and_not_repeated(project, where):
    token = "ghp_" + "a1B2" * 9
    text = {"title": "Deploy", "body": "", "field": "none", where: token}
    with pytest.raises(MemError, match="credential") as refusal:
        project.remember(text["title"], text["body"], fields={"Key": text["field"]})
    assert token not in str(refusal.value)
    assert list(project.root.iterdir()) == []


@pytest.mark.parametrize(
    "body", ["### Not a heading", "```\nopen fence", "<!-- mem:id 0123456789ab -->", "<!-- open", "A\n---"]
)
def test_a_body_stays_in_its_entry(project, body):
    ids = [project.remember("First", f"{body}\nplatypus"), project.remember("Second", "```\ncode\n```\n-->")]
    assert [entry.id for entry in entries(project)] == ids
    assert [hit.id for hit in project.recall("platypus").results] == ids[:1]


PIECES = [
    "### a",
    "# b",
    "```",
    "~~~",
    "<!--",
    "-->",
    "<!-- mem:id 0123456789ab -->",
    "---",
    "- c",
    "  ",
    "d",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "\n", "\n", "\r", "\u2028", "\ufeff", "##\xa0e"]), max_size=8).map("".join)


@settings(max_examples=200)
@given(st.lists(st.tuples(TEXTS, TEXTS, TEXTS), min_size=1, max_size=3))
def test_any_texts_make_one_entry_each(texts):
    sections = [format_section("pattern", f"T {title}", body, [("Why", f"x\n{why}")], []) for title, body, why in texts]
    found = read_markdown("patterns.md", "".join(sections), [])
    assert [entry.id for entry in found] == [section.split()[-2] for section in sections]


@pytest.mark.parametrize("ending", ["```\nopen", "<!-- open", "- a bullet that makes sense alone", "| a | b |"])
def test_an_entry_can_follow_any_ending(project, ending):
    project.write_lessons(f"### Earlier\n{ending}")
    entry_id = project.remember("Later")
    assert [entry.id for entry in entries(project)][1:] == [entry_id]


@pytest.mark.parametrize("rename", [False, True])
def test_a_superseded_entry_keeps_its_bytes_and_is_withheld_or_marked(project, rename):
    old_text = "### Ship on Monday\nThe week is quiet then.\n"
    project.write_lessons(old_text)
    new = project.remember("Ship on Friday", supersedes="Ship on Monday")
    assert project.read(LESSONS).startswith(old_text)
    if rename:
        project.replace(LESSONS, "### Ship on Monday", "### Ship early")
    old = entries(project)[0].id
    for no_index in (False, True):
        assert project.standing("ship", no_index=no_index) == {new: "unverified", old: "superseded"}
        marks = {hit.id: hit.superseded_by for hit in project.recall("ship", no_index=no_index).results}
        assert marks == {new: None, old: [new]}


def test_superseded_words_can_be_remembered_again(project):
    first = project.remember("Ship on Monday")
    second = project.remember("Ship on Friday", supersedes=first)
    assert project.remember("Ship on Friday", supersedes=first) == second
    assert project.remember("Ship on Monday") != first


def test_superseding_an_unknown_entry_stores_nothing(project):
    with pytest.raises(MemError, match="No entry has"):
        project.remember("Ship on Friday", supersedes="0123456789ab")
    assert list(project.root.iterdir()) == []


def test_a_file_where_the_folder_should_be_is_an_error(project):
    project.write(".agents", "a file")
    with pytest.raises(MemError, match="Cannot write"):
        project.remember("Ship on Monday")


def test_entries_from_two_branches_merge(project):
    ids = [project.remember("Base")]
    project.commit()
    clone = project.clone("clone")
    for side, title in ((project, "Ours"), (clone, "Theirs")):
        ids.append(side.remember(title, fields={"Status": "active"}))
        side.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", clone.root)
    assert [entry.id for entry in entries(project)] == ids
    assert project.read(LESSONS).count("- **Status**: active") == 2
