"""Which project a folder belongs to."""

import pytest

from recall.project.root import Project
from tests.support import Sandbox

SETTINGS = ".agents/memory/config.toml"


@pytest.fixture
def upper(project):
    project.write_lessons("# Lessons\n")
    return project


def repository(folder):
    made = Sandbox(folder)
    made.write("src/ledger.py", "")
    made.commit()
    return made


def found_from(folder):
    project = Project.around(folder)
    return project.root, project.here, project.notices


def add_submodule(outer, inner, path):
    outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root, path)


def test_a_memory_above_a_repository_is_named_but_not_used(upper):
    inner = repository(upper.root / "code/a")
    root, here, [notice] = found_from(inner.root / "src")
    assert (root, here) == (inner.root, "src")
    assert f"The memory in {upper.root} " in notice
    assert "shared_by_repositories = true" in notice


def test_a_repository_with_its_own_memory_gets_no_notice(upper):
    inner = repository(upper.root / "code/a")
    inner.write_lessons("# Lessons\n")
    assert found_from(inner.root / "src") == (inner.root, "src", [])


def test_a_folder_that_is_no_repository_finds_the_memory_above(upper):
    upper.write("notes/todo.txt", "")
    assert found_from(upper.root / "notes") == (upper.root, "notes", [])


def test_a_shared_memory_serves_the_repositories_below(upper):
    upper.write(SETTINGS, "shared_by_repositories = true\n")
    assert found_from(repository(upper.root / "code/a").root) == (upper.root, "code/a", [])


@pytest.mark.parametrize("settings", ["shared_by_repositories = false", 'shared_by_repositories = "no"', "[broken"])
def test_only_true_shares_a_memory(upper, settings):
    upper.write(SETTINGS, settings)
    inner = repository(upper.root / "a")
    assert Project.around(inner.root).root == inner.root


def test_a_clone_or_a_worktree_inside_a_repository_is_a_project_of_its_own(project):
    outer = repository(project.root)
    outer.git("worktree", "add", "-q", ".claude/worktrees/x")
    outer.write_lessons("# Lessons\n")
    for folder in (outer.root / ".claude/worktrees/x", repository(outer.root / "vendor/b").root):
        root, _, notices = found_from(folder / "src")
        assert (root, len(notices)) == (folder, 1)


@pytest.mark.parametrize("path", ["libs/core", "libs/c#re é"])
def test_a_submodule_finds_its_superprojects_memory_and_none_above(upper, tmp_path, path):
    outer, library = repository(upper.root / "app"), repository(tmp_path / "library")
    add_submodule(outer, library, path)
    add_submodule(Sandbox(outer.root / path), library, "deep")
    root, _, notices = found_from(outer.root / path)
    assert (root, len(notices)) == (outer.root / path, 1)

    outer.write_lessons("# Lessons\n")
    assert found_from(outer.root / path / "deep/src") == (outer.root, f"{path}/deep/src", [])
