import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from recall import Memory
from tests.recall.hooks.clients import Claude, Codex, called
from tests.support import PASS

FIX = "    tokenize = quote(tokenize)\n"
UNDO = ("src/db.py", FIX, "")
ELSEWHERE = ("src/db.py", "len(rows)", "len(list(rows))")
GUARD = "tests/test_db.py::test_quotes"


def test_undoing_a_fix_gives_the_lesson_what_changed_its_guards_and_the_command_once(agent, lesson):
    assert agent.edit(*ELSEWHERE) == ""
    said = agent.edit(*UNDO)
    assert f"[stale-outcome-source] {lesson}" in said
    assert "Or it is an SQL injection." in said
    assert f"Guards: {GUARD}. Warning: Changed since its proof: src/db.py::create. Next: mem recheck " in said
    assert agent.edit("src/db.py", "CREATE", "MAKE") == ""
    assert agent.read("src/db.py") == ""
    assert agent.hook("prompt", prompt="Quote the tokenize argument") == ""


def test_an_edit_elsewhere_does_not_raise_a_lesson_that_was_stale_before(agent, lesson):
    agent.project.replace(*UNDO)
    assert agent.edit(*ELSEWHERE) == ""


def test_long_guards_are_counted_and_not_cut_short(claude, lesson):
    project, names = claude.project, [f"test_{letter * 70}" for letter in "abc"]
    project.write("tests/test_long.py", "".join(f"def {name}():\n    assert 1\n" for name in names))
    guards = [f"tests/test_long.py::{name}" for name in names]
    entry = project.remember("Count lazily", "Rows may be many.")
    Memory(project.root).prove(entry, PASS, scope=["src/db.py::count"], guards=guards)
    assert f"Guards: {guards[0]}, {guards[1]} and 1 more." in claude.edit(*ELSEWHERE)


def test_a_comment_is_no_change(agent, lesson):
    assert agent.edit("src/db.py", FIX, f"    # Why.\n{FIX}") == ""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('{tokenize}"\n', '{tokenize}"\n\n    # More.\n    drop()\n'),
        ('{tokenize}"\n', '{tokenize}" + tail\n'),
        ("def create", "@cached\ndef create"),
        ("def create", "async def create"),
        ("len(rows)\n", "len(rows)\n\n\ndef create():\n    pass\n"),
    ],
)
@pytest.mark.parametrize("session", ["one", "another"])
def test_a_change_at_a_symbols_edge_is_seen_after_a_silent_edit(claude, lesson, old, new, session):
    assert claude.edit("src/db.py", "import re", "import os") == ""
    assert lesson in Claude(claude.project, session).edit("src/db.py", old, new)


def test_what_one_conversation_was_told_does_not_silence_another(claude, lesson):
    other = claude.project.remember("Count lazily", "See `src/db.py::count`.")
    time.sleep(0.03)
    assert other in claude.edit(*ELSEWHERE)
    assert other in Claude(claude.project, "another").edit("src/db.py", "list(rows)", "tuple(rows)")


def test_putting_code_back_as_another_conversation_saw_it_is_a_change(agent, lesson):
    assert Claude(agent.project, "another").edit(*ELSEWHERE) == ""
    agent.project.replace("src/db.py", "CREATE", "MAKE")
    assert lesson in agent.edit("src/db.py", "MAKE", "CREATE")


def test_a_symbol_that_moves_in_beside_proved_code_is_seen_by_the_next_conversation(claude, lesson):
    project, function = claude.project, "\n\ndef shorten(text):\n    return text[:80]\n"
    project.write("src/other.py", f"LIMIT = 1\n{function}")
    moved = project.remember("Cut at 80", "In `src/other.py::shorten`.")
    project.commit()
    time.sleep(0.03)
    assert claude.edit(*ELSEWHERE) == ""
    project.write("src/other.py", "LIMIT = 1\n")
    project.write("src/db.py", project.read("src/db.py") + function)
    assert moved in Claude(project, "another").edit("src/db.py", "80", "90")


