"""A failure of git is never an answer, and another checkout is never the project's code."""

import pytest

from recall import MemError, Memory
from recall.code.changes import targets_of_change
from recall.code.edits import find_change
from recall.project.root import Project
from tests.support import PASS, Sandbox

PRICE = "def total():\n    return 1\n\n\ndef other():\n    return 2\n"


@pytest.fixture
def entry(project):
    project.write("price.py", PRICE)
    project.write("src/gone.py", "")
    project.commit()
    project.git("rm", "-q", "src/gone.py")
    made = project.remember("Layout", "See src/gone.py and lib/old.py")
    project.commit()
    return made


def shallow_clone(project):
    project.git("clone", "-q", "--depth=1", "--no-single-branch", project.root.as_uri(), "../shallow")
    return Sandbox(project.root.parent / "shallow")


def warnings(project):
    return " ".join(project.recall("layout", ranking="evidence").warnings)


def findings(project):
    return {finding.kind: f"{finding.message} {finding.remedy}" for finding in Memory(project.root).health().findings}


def test_dubious_ownership_is_named_and_not_remembered(project, entry, monkeypatch):
    project.replace("price.py", "1", "3")
    with monkeypatch.context() as refused:
        refused.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
        with pytest.raises(MemError, match=r"ownership.*safe\.directory"):
            Memory(project.root).prove(entry, PASS)
        assert "safe.directory" in findings(project)["git"]
        assert "ownership" in warnings(project)
    assert warnings(project).endswith("src/gone.py, which was removed.")
    assert "git" not in findings(project)


def test_a_shallow_clone_is_named_until_it_is_deepened(project, entry):
    project.git("checkout", "-qb", "fix")
    project.replace("price.py", "1", "3")
    project.commit()
    project.git("checkout", "-q", "main")
    project.write("theirs.py", "X = 1\n")
    project.commit()
    project.git("checkout", "-q", "fix")
    clone = shallow_clone(project)
    for since in ("origin/main", "HEAD~1"):
        with pytest.raises(MemError, match=r"shallow clone.*--unshallow"):
            Memory(clone.root).prove(entry, PASS, since=since)
    assert "shallow clone" in warnings(clone)
    assert "--unshallow" in findings(clone)["git"]
    clone.git("fetch", "-q", "--unshallow")
    assert warnings(clone).endswith("src/gone.py, which was removed.")


def test_edits_and_removals_in_a_submodule_are_seen(project, entry):
    library = Sandbox(project.root.parent / "library")
    library.write("tax.py", PRICE)
    library.write("old.py", "")
    library.commit()
    library.git("rm", "-q", "old.py")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", library.root, "lib")
    project.commit()
    assert "lib/old.py, which was removed" in warnings(project)
    project.replace("lib/tax.py", "1", "3")
    opened = Project(project.root)
    assert targets_of_change(opened, find_change(opened)) == (["lib/tax.py::total"], [])


@pytest.mark.parametrize("making", [("worktree", "add", "-q"), ("clone", "-q", ".")])
@pytest.mark.parametrize("scope", ["price.py::total", "price.py"])
def test_another_checkout_is_not_where_code_went(project, entry, making, scope):
    Memory(project.root).prove(entry, PASS, scope=[scope])
    project.git(*making, ".claude/worktrees/x")
    (project.root / "price.py").unlink()
    assert project.standing("layout") == {entry: "stale-outcome-source"}
