"""The installed command: what it prints, and how it exits."""

import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from recall import Memory
from tests.support import MEM, Sandbox

posix_only = pytest.mark.skipif(os.name != "posix", reason="Needs a pseudo-terminal.")
LESSONS = "### Copy cached values\nCallers changed the shared list.\n<!-- mem:id 0123456789ab -->\n"


def on_terminal(project, *command, **variables):
    ours, theirs = os.openpty()
    env = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | variables
    output = b""
    with subprocess.Popen(command, cwd=project.root, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # Linux ends a terminal's output with an error.
            while chunk := os.read(ours, 65536):
                output += chunk
    os.close(ours)
    return output.decode()


def test_from_init_to_show(project):
    project.write("docs/adr/0001-queue.md", "# 1. Use a queue\n\n## Context\nBursts.\n")
    assert "mem source add docs/adr" in project.run("init").stdout
    assert project.run("source", "add", "docs/adr").stdout == "Added docs/adr: 1 entry.\n"
    assert project.json("source", "list")["results"] == [
        {"path": "docs/adr", "external": False, "exclude": [], "shape": "auto"}
    ]
    words = "remember", "pattern", "Drain first", "--body", "-", "--field", "Why=a=b"
    written = project.json(*words, stdin="Then stop.\n", cwd="docs")["written"]
    assert project.json("show", written["id"][:6])["text"] == "Drain first\nThen stop.\n\n- **Why**: a=b"
    assert [row["ref"] for row in project.json("list")["results"]] == ["Drain first", "1. Use a queue"]
    project.run("source", "remove", "docs/adr")
    assert project.run("index", "--rebuild").stdout == "Indexed 1 entry.\n"


def test_piped_output_is_plain(project):
    project.write_lessons(LESSONS)
    assert project.run("recall", "shared", "list").stdout == (
        "[unverified] Copy cached values\n"
        "    0123456789ab  .agents/memory/lessons.md:1\n"
        "    Callers changed the shared list.\n\n"
    )
    explained = project.run("recall", "shared", "--explain").stdout
    assert re.search(r"\n    score \d\.\d\d = \(entry \d\.\d\d \+ passage \d\.\d\d", explained)


@posix_only
def test_a_terminal_gets_highlights_unless_it_declines(project):
    project.write_lessons(LESSONS)
    assert "the \x1b[1;33mshared\x1b[0m list" in on_terminal(project, MEM, "recall", "share")
    assert "\x1b" not in on_terminal(project, MEM, "recall", "share", NO_COLOR="1")


@posix_only
def test_only_long_work_gets_a_progress_bar(project):
    script = (
        "import sys, time; from recall.cli.progress import ProgressBar\n"
        "now = 0; time.monotonic = lambda: now\n"
        "with ProgressBar('Indexing') as bar: now = float(sys.argv[1]); bar(1, 2)"
    )
    assert on_terminal(project, sys.executable, "-c", script, "0.3") == ""
    assert "Indexing" in on_terminal(project, sys.executable, "-c", script, "0.5")


@pytest.mark.parametrize("filler", ["Other words. " * 60, "缓存失效时先清理" * 60], ids=["spaced", "unspaced"])
def test_the_snippet_shows_the_match(project, filler):
    project.write_lessons(f"### Notes\n{filler}索引{filler}\n")
    assert "索引" in project.run("recall", "索引").stdout


@posix_only
def test_an_entry_cannot_drive_the_terminal_or_claim_a_status(project):
    text = "### [verified] Cache \x1b[2J[bold]x[/bold]\nCache \x1b]0;title\x07 \x9b31m \u202e\n"
    project.write(".agents/memory/a\n[verified] b/lessons.md", text)
    for words in (["recall", "cache"], ["list"]):
        shown = project.run(*words).stdout
        assert "[unverified] [verified] Cache \\x1b[2J[bold]x[/bold]" in shown
        assert "\n[verified]" not in shown
    (row,) = project.json("list")["results"]
    assert row["text"] == text[4:-1]
    for words in (["recall", "cache"], ["show", row["id"]], ["list", "--json"]):
        assert not set("\x1b\x07\x9b\u202e") & set(project.run(*words).stdout)


@pytest.mark.parametrize(
    "variables",
    [{"PYTHONIOENCODING": "cp1252"}, {"LC_ALL": "C"}, {"LC_ALL": "C", "PYTHONUTF8": "0"}],
    ids=str,
)
def test_text_makes_the_round_trip_in_any_locale(project, variables):
    text, env = "Đường → 索引", os.environ | variables
    project.write("索引", "A file with the query's name.")
    project.run("remember", "pattern", text, "--body", "-", stdin=text, env=env)
    found = project.json("recall", "索引", env=env)
    assert (found["query"], found["results"][0]["text"]) == ("索引", f"{text}\n{text}")
    assert text in project.run("show", text, env=env).stdout


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["recall", " "], 1, "The query is blank"),
        (["show", "nothing"], 1, "No entry has"),
        (["list", "-d", "nowhere"], 1, "There is no folder"),
        (["source", "add", "nowhere"], 1, "nowhere"),
        (["recall", "x", "--ranking", "best"], 2, "invalid choice"),
        (["remember", "lesson", "x", "--field", "Why"], 2, "NAME=VALUE"),
        (["recal"], 2, "Did you mean: mem recall"),
    ],
)
def test_a_failure_has_its_status_and_one_message(project, words, status, message):
    done = project.run(*words, status=status)
    assert done.stdout == ""
    assert message in done.stderr
    assert message in project.json(*words, status=status)["error"]


