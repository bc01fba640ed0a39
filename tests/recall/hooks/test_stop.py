import pytest

from tests.recall.hooks.clients import called
from tests.recall.hooks.test_tool import ELSEWHERE, UNDO

FAILURE = ("pytest", "FAILED tests/test_db.py::test_count - assert 0", 1)


def test_it_asks_once_for_the_guards_of_changed_code(agent, lesson):
    agent.edit(*ELSEWHERE)
    assert agent.stop() == ""
    agent.edit(*UNDO)
    assert agent.stop(stop_hook_active=True) == ""
    assert "tests/test_db.py::test_quotes" in agent.stop()
    agent.hook("session-start", source="compact")
    assert agent.stop() == ""


@pytest.mark.parametrize(
    ("command", "covers"),
    [
        ("pytest", True),
        ("cd tests && X=1 python -m pytest -q test_db.py", True),
        ("uv run pytest --cov src tests -k quotes", True),
        ("python -m unittest tests.test_db", True),
        ("mem recheck", True),
        ("pytest tests/test_db.py::test_count", False),
        ("pytest -k count", False),
        ("pip install pytest", False),
        ("echo pytest", False),
    ],
)
def test_it_knows_whether_a_run_covered_the_guards(claude, lesson, command, covers):
    claude.edit(*UNDO)
    claude.run(command, "ok")
    assert (claude.stop() == "") is covers


def test_a_run_before_the_last_edit_does_not_count(claude, lesson):
    claude.edit(*UNDO)
    claude.run("pytest", "ok")
    claude.edit("src/db.py", "CREATE", "MAKE", agent_id="helper")
    assert lesson in claude.stop()


def test_it_is_silent_once_the_code_is_as_it_was_proved(claude, lesson):
    claude.edit("src/db.py", "CREATE", "MAKE")
    claude.edit("src/db.py", "MAKE", "CREATE")
    assert claude.stop() == ""


def test_it_asks_for_a_lesson_after_a_fix_of_the_source(agent, lesson):
    agent.run(*FAILURE)
    agent.edit(*ELSEWHERE)
    assert agent.stop() == ""
    agent.run("pytest tests/test_db.py::test_quotes", "1 passed")
    assert agent.stop() == ""
    agent.run("pytest", "2 passed")
    assert "(tests/test_db.py::test_count), and nothing was remembered" in agent.stop()


@pytest.mark.parametrize("how", ["test edited", "tool", "file", "off"])
def test_it_asks_for_no_lesson_otherwise(claude, lesson, monkeypatch, how):
    claude.run(*FAILURE)
    claude.edit(*(("tests/test_db.py", "assert 2", "assert 3") if how == "test edited" else ELSEWHERE))
    claude.run("pytest", "2 passed")
    if how == "tool":
        claude.hook("tool", **called("PostToolUse", "mcp__mem__remember", {}, {}))
    if how == "file":
        claude.project.remember("Count lists")
    if how == "off":
        monkeypatch.setenv("MEM_HOOKS_OFF", "stop")
    assert claude.stop() == ""


def test_it_still_asks_with_the_tool_hook_switched_off(claude, lesson, monkeypatch):
    monkeypatch.setenv("MEM_HOOKS_OFF", "tool")
    assert claude.edit(*UNDO) == ""
    assert lesson in claude.stop()
