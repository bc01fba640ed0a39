"""Files as people save them, and sources."""

import os

import pytest

from recall import MemError
from recall.entries.sources import add_source, list_sources, remove_source
from recall.entries.view import open_view
from recall.project.root import Project

LESSONS = "# Lessons\n\n### Warm the café cache\nIt’s slow when cold.\n\n### Cache keys\nHash them.\n"
CRLF = LESSONS.replace("\n", "\r\n")
TOKEN = "ghp_" + "a1B2" * 9


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\ufeff" + LESSONS, "utf-8"),
        (CRLF, "utf-8"),
        ("\ufeff" + CRLF, "utf-16-le"),
        (LESSONS, "utf-16-be"),
        (CRLF, "cp1252"),
        (LESSONS.rstrip(), "utf-8"),
    ],
    ids=["bom", "crlf", "powershell", "utf-16-unmarked", "windows-1252", "no-final-newline"],
)
def test_any_saved_form_reads_alike_and_is_kept_by_an_append(project, text, encoding):
    project.write_lessons(LESSONS)
    clean = project.recall("cafe cache")
    file = project.write_lessons(text.encode(encoding))
    assert project.recall("cafe cache") == clean
    project.remember("Résumé uploads", "One.\nTwo.")
    after = file.read_bytes().decode(encoding)
    assert after.startswith(text)
    assert "Résumé uploads" in after
    assert after.count("\r\n") == (after.count("\n") if "\r" in text else 0)
    assert project.recall("cache resume").count == 3


@pytest.mark.parametrize("opening", ["###\xa0", "###\u3000", "\ufeff### "], ids=ascii)
def test_an_invisible_character_does_not_hide_a_heading(project, opening):
    project.write_lessons(LESSONS.replace("### Cache keys", f"{opening}Cache keys"))
    assert project.titles("hash") == ["Cache keys"]


def test_text_that_the_files_encoding_cannot_hold_is_refused(project):
    file = project.write_lessons(LESSONS.encode("cp1252"))
    with pytest.raises(MemError, match="Save the file as UTF-8"):
        project.remember("索引")
    assert file.read_bytes() == LESSONS.encode("cp1252")


@pytest.mark.parametrize(
    "front", ["---\ntitle: Cache: keep it warm\n---\n", "---\ntags: [a\n---\n", "title: Warm\ntags: a\n---\n"]
)
def test_broken_frontmatter_does_not_hide_the_body(project, front):
    text = front + "\nPreload the catalogue before traffic arrives.\n"
    project.write(".agents/memory/note.md", text)
    assert project.recall("catalogue").count == 1
    assert project.read(".agents/memory/note.md") == text


@pytest.mark.parametrize("value", ["no", "1.10", "0123456", "12:30"])
def test_frontmatter_values_are_kept_as_typed(project, value):
    project.write(".agents/memory/note.md", f"---\ntitle: {value}\n---\nPreload the catalogue at night.\n")
    assert project.titles("catalogue") == [value]


@pytest.mark.parametrize("no_index", [False, True])
def test_bad_files_are_named_and_the_others_answer(project, no_index):
    folder = project.write_lessons(LESSONS).parent
    project.write(".agents/memory/image.md", b"\x89PNG\0\0\0\rIHDR")
    (folder / "dangling.md").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.md")
    for _ in range(2):
        found = project.recall("cache", no_index=no_index)
        assert found.count == 2
        named = sorted(warning.split()[0].rpartition("/")[2] for warning in found.warnings)
        assert named == ["dangling.md", "image.md", "pipe.md"]


def test_similar_names_do_not_overwrite_each_other(project):
    project.write(".agents/memory/Build.md", "# C++ build\nUse ninja for every target.\n")
    if (project.root / ".agents/memory/build.md").exists():
        pytest.skip("This file system ignores case.")
    project.write(".agents/memory/build.md", "# C# build\nUse dotnet for every target.\n")
    assert sorted(project.titles("build")) == ["C# build", "C++ build"]


@pytest.mark.parametrize(
    "text",
    [
        f"### Deploy with {TOKEN}\nOr {TOKEN}.\n",
        f"- Deploy the site from the main branch, signed in as https://robot:{'a1B2' * 30}@example.invalid\n"
        "- Releases ship on Tuesdays, after the review of the changes.\n",
    ],
    ids=["heading", "shortened-title"],
)
def test_a_hand_written_token_is_masked_and_never_cached(project, tmp_path, text):
    project.write_lessons(text)
    (hit,) = project.recall("deploy").results
    assert "[masked]" in hit.text
    assert "a1B2" not in hit.ref + hit.text
    assert not any(b"a1B2" in file.read_bytes() for file in (tmp_path / "cache").rglob("*.*"))