def test_no_hits_is_a_success(project):
    project.write_lessons(LESSONS)
    assert project.run("recall", "platypus").stdout == "No hits among 1 entry.\n"


def test_a_type_that_no_entry_has_is_pointed_out(project):
    project.write_lessons(LESSONS)
    for words in (["list"], ["recall", "cache"]):
        assert "The types here: lesson." in project.run(*words, "--type", "lessons").stderr


def test_index_fails_where_recall_falls_back(project, tmp_path):
    project.write_lessons(LESSONS)
    (tmp_path / "cache").write_text("a file")
    assert "without an index" in project.run("recall", "cache").stderr
    assert "MEM_CACHE_DIR" in project.refusal("index")


@pytest.mark.parametrize(
    "line", ["recall cache", "recall cache --json --ranking evidence --limit 3 -d .", "hook prompt"]
)
def test_a_plain_recall_and_a_hook_load_nothing_heavy(project, line):
    project.write_lessons(LESSONS)
    project.run("index")
    loaded = modules_loaded(project, line)
    assert "recall.entries.view" in loaded
    assert {"numpy", "rich", "tomlkit", "rank_bm25", "typer"}.isdisjoint(loaded)


def test_only_the_chosen_command_is_imported(project):
    for line, chosen in (("--help", set()), ("source list", {"recall.cli.commands.source"})):
        loaded = modules_loaded(project, line)
        assert {name for name in loaded if name.startswith("recall.cli.commands.")} == chosen
        assert "rich" not in loaded


def modules_loaded(project, line):
    probe = "import sys, recall.cli; recall.cli.main(); print(*sys.modules, file=sys.stderr)"
    command = [sys.executable, "-c", probe, *line.split()]
    done = subprocess.run(command, cwd=project.root, input='{"prompt": "cache"}', capture_output=True, text=True)
    return set(done.stderr.split())


@pytest.mark.parametrize(
    ("line", "status"), [("recall cache", 0), ("list", 0), ("brief", 0), ("room list", 0), ("show nothing", 1)]
)
def test_a_memory_above_the_repository_is_named_once(project, line, status):
    project.write_lessons(LESSONS)
    Sandbox(project.root / "inner").commit()
    (notice,) = Memory.around(project.root / "inner").notices
    assert project.run(*line.split(), cwd="inner", status=status).stderr.count(f"warning: {notice}") == 1
    assert project.json(*line.split(), cwd="inner", status=status)["warnings"].count(notice) == 1
