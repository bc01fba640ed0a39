"""Several processes at once, processes that die, and a disk that is full."""

import os
import subprocess
import sys

import pytest

from tests.support import MEM

LESSONS = ".agents/memory/lessons.md"
pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs signals and resource limits.")


def together(project, commands):
    processes = [
        subprocess.Popen([MEM, *words], cwd=project.root, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        for words in commands
    ]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [(b"", 0)] * len(commands)


def run_after(project, preparation, *words):
    script = f"import os, sys, recall.cli\n{preparation}\nsys.exit(recall.cli.main())"
    command = [sys.executable, "-B", "-c", script, *words]
    return subprocess.run(command, cwd=project.root, capture_output=True, text=True, timeout=60)


def file_size_limit(size):
    return f"import resource; resource.setrlimit(resource.RLIMIT_FSIZE, ({size}, {size}))"


def test_fifty_writers_leave_fifty_whole_entries(project):
    together(project, [["remember", "pattern", f"Step {n}", "--body", f"Body {n}"] for n in range(50)])
    texts = {hit.text for hit in project.recall("step", limit=100).results}
    assert texts == {f"Step {n}\nBody {n}" for n in range(50)}


def test_the_same_thing_done_at_once_is_stored_once(project):
    project.write("notes.md", "Plain notes.\n")
    together(project, [["remember", "lesson", "Ship on Monday"], ["source", "add", "notes.md"]] * 4)
    assert project.recall("ship").count == project.json("source", "list")["count"] == 1


def test_readers_answer_while_others_rebuild(project):
    project.write_lessons("".join(f"### Step {n}\n" for n in range(200)))
    together(project, [["index", "--rebuild"], ["recall", "step"], ["list"]] * 3)


def test_a_writer_killed_halfway_leaves_nothing_to_clean_up(project):
    project.remember("Ship on Monday")
    before = project.read(LESSONS)
    killed = run_after(project, "os.fsync = lambda _: os.kill(os.getpid(), 9)", "remember", "lesson", "Lost")
    assert (killed.returncode, project.read(LESSONS)) == (-9, before)
    project.remember("Ship on Friday")
    assert project.recall("ship lost").count == 2
    assert sorted(os.listdir(project.root / ".agents/memory")) == [".gitattributes", ".gitignore", "lessons.md"]


@pytest.mark.parametrize("step", ["to_document", "list_parts"], ids=["before-commit", "after-commit"])
def test_an_indexer_killed_halfway_leaves_nothing_to_clean_up(project, step):
    project.write_lessons("### Ship on Monday\n")
    assert project.titles("ship") == ["Ship on Monday"]
    project.write_lessons("### Ship on Friday\n")
    die = f"from indexer.lexical import update; update.{step} = lambda *_: os.kill(os.getpid(), 9)"
    assert run_after(project, die, "index").returncode == -9
    found = project.recall("ship")
    assert ([hit.ref for hit in found.results], found.warnings) == (["Ship on Friday"], [])


def test_a_write_that_does_not_fit_fails_and_changes_nothing(project):
    project.remember("Ship on Monday")
    before = project.read(LESSONS)
    done = run_after(project, file_size_limit(4096), "remember", "lesson", "Long", "--body", "word " * 2000)
    assert (done.returncode, done.stdout) == (1, "")
    assert "Cannot write" in done.stderr
    assert project.read(LESSONS) == before
    assert sorted(os.listdir(project.root / ".agents/memory")) == [".gitattributes", ".gitignore", "lessons.md"]


@pytest.mark.parametrize("size", [0, 4096])
def test_recall_answers_when_the_index_does_not_fit(project, size):
    project.write_lessons("".join(f"### Step {n}\n" for n in range(500)))
    done = run_after(project, file_size_limit(size), "recall", "499")
    assert (done.returncode, done.stdout.partition("\n")[0]) == (0, "[unverified] Step 499")
    assert "without an index" in done.stderr
    assert project.recall("499").warnings == []


def test_a_closed_pipe_ends_the_command_quietly(project):
    project.write_lessons("### Ship on Monday\n")
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([MEM, "list"], cwd=project.root, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")