def test_a_folder_reached_two_ways_is_read_once(project):
    project.write_lessons("### Ship on Monday\n")
    (project.root / ".bmad").mkdir()
    (project.root / ".bmad/memory").symlink_to("../.agents/memory")
    add_source(Project(project.root), str(project.root.parent), external=True)
    assert [hit.source_file for hit in project.recall("ship").results] == [".agents/memory/lessons.md"]


def test_an_entry_is_named_by_id_prefix_or_heading(project):
    entry_id = project.remember("Ship on Monday")
    view = open_view(Project(project.root))
    for reference in (entry_id, entry_id[:5].upper(), "Ship on Monday", view.entry(entry_id).title):
        assert view.entry(reference).id == entry_id
    for reference in ("", "Ship", "\ud800"):
        with pytest.raises(MemError, match="No entry has"):
            view.entry(reference)


def test_a_heading_that_looks_like_an_id_prefix_is_still_found(project):
    project.write_lessons("### 2026-01-02 — face\n### Other\n<!-- mem:id face00000000 -->\n")
    assert open_view(Project(project.root)).entry("face").title == "2026-01-02 — face"


def test_a_heading_that_fits_two_entries_is_refused(project):
    project.write_lessons("### Ship\nOn Monday.\n### Ship\nOn Friday.\n")
    with pytest.raises(MemError, match="fits 2 entries"):
        open_view(Project(project.root)).entry("Ship")


def test_a_source_is_searched_until_it_is_removed(project):
    record = "# 1. Use a queue\n\n## Context\nBursts.\n\n## Decision\nA queue.\n"
    project.write("docs/adr/0001-queue.md", record)
    settings = '# Ours.\r\n[checks]\r\nunit = ["pytest"]\r\n'
    project.write(".agents/memory/config.toml", settings)
    here = Project(project.root)
    for spelling in ("./docs/adr", "docs/adr/", "docs\\adr"):
        add_source(here, spelling)
    assert [source.path for source in list_sources(here)] == ["docs/adr"]
    assert project.titles("bursts", type="decision") == ["1. Use a queue"]
    remove_source(here, "docs/adr/")
    assert project.titles("bursts") == []
    assert project.read("docs/adr/0001-queue.md") == record
    assert all(line in project.read(".agents/memory/config.toml") for line in settings.splitlines(True))
    with pytest.raises(MemError, match="is not a source"):
        remove_source(here, "docs/adr")


def test_a_source_is_removed_from_where_it_was_added(project):
    project.write("docs/notes.md", "Plain notes.\n")
    here = Project(project.root, "docs")
    assert add_source(here, "notes.md") == remove_source(here, "notes.md")


@pytest.fixture
def outside(project, tmp_path):
    folder = tmp_path / "outside"
    folder.mkdir()
    (folder / "lessons.md").write_text("### Private plans\n")
    (project.root / "link").symlink_to(folder)
    return folder


@pytest.mark.parametrize("path", ["../outside", "link", "link/lessons.md", "{outside}"])
def test_a_source_outside_the_project_is_refused_and_not_read(project, outside, path):
    path = path.format(outside=outside)
    with pytest.raises(MemError, match="outside"):
        add_source(Project(project.root), path)
    project.write(".agents/memory/config.toml", f"sources = ['{path}']\n")
    found = project.recall("private")
    assert found.results == []
    assert "outside" in found.warnings[0]


@pytest.mark.parametrize("link", [".agents/memory", ".agents/memory/lessons.md"])
def test_memory_that_links_outside_is_neither_read_nor_written(project, outside, link):
    (project.root / link).parent.mkdir(parents=True)
    (project.root / link).symlink_to(outside / "lessons.md" if link.endswith(".md") else outside)
    assert project.titles("private") == []
    with pytest.raises(MemError, match="outside the project"):
        project.remember("Ship on Monday")
    assert [file.read_text() for file in outside.iterdir()] == ["### Private plans\n"]


def test_an_external_source_stays_out_of_the_project(project, outside):
    add_source(Project(project.root), str(outside), external=True)
    assert project.titles("private") == ["Private plans"]
    assert not (project.root / ".agents").exists()
    remove_source(Project(project.root), str(outside))
    assert project.titles("private") == []


@pytest.mark.parametrize(
    "settings", ["sources = [", "sources = 3", "version = 99", 'version = "1"', 'sources = ["gone"]']
)
def test_bad_settings_are_named_and_the_memory_still_answers(project, settings):
    project.write_lessons(LESSONS)
    project.write(".agents/memory/config.toml", settings)
    found = project.recall("cache")
    assert (found.count, len(found.warnings)) == (2, 1)


def test_a_heading_that_is_nearly_right_is_refused_with_the_near_ones(project):
    near = project.remember("Copy cached values")
    far = project.remember("Retry webhooks", "Never copy cached values.")

    refusal = project.refusal("show", "copy the cached value")

    assert f"Near ones: {near} (" in refusal
    assert far not in refusal
    assert "mem recall WORDS" in project.refusal("show", "deploy on Fridays")
