"""The cached view of the uncommitted change follows the files."""

import time

import pytest

from recall.code.uncommitted import committed_texts
from recall.project.root import Project

FILES = {"a.py": "A = 1\n", "b.py": "B = 1\n", "notes.txt": "Notes\n"}


@pytest.fixture
def asked(project):
    for path, text in FILES.items():
        project.write(path, text)
    project.commit()
    time.sleep(0.03)  # Until the files' signatures are settled.
    return lambda: {path: text.decode() for path, text in committed_texts(Project(project.root)).items()}


def test_each_later_edit_and_deletion_shows(project, asked):
    assert asked() == {}
    project.write("a.py", "A = 2\n")
    project.write("notes.txt", "Other notes\n")
    project.write("new.py", "NEW = 1\n")
    assert asked() == {"a.py": FILES["a.py"]}
    (project.root / "b.py").unlink()
    (project.root / "notes.txt").unlink()
    assert asked() == FILES
    project.commit()
    assert asked() == {}


def test_git_is_not_needed_for_another_edit_of_the_same_file(project, asked, monkeypatch):
    project.write("a.py", "A = 2\n")
    asked()
    project.write("a.py", "A = 3\n")
    monkeypatch.setenv("PATH", "")
    assert asked() == {"a.py": FILES["a.py"]}


def test_a_file_outside_a_sparse_checkout_is_not_deleted(project, asked):
    project.git("update-index", "--skip-worktree", "b.py")
    (project.root / "b.py").unlink()
    assert [asked(), asked()] == [{}, {}]
