import pytest

from indexer.base.errors import MemError
from recall.brain.notes import Notes
from recall.project.root import Project


@pytest.fixture
def notes(project):
    return Notes.of_user(Project(project.root))


def test_a_note_round_trips_and_only_its_owner_can_read_it(project, home):
    project.run("note", "write", "stack/frontend.md", stdin="Đường → 索引\n\n  plain CSS\n")

    assert project.run("note", "read", "stack\\frontend.md").stdout == "Đường → 索引\n\n  plain CSS\n"
    (file,) = home.rglob("*.note")
    assert [path.stat().st_mode & 0o077 for path in (file, file.parent, file.parent.parent)] == [0, 0, 0]
    assert list(project.root.iterdir()) == []


def test_no_path_overwrites_another_and_the_newest_is_listed_first(notes):
    paths = ["C++ build", "C# build", "a", "A", "a/b", "索引"]
    for path in paths:
        notes.write(path, f"Text of {path}")

    assert [notes.read(path).text for path in paths] == [f"Text of {path}" for path in paths]
    assert {note.path for note in notes.current()} == set(paths)
    assert [note.updated for note in notes.current()] == sorted((n.updated for n in notes.current()), reverse=True)


@pytest.mark.parametrize("path", ["../x", "/etc/x", "a/../../x", "C:\\x", "", "a\nb", "x" * 201])
def test_a_path_that_is_no_plain_relative_one_is_refused(notes, path):
    with pytest.raises(MemError, match="cannot be a note's path"):
        notes.write(path, "text")


def test_the_size_limit_is_in_bytes(notes):
    notes.write("full", "é" * 32_768)
    with pytest.raises(MemError, match="limit of 65,536"):
        notes.write("full", "é" * 32_768 + "x")

    assert notes.read("full").revision == 1


def test_twenty_revisions_are_kept_after_a_delete_too(notes):
    for number in range(1, 26):
        notes.write("plan", f"Version {number}")
    notes.delete("plan")

    assert notes.current() == []
    assert [notes.read("plan", number).text for number in range(6, 26)] == [f"Version {n}" for n in range(6, 26)]
    with pytest.raises(MemError, match="no revision 5"):
        notes.read("plan", 5)


def test_a_write_that_expects_an_overtaken_revision_is_refused(notes):
    notes.write("plan", "First", 0)
    notes.write("plan", "Second", 1)
    with pytest.raises(MemError, match="at revision 2"):
        notes.write("plan", "Late", 1)

    assert notes.read("plan").text == "Second"


def test_only_portfolio_recall_and_a_copy_reveal_a_note(project, notes):
    notes.write("plans.md", "Try zebra\nstripes")
    assert project.titles("zebra") == []
    assert project.titles("zebra", scope="portfolio") == ["plans.md"]

    project.json("note", "copy", "plans.md", "--to", "installed")
    assert project.titles("zebra") == ["Try zebra stripes"]
    assert notes.read("plans.md").text == "Try zebra\nstripes"


@pytest.mark.parametrize(
    "words", [["brief"], ["room", "join", "installed"], ["recall", "zebra", "--scope", "portfolio"]]
)
def test_a_pause_is_said_and_hides_the_list_and_the_contents(project, notes, words):
    notes.write("plans.md", "Zebra stripes")
    project.json("note", "pause")
    paused = str(project.json(*words))
    project.json("note", "resume")

    assert "Memory is paused" in paused
    assert "plans" not in paused
    assert "stripes" not in paused
    assert "plans.md" in str(project.json(*words))
