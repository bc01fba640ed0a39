import re
import tomllib

import pytest

from recall import MemError, Memory
from tests.support import PASS


@pytest.fixture
def memory(project):
    memory = Memory(project.root)
    memory.init(layout="files")
    return memory


def test_branches_that_do_the_same_on_one_day_merge_without_the_union_driver(project, memory):
    old, dusty = project.remember("Use cookies"), project.remember("Use tabs")
    project.commit()
    project.write(".git/info/attributes", "* merge=text\n")
    added = []
    for branch in ("left", "right"):
        project.git("checkout", "-q", "-b", branch, "main")
        added.append(project.remember("Lift slowly", f"Said on the {branch}."))
        memory.retire([old, dusty], reason=branch)
        memory.retire(dusty, undo=True)
        memory.retire([old, dusty])
        memory.handoff("cranes", summary=branch)
        project.commit()
    project.git("merge", "-q", "left", "-m", "Merge")
    assert project.standing("lift cookies") == {**dict.fromkeys(added, "unverified"), old: "retired"}
    memory.retire(old, undo=True)
    assert project.standing("cookies") == {old: "unverified"}


@pytest.mark.parametrize("title", ["(async) A decision on context", "../../x", "状" * 200, "?!", "YYYY-MM-DD template"])
def test_a_file_is_one_entry_of_its_type_whatever_it_holds(project, memory, title):
    body = "---\ntype: x\n---\n# One\n## 2026-01-01 Two\n- a\n- b\n### Three\n#### Four\n```\nopen"
    written = memory.add_entry("pattern", title, body=body).written
    assert re.fullmatch(rf"\.agents/memory/patterns/\d{{4}}-\d\d-\d\d-[\w-]*{written.id}\.md", written.source_file)
    assert [(entry.id, entry.type, entry.ref) for entry in memory.entries()] == [(written.id, "pattern", title)]
    assert memory.add_entry("pattern", title, body=body).duplicate


def test_old_entries_stay_and_both_layouts_read_as_one(project):
    memory = Memory(project.root)
    old = project.remember("Round totals")
    log = project.read(".agents/memory/lessons.md")
    memory.init(layout="files")
    assert project.remember("Round totals") == old
    new = [project.remember(title) for title in ("Zero the scales", "Weigh twice", "Lift slowly")]
    assert project.read(".agents/memory/lessons.md") == log
    assert [line.split()[1] for line in memory.brief(budget=1000).sections["entries"]][:2] == new[:0:-1]
    project.write("crane.py", "LOAD = 1\n")
    memory.verify("lift", PASS, scope=["crane.py"])
    memory.accept("lift")
    named = {"file": ".agents/memory/lessons.md", "heading": "Lift slowly"}
    memory.observe({"runId": "local", "taskId": "lift", "memory": named, "scope": ["crane.py"], "interpretation": "x"})
    assert project.standing("lift") == {new[2]: "accepted-current"}
    memory.init(layout="logs")
    assert project.remember("Lift slowly") == new[2]


@pytest.mark.parametrize(
    ("remote", "suggested"),
    [("git@github.com:a/b.git", "files"), ("https://github.com/a/b", "files"), ("https://notgithub.com/a/b", None)],
)
def test_init_suggests_the_layout_for_github(project, remote, suggested):
    project.commit()
    project.git("remote", "add", "origin", remote)
    assert Memory(project.root).init().suggested_layout == suggested
    Memory(project.root).init(layout="files")
    assert Memory(project.root).init().suggested_layout is None


@pytest.mark.parametrize("opening", ["---\ntags: [a]\n---\n### ", "<!-- markdownlint-disable -->\n### ", "# "])
def test_files_that_a_person_has_dressed_up_mean_the_same(project, memory, opening):
    entry = project.remember("Use cookies")
    memory.retire(entry)
    memory.retire(entry, undo=True)
    for file in project.root.glob(".agents/memory/*/*.md"):
        file.write_bytes(file.read_bytes().replace(b"### ", opening.encode(), 1))
    assert project.standing("cookies") == {entry: "unverified"}


def test_the_setting_stays_outside_the_example_table_when_that_is_taken_in(project, memory):
    settings = project.read(".agents/memory/config.toml").replace("# [checks]\n# ", "[checks]\n")
    assert (tomllib.loads(settings)["layout"], list(tomllib.loads(settings)["checks"])) == ("files", ["unit"])


def test_an_unknown_layout_is_refused(project):
    with pytest.raises(MemError, match="Use one of: logs, files"):
        Memory(project.root).init(layout="folders")
