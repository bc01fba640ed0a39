import pytest

from recall import MemError, Memory

SETTINGS = ".agents/memory/config.toml"
NOTE = "# Ovens drift\n\nThe timer loses a second.\n"
DIARY = "# Kitchen\n\n## 2026-01-05 Ovens drift\nThe timer is slow.\n\n## 2026-01-09 Scales stick\nThe tray is slow.\n"


def files(project, query="timer"):
    return sorted(hit.source_file for hit in project.recall(query, limit=50).results)


def unread(project):
    return [finding.message for finding in Memory(project.root).health().findings if finding.kind == "unread"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "Keep times in UTC\n=================\n\nClocks differ.\n\nWhy\n---\n\n- One\n- Two\n"),
        ("a.rst", ".. _utc:\n\n#####\n Keep times in UTC\n#####\n\nWhy\n#####\n\nClocks differ::\n\n  # code\n"),
        ("a.RST", "Keep times in UTC\r\n~~~~~~~~~~~~~~~~~\r\n\r\nClocks differ.\r\n"),
        (
            "a.adoc",
            "// Draft\n= Keep times in UTC\n:toc:\n\n== Why\n\nClocks differ.\n\n----\n= a\n# b\n----\n",
        ),
        ("a.adoc", "=\u00a0Keep times in UTC\n\n== Why\n\nClocks differ.\n"),
        ("a.asciidoc", "////\n= Old\n////\nKeep times in UTC\n=================\n\nClocks differ.\n"),
    ],
)
def test_restructured_text_and_asciidoc_are_one_entry_under_their_title(project, name, text):
    project.write(f"docs/{name}", text)
    assert Memory(project.root).sources.add("docs").entries == 1
    assert project.titles("clocks") == ["Keep times in UTC"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.rst", "Carts\n=====\n\n:Status: Rejected\n\nIn cookies.\n"),
        ("a.rst", "Carts\n=====\n\n:Status:\n   Rejected\n\nIn cookies.\n"),
        ("a.rst", "---\ntitle: Carts\nstatus: Rejected\n---\n\nIn cookies.\n"),
        ("a.rst", "Carts\n=====\n\nAs in::\n\n   code\n\nStatus\n------\n\nRejected\n"),
        ("a.adoc", "= Carts\n\n== Status\n\nRejected\n"),
        ("a.adoc", "= Carts\n\nStatus:: Rejected\n"),
        ("a.adoc", "= Carts\n\n*Status:* Rejected\n"),
        ("a.adoc", "= Carts\n\n* *Status*: Rejected\n"),
    ],
)
def test_their_status_is_read(project, name, text):
    project.write(name, text)
    memory = Memory(project.root)
    memory.sources.add(name)
    assert memory.show("Carts").status == "Rejected"


@pytest.mark.parametrize(
    "text",
    [
        "Status\n------\n\n.. Rejected, Accepted or Superseded\n\nAccepted\n\nIn cookies.\n",
        "Status\n------\n\n..\n   Superseded by ADR 3\n\nAccepted\n\nIn cookies.\n",
        "An order says::\n\n    Status: Rejected\n    in: cookies",
        ".. code-block:: yaml\n   :linenos:\n\n   status: deprecated\n\nIn cookies.\n",
        ".. note::\n\n   In cookies.\n",
    ],
)
def test_a_comment_or_an_example_in_restructured_text_is_no_status(project, text):
    project.write("a.rst", f"Carts\n=====\n\n{text}")
    Memory(project.root).sources.add("a.rst")
    assert list(project.standing("cookies").values()) == ["unverified"]


@pytest.mark.parametrize("spelling", ["docs/", "./docs", ".\\docs"])
def test_options_are_found_under_another_spelling_of_their_source(project, spelling):
    for name in ("a.md", "b.md", "c.md"):
        project.write(f"docs/{name}", NOTE)
    project.write(SETTINGS, f"sources = ['docs']\n[source_options.'{spelling}']\nexclude = ['b.md']\n")
    assert (files(project), unread(project)) == (["docs/a.md", "docs/c.md"], [])
    Memory(project.root).sources.add("docs", exclude="c.md")
    assert files(project) == ["docs/a.md"]
    Memory(project.root).sources.remove("docs")
    assert "source_options" not in project.read(SETTINGS)


@pytest.mark.parametrize(
    ("text", "key"),
    [
        ("source = ['docs']", "source"),
        ("shared_by_repositories = 'true'", "shared_by_repositories"),
        ("hooks = false", "hooks"),
        ("[hooks]\nstop = 'false'\ntool = false", "hooks.stop"),
        ("[hooks]\nshared_by_repositories = true", "hooks.shared_by_repositories"),
        ("[source_options.docs]\nshape = 'log'", "source_options.docs"),
    ],
)
def test_health_names_a_setting_that_has_no_effect(project, text, key):
    project.write(SETTINGS, text)
    assert unread(project) == [f"`{key}` in {SETTINGS} has no effect."]


def test_a_link_to_another_kind_of_file_is_not_read(project):
    project.write("docs/a.md", NOTE)
    (project.root / "docs/b.rst").symlink_to(project.write(".env", "timer=1\n"))
    Memory(project.root).sources.add("docs")
    assert files(project) == ["docs/a.md"]


def test_endings_that_are_not_read_are_named_until_they_are_excluded(project):
    for name in ("a.org", "b.org", "c.png"):
        project.write(f"docs/{name}", "timer")
    sources = Memory(project.root).sources
    assert ".org (2), .png (1)" in sources.add("docs").warnings[0]
    assert [".org (2)." in message for message in unread(project)] == [True]
    sources.add("docs", exclude="*.org")
    assert unread(project) == []


