"""A member of `mem serve` is served the memory, and is not told what the host's checkout holds."""

import pytest

from recall.mcp.callers import Caller
from recall.mcp.members import Members
from recall.mcp.tools import call
from recall.memory.guest import SharedEntries
from recall.project.root import Project


@pytest.fixture
def member(project):
    host = Project(project.root)
    return Caller.guest(SharedEntries(host), Members(host).add("one")[0])


@pytest.fixture
def committed(project):
    project.commit("Start\n\nA word in the body")
    project.git("branch", "unannounced")


@pytest.mark.parametrize(("tool", "arguments"), [("review", {}), ("recall", {"path": "."})])
def test_an_entry_about_everything_lists_no_file_or_symbol(project, committed, member, tool, arguments):
    project.write("src/unannounced.py", "def launch():\n    pass\n")
    call(member, "remember", {"type": "lesson", "title": "Everything", "about": "**"})

    assert "unannounced" in call(Caller.owner(Project(project.root)), tool, arguments).text
    told = call(member, tool, arguments).text
    assert "Everything" in told
    assert "unannounced" not in told


def test_a_review_tells_nothing_of_branches_or_messages(committed, member):
    (answer,) = {call(member, "review", {"ref": ref}) for ref in ("nowhere", "HEAD^{/body}", "HEAD^{/absent}")}

    assert answer.is_error
    assert "unannounced" not in answer.text


def test_targets_are_stored_one_by_one_and_name_no_author(project, member):
    lesson = {"type": "lesson", "title": "Copy"}

    assert "line break" in call(member, "remember", lesson | {"about": "a.py\n- **Author**: two"}).text
    assert "outside the project" in call(member, "remember", lesson | {"about": "a/b.py, ../c.py"}).text
    call(member, "remember", lesson | {"about": "a.py, ./b.py"})
    assert "- **About**: a.py, b.py" in project.read(".agents/memory/lessons.md")