def test_a_read_gives_three_titles_and_the_text_is_still_news(agent, lesson):
    for number in range(4):
        agent.project.remember(f"Note {number}", "The secret of `src/db.py`.")
    said = agent.read("src/db.py")
    assert said.count("\n[") == 3
    assert f"[checked] {lesson}" in said
    assert "2 more: mem recall --path src/db.py" in said
    assert "secret" not in said
    assert agent.edit(*ELSEWHERE).count("The secret of") == 4


def test_the_prompt_warns_of_what_was_given_as_holding_and_has_changed(claude, lesson):
    assert f"[checked] {lesson}" in claude.hook("session-start")
    assert claude.hook("prompt", prompt="Quote the tokenize argument") == ""
    assert claude.read("src/db.py") == ""
    claude.project.replace(*UNDO)
    assert "SQL injection. | Warning: Changed since" in claude.hook("prompt", prompt="Quote the tokenize argument")


def test_a_brief_is_not_repeated_on_resuming_and_is_owed_after_geminis_clear(claude, lesson):
    assert lesson in claude.hook("session-start", source="startup")
    assert claude.hook("session-start", source="resume") == ""
    assert claude.hook("session-start", source="clear", timestamp="now") == ""
    assert lesson in claude.hook("prompt", prompt="hello")
    assert claude.hook("prompt", prompt="hello") == ""


def test_a_failing_guard_is_news_even_after_the_warning(agent, lesson):
    agent.edit(*UNDO)
    assert agent.run("pytest", "FAILED tests/test_db.py::test_count - assert 0", 1) == ""
    assert agent.run("pytest", "FAILED tests/test_x.py::test_quotes - assert 0", 1) == ""
    said = agent.run("pytest", f"FAILED {GUARD}[a b] - assert 0", 1)
    assert f"{GUARD} just failed: the fix was undone, or the lesson no longer holds" in said
    assert agent.run("pytest -x", f"FAILED {GUARD} - assert 1", 1) == ""


@pytest.mark.parametrize(
    "output",
    [
        "FAIL: test_quotes (tests.test_db.test_quotes)",
        "\x1b[31m____ test_quotes ____\x1b[0m\n1 failed",
        "test_db.py::test_quotes FAILED [50%]",
    ],
)
def test_a_guard_is_known_however_the_runner_spells_it_and_through_a_pipe(claude, lesson, output):
    assert lesson in claude.run("python -m pytest 2>&1 | tail -20", output)


def test_only_an_entry_that_holds_the_very_error_is_given(agent, lesson):
    holder = agent.project.remember("Close cursors", "Or you get `database table is locked` on Windows.")
    agent.project.remember("A locked table", "The database has a table which is locked at night.")
    error = "Traceback (most recent call last):\nsqlite3.OperationalError: database table is locked"
    assert agent.run("grep -r locked logs", error) == ""
    assert agent.run("python app.py", "ValueError: the table is not in the database", 1) == ""
    said = agent.run("python app.py", error, 1)
    assert holder in said
    assert said.count("\n[") == 1


@pytest.mark.parametrize(
    ("tool", "given"),
    [
        ("Write", {"file_path": "src/db.py", "content": "…"}),
        ("write_file", {"file_path": "src/../src/db.py", "content": "…"}),
        ("MultiEdit", {"file_path": "src/db.py", "edits": [{"old_string": FIX, "new_string": ""}]}),
        ("Bash", {"command": "cd src && sed -i '/quote/d' db.py"}),
        ("Bash", {"command": "cat > src/db.py <<'END'\ncat it's\nEND"}),
    ],
)
def test_an_edit_that_tells_nothing_of_the_earlier_text_is_still_judged(claude, lesson, tool, given):
    claude.project.replace(*UNDO)
    assert lesson in claude.hook("tool", **called("PostToolUse", tool, given, {}))