def test_copies_are_passed_over_unless_named(project):
    project.write("docs/a.md", NOTE)
    project.commit()
    project.git("worktree", "add", "-q", "any/name")
    for folder in ("tools/lib", ".trash", "_build", ".Trash-1000"):
        project.write(f"docs/{folder}/a.md", NOTE)
    project.write("docs/tools/pyvenv.cfg", "")
    sources = Memory(project.root).sources
    assert "any/name" in sources.add(".").warnings[0]
    assert files(project) == ["docs/a.md"]
    sources.add("docs/tools")
    sources.add("docs/_build")
    assert files(project) == ["docs/_build/a.md", "docs/a.md", "docs/tools/lib/a.md"]


def test_a_folder_of_notes_may_be_called_build(project):
    notes = [f"docs/{folder}/a.md" for folder in ("build", "dist", "target")]
    for path in notes:
        project.write(path, NOTE)
    Memory(project.root).sources.add("docs")
    assert files(project) == notes


def test_health_names_tracked_documents_in_a_folder_that_was_passed_over(project):
    project.write("docs/_site/a.md", NOTE)
    project.commit()
    Memory(project.root).sources.add("docs")
    assert unread(project) == ["docs/_site was taken for a copy, but git tracks documents in it."]


@pytest.mark.parametrize("glob", ["old", "old/", "old/**", "docs/old", "./docs/old/*", "/old", "**/b.md", "{b,c}.md"])
def test_a_source_leaves_out_what_it_excludes(project, glob):
    project.write("docs/a.md", NOTE)
    project.write("docs/old/b.md", NOTE)
    sources = Memory(project.root).sources
    assert sources.add("docs").entries == 2
    assert sources.add("docs", exclude=[glob]).entries == 1
    assert files(project) == ["docs/a.md"]
    sources.remove("docs")
    assert "source_options" not in project.read(SETTINGS)


def test_a_changed_shape_cuts_again_and_the_nearest_source_decides(project):
    project.write("docs/diary/a.md", DIARY)
    project.write(SETTINGS, '# Ours\nsources = ["docs/"]\n\n[checks]\nunit = ["pytest"]\n')
    memory = Memory(project.root)
    assert len(memory.recall("slow").results) == 2
    project.run("source", "add", "docs", "--shape", "document", "--exclude", "x", "--exclude", "y")
    assert [hit.ref for hit in memory.recall("slow").results] == ["Kitchen"]
    assert memory.sources.add("docs/diary", shape="log").entries == 2
    assert memory.sources.add("docs", shape="auto").entries == 2
    assert [(s.path, s.exclude, s.shape) for s in memory.sources.list()] == [
        ("docs/", ("x", "y"), "auto"),
        ("docs/diary", (), "log"),
    ]


def test_an_external_source_has_options_too(project, tmp_path):
    (tmp_path / "mine").mkdir()
    for name in ("a.md", "b.md"):
        (tmp_path / "mine" / name).write_text(DIARY)
    added = Memory(project.root).sources.add(tmp_path / "mine", external=True, exclude="b.*", shape="document")
    assert added.entries == 1


@pytest.mark.parametrize("options", ["3", "{docs = 3}", '{docs = {shape = "book"}}', "{docs = {exclude = [1]}}"])
def test_bad_options_are_named_and_the_source_is_still_read(project, options):
    project.write("docs/a.md", NOTE)
    project.write(SETTINGS, f'sources = ["docs"]\nsource_options = {options}\n')
    found = project.recall("timer")
    assert len(found.results) == 1
    assert "source_options" in found.warnings[0]
    with pytest.raises(MemError, match="source_options"):
        Memory(project.root).sources.add("docs", shape="log")


@pytest.mark.parametrize("in_git", [True, False])
def test_init_offers_what_is_there_with_counts(project, in_git):
    record = "# Use a queue\n\nStatus: Accepted\n\n## Decision\nA queue.\n"
    for path in ("services/pay/doc/ADR/1.md", "design/0001-queue.md", "design/0002-bus.md", "vendor/x/adr/1.md"):
        project.write(path, record)
    for path in ("docs/solutions/ui/a.md", "docs/solutions/db/b.md", "ops/post_mortems/a.md", ".cursor/rules/a.mdc"):
        project.write(path, NOTE)
    for path in ("docs/guide.md", "node_modules/x/docs/adr/1.md", "course/lessons/001-intro.md"):
        project.write(path, NOTE)
    project.write(".learnings/LEARNINGS.md", DIARY)
    project.write(".gitignore", ".learnings\n")
    if in_git:
        project.commit()
    memory = Memory(project.root)
    assert [(other.path, other.what, other.entries) for other in memory.init().found] == [
        ("design", "decision records", 2),
        ("services/pay/doc/ADR", "decision records", 1),
        (".learnings", "lessons", 2),
        ("docs/solutions", "lessons", 2),
        ("ops/post_mortems", "postmortems", 1),
        (".cursor/rules", "rules", 1),
    ]
    memory.sources.add(".")
    assert memory.init().found == []


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("We use OAuth2 here.", "oauth"),
        ("Pin PostgreSQL16.2 here.", "postgresql"),
        ("The OAuth2Client retries.", "oauth"),
        ("Drop log4j2 soon.", "log4j"),
        ("Filter groups with HAVING.", "HAVING"),
        ("Keep data in a US-based region.", "US"),
    ],
)
def test_versioned_names_and_stop_words_in_capitals_are_found(project, text, query):
    project.write_lessons(f"### One\n{text}\n\n### Two\nHaving said so, tell us.\n")
    assert project.titles(query) == ["One"]
    assert project.titles("having us") == []
