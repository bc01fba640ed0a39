"""The index is a cache: it follows the files, and its loss or damage costs only time."""

import os
import random
import shutil

import pytest

from indexer.lexical import manifest
from recall import Memory
from recall.entries.view import open_view
from recall.project.root import Project
from tests.support import Sandbox

WORDS = ["cache", "queue", "retry", "max_retries", "café", "索引", "C++", "deploy", "lock", "the"]


def test_a_file_swapped_for_one_of_the_same_size_and_time_is_seen(project):
    memory = Memory(project.root)
    lessons = project.write_lessons("### Ship on Monday\n")
    for day in ("Friday", "Sunday", "Monday"):
        assert memory.recall("ship").count == 1
        before = lessons.stat()
        draft = project.write("draft", f"### Ship on {day}\n")
        os.utime(draft, ns=(before.st_atime_ns, before.st_mtime_ns))
        draft.replace(lessons)
        assert [hit.ref for hit in memory.recall("ship").results] == [f"Ship on {day}"]


def test_a_running_reader_follows_another_ones_rebuild(project):
    memory = Memory(project.root)
    project.write_lessons("### Ship on Monday\n")
    assert memory.recall("monday").count == 1
    project.write_lessons("### Ship on Friday\n")
    open_view(Project(project.root), rebuild=True)
    assert (memory.recall("monday").count, memory.recall("friday").count) == (0, 1)


def swap_kind(path):
    if path.is_dir():
        shutil.rmtree(path)
        path.write_text("a file")
    else:
        path.unlink()
        path.mkdir()


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.unlink(),
        lambda path: path.write_bytes(b""),
        lambda path: path.write_bytes(b"x" * path.stat().st_size),
        swap_kind,
    ],
    ids=["deleted", "emptied", "overwritten", "folder"],
)
@pytest.mark.parametrize("part", ["manifest", "meta.json", "*.store", "*.term"])
def test_a_damaged_index_is_rebuilt(project, part, damage):
    project.write_lessons("### Ship on Monday\n")
    project.run("index")  # In another process: this one could still have the file mapped when it is cut short.
    damage(next(Project(project.root).cache.rglob(part)))
    assert project.recall("ship") == project.recall("ship", no_index=True)
    assert project.titles("ship") == ["Ship on Monday"]


def test_a_file_in_place_of_the_index_is_replaced(project):
    project.write_lessons("### Ship on Monday\n")
    before = project.recall("ship")
    swap_kind(next(Project(project.root).cache.rglob("tantivy")))
    assert project.recall("ship") == before


def test_an_index_of_another_version_is_rebuilt(project, monkeypatch):
    project.write_lessons("### Ship on Monday\n")
    before = project.recall("ship")
    old_part = next(Project(project.root).cache.rglob("*.store"))
    monkeypatch.setattr(manifest, "INDEX_VERSION", "later")
    assert project.recall("ship") == before
    assert not old_part.exists()


def test_the_files_answer_where_no_cache_can_be_written(project, tmp_path):
    (tmp_path / "cache").write_text("a file")
    project.remember("Ship on Monday", type="pattern")
    found = project.recall("ship")
    assert [hit.ref for hit in found.results] == ["Ship on Monday"]
    assert "read without an index" in found.warnings[0]


def test_progress_is_reported_within_one_long_file(project):
    project.write_lessons("".join(f"### Step {number}\n" for number in range(1000)))
    shares = []
    open_view(Project(project.root), progress=lambda done, total: shares.append(done / total))
    assert shares == sorted(shares)
    assert 0.7 < shares[-1] <= 1


def test_no_index_writes_no_cache(project, tmp_path):
    project.write_lessons("### Ship on Monday\n")
    assert project.titles("ship", no_index=True) == ["Ship on Monday"]
    assert not (tmp_path / "cache").exists()


def test_projects_of_one_name_are_kept_apart(tmp_path):
    first, second = Sandbox(tmp_path / "a/api"), Sandbox(tmp_path / "b/api")
    first.write_lessons("### Ship on Monday\n")
    second.write_lessons("### Ship on Friday\n")
    assert second.titles("ship") == ["Ship on Friday"]
    open_view(Project(first.root), rebuild=True)
    assert (first.titles("ship"), second.titles("ship")) == (["Ship on Monday"], ["Ship on Friday"])


def test_worktrees_are_kept_apart(project, tmp_path):
    project.write_lessons("### Ship on Monday\n")
    project.commit()
    project.git("worktree", "add", "-q", tmp_path / "branch")
    branch = Sandbox(tmp_path / "branch")
    branch.write_lessons("### Ship on Friday\n")
    assert (project.titles("ship"), branch.titles("ship")) == (["Ship on Monday"], ["Ship on Friday"])


def test_recall_leaves_a_clone_clean(project):
    project.remember("Ship on Monday")
    project.commit()
    clone = project.clone("clone")
    assert clone.recall("ship").count == clone.recall("ship", ranking="evidence").count == 1
    assert clone.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("seed", range(4))
def test_an_updated_index_a_rebuilt_one_and_none_agree(project, tmp_path, monkeypatch, seed):
    chance = random.Random(seed)

    def words(most):
        return " ".join(chance.choices(WORDS, k=chance.randint(1, most)))

    memory = Memory(project.root)
    files = {f".agents/memory/{name}.md": [] for name in ("patterns", "lessons", "decisions", "old/lessons")}
    for step in range(12):
        path = chance.choice(list(files))
        sections = files[path]
        action = chance.choice(["add", "add", "add", "drop", "shuffle", "delete", "spoil"])
        if action == "add":
            sections += [f"### {words(3)}\n{words(chance.choice([5, 400]))}\n" for _ in range(3)]
        elif action == "drop":
            del sections[:1]
        else:
            chance.shuffle(sections)
        file = project.write(path, b"\0\0\1" if action == "spoil" else "\n".join(sections))
        if action == "delete":
            file.unlink()
        query = words(3)
        updated = memory.recall(query)
        assert updated == memory.recall(query, no_index=True)
        monkeypatch.setenv("MEM_CACHE_DIR", str(tmp_path / f"fresh-{step}"))
        assert updated == project.recall(query)


def test_shifted_entries_keep_their_terms_but_follow_their_group(project):
    items = "".join(f"- Retry the webhook {number} times before giving up.\n" for number in range(5))
    project.write(".agents/memory/notes.md", f"## Billing\n{items}")
    assert project.recall("billing").count == 5

    for text in (f"# Notes\n\n## Billing\n{items}", f"## Shipping\n{items}"):
        project.write(".agents/memory/notes.md", text)
        for query in ("billing", "shipping webhook 3"):
            assert project.recall(query) == project.recall(query, no_index=True)
    assert project.recall("shipping").count == 5