def test_a_patch_of_several_files_from_a_subfolder(project, lesson):
    other = project.remember("Keep the limit low", "See `src/other.py`.")
    (project.root / "src/db.py").unlink()
    project.write("src/other.py", "LIMIT = 2\n")
    patch = (
        "*** Begin Patch\n*** Delete File: db.py\n*** Update File: other.py\n@@\n-LIMIT = 1\n+LIMIT = 2\n*** End Patch"
    )
    call = called("PostToolUse", "apply_patch", {"command": patch}, "")
    said = Codex(project).hook("tool", **call, cwd=str(project.root / "src"))
    assert lesson in said
    assert other in said


def test_a_file_outside_the_project_is_nothing_to_it(claude, lesson):
    claude.project.write("../elsewhere/src/db.py", FIX)
    assert claude.edit("../elsewhere/src/db.py", FIX, "") == ""
    assert claude.read("../elsewhere/src/db.py") == ""


def test_a_subagent_is_told_for_itself(claude, lesson):
    assert lesson in claude.read("src/db.py")
    assert lesson in claude.read("src/db.py", agent_id="helper")
    assert claude.read("src/db.py", agent_id="helper") == ""


def test_a_hand_edit_of_the_memory_shows_at_once(claude, lesson):
    assert claude.read("src/other.py") == ""
    claude.project.write(".agents/memory/more/lessons.md", "### Keep the limit low\nSee `src/other.py`.\n")
    assert "Keep the limit low" in claude.read("src/other.py")


def test_of_hooks_that_run_side_by_side_one_speaks(claude, lesson):
    claude.project.run("index")
    given = json.dumps(claude.payload(**claude.editing(*UNDO)))
    Claude(claude.project, "warm").read("src/db.py")
    with ThreadPoolExecutor() as pool:
        answers = pool.map(lambda _: claude.project.run("hook", "tool", stdin=given).stdout, range(3))
    assert sum(lesson in answer for answer in answers) == 1


@pytest.mark.parametrize("event", ["tool", "prompt", "session-start"])
def test_each_hook_has_two_off_switches(project, lesson, monkeypatch, event):
    def speaks(session):
        claude = Claude(project, session)
        return bool(claude.hook(event, prompt="Quote the tokenize argument", **claude.reading("src/db.py")))

    monkeypatch.setenv("MEM_HOOKS_OFF", f"stop,{event}")
    assert not speaks("a")
    monkeypatch.setenv("MEM_HOOKS_OFF", "stop")
    assert speaks("b")
    project.write(".agents/memory/config.toml", f"[hooks]\n{event} = false\n")
    assert not speaks("c")


def test_silence_loads_none_of_the_library(claude, lesson):
    claude.read("src/db.py")
    time.sleep(0.03)
    calls = [
        lambda: claude.reading("src/db.py"),
        lambda: claude.editing(*ELSEWHERE),
        lambda: claude.editing("src/db.py", "list(rows)", "tuple(rows)") | {"session_id": "another"},
        lambda: claude.editing("src/other.py", "1", "2"),
        lambda: claude.running("pytest -q", "2 passed", 0),
        lambda: claude.running("grep cursor src/other.py", "", 1),
        lambda: claude.running("./build.sh", "Permission denied", 126),
    ]
    for call in calls:
        given, env = json.dumps(claude.payload() | call()), os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
        done = claude.project.run("hook", "tool", stdin=given, env=env)
        loaded = {line.rpartition("|")[2].strip() for line in done.stderr.partition(" site\n")[2].splitlines()}
        assert "recall.hooks.watch" in loaded
        assert loaded.isdisjoint({"recall.memory", "typing", "pathlib", "hashlib"})
        assert done.stdout == ""


def test_input_past_the_limit_is_named(project):
    done = project.run("hook", "tool", stdin=json.dumps({"tool_response": "x" * 17 * 2**20}))
    assert "limit of 16 MiB" in done.stderr
    assert done.stdout == ""
