import os
import re
import subprocess
from contextlib import suppress

import pytest

from tests.support import MEM

pty = pytest.importorskip("pty")


def in_terminal(disk, keys, *words, status=0):
    ours, theirs = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "80"}
    with subprocess.Popen(
        [MEM, *words], cwd=disk.root, stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as mem:
        os.close(theirs)
        os.write(ours, keys.encode() + b"\x04")  # Ctrl-D ends a question that the test did not foresee.
        screen = b""
        with suppress(OSError):
            while chunk := os.read(ours, 65_536):
                screen += chunk
    os.close(ours)
    assert mem.returncode == status, screen
    return re.sub(r"\x1b\[[\d;]*m", "", screen.decode())


@pytest.fixture
def five(disk):
    disk.add({f"{name}/go.mod": "" for name in "abcde"})
    return disk


def test_confirm_edit_skip_and_accept_the_rest(five):
    editing = "e\nBilling\nsleepy\npaused\nSends bills\n\nGin, Cobra\n-\ny\n"
    screen = in_terminal(five, f"y\n{editing}what\ns\na\n", "scan")
    assert re.search(r"Project +Status +Last work +Stack +Card", screen)
    assert "Go (go.mod)" in screen
    assert "The status is one of active, paused, archived." in screen
    assert "Stored 4 cards." in screen
    assert five.listed() == ["a", "Billing", "d", "e"]
    row = five.found("--yes")["b"]
    assert (row["status"], row["description"], row["stack"]) == ("paused", "Sends bills", "Go, Gin, Cobra")


def test_quitting_keeps_the_answers_so_far(five):
    in_terminal(five, "y\n\nq\n", "scan")
    assert five.listed() == ["a"]


def test_an_interruption_stores_nothing(five):
    in_terminal(five, "y\n", "scan", status=130)
    assert not five.brain.exists()


def test_a_projects_own_text_is_inert(disk):
    disk.write("[bold]\x1b[2J:smile:/package.json", '{"description": "\\u001b]0;title\\u0007"}')
    for screen in (in_terminal(disk, "y\n", "scan"), in_terminal(disk, "", "projects")):
        assert "[bold]\\x1b[2J:smile:" in screen
        assert "\x1b" not in screen
