"""How a check runs, and what is kept of it."""

import os
import socket
import sys
import time

import pytest

from recall import MemError, Memory
from tests.support import PASS

TOKEN = "ghp" + "_" + "a1B2" * 9
# The child beats for a bounded time, so that a failure of these tests leaves nothing running for long.
PARENT = """
import os, subprocess, sys, time
beat = "import time\\nfor _ in range(500): open('beats', 'a').write('.'); time.sleep(0.02)"
subprocess.Popen([sys.executable, "-c", beat])
while not os.path.exists("beats"):
    time.sleep(0.01)
time.sleep(float(sys.argv[1]))
"""


@pytest.fixture(autouse=True)
def code(project):
    project.write("cache.txt", "copy on read\n")


def run_script(project, script, *arguments, flags=(), **options):
    project.write("check.py", script)
    words = "verify", "fix", "--scope", "cache.txt", *flags, "--", sys.executable, "check.py", *arguments
    return project.json(*words, **options)["written"]


def prove(project, command):
    return Memory(project.root).prove(project.remember("Copy cached values"), command, scope=["cache.txt"])


def stored(project):
    return "".join(file.read_text("utf-8") for file in project.root.glob(".agents/memory/evidence/*.json"))


def is_beating(project):
    time.sleep(0.1)
    before = project.read("beats")
    time.sleep(0.3)
    return project.read("beats") != before


def test_no_shell_reads_the_command(project):
    words = ["$HOME", "*.txt", "a b", "&&", ">", "out"]

    assert run_script(project, "import sys; print(sys.argv[1:])", *words)["output"] == str(words)


def test_a_check_gets_no_standard_input(project):
    attempt = run_script(project, "import sys; print(repr(sys.stdin.read()))", stdin="meant for mem\n")

    assert attempt["output"] == "''"


def test_a_program_that_does_not_exist_is_a_clear_failure(project):
    assert "could not start" in project.refusal("verify", "fix", "--scope", "cache.txt", "--", "./absent")


def test_the_time_limit_ends_the_check_and_its_children(project):
    attempt = run_script(project, PARENT, "30", flags=["--timeout", "5"], status=1)

    assert attempt["status"] == "timed-out"
    assert not is_beating(project)
    assert "timed out after 5 s" in project.refusal("accept", "fix")


def test_a_child_does_not_outlive_a_check_that_passes(project):
    assert run_script(project, PARENT, "0")["status"] == "passed"
    assert not is_beating(project)


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), 86_401])
def test_an_unusable_time_limit_is_refused(project, timeout):
    entry = project.remember("Copy cached values")

    with pytest.raises(MemError, match="time limit"):
        Memory(project.root).prove(entry, PASS, scope=["cache.txt"], timeout=timeout)


def test_only_the_end_of_a_long_output_is_kept(project):
    output = run_script(project, "print('a line of noise\\n' * 500_000 + '1 passed')")["output"]

    assert len(output) == 4000
    assert output.startswith("…")
    assert output.endswith("a line of noise\n1 passed")


def test_both_streams_are_kept_as_plain_text(project):
    script = r"import os; os.write(1, b'\x1b[32mok\x1b[0m\r\n'); os.write(2, b'bad \xff byte')"

    assert run_script(project, script)["output"] == "ok\nbad \ufffd byte"


def test_a_token_in_the_output_is_masked(project):
    assert run_script(project, f"print('using {TOKEN} now')")["output"] == "using [masked] now"
    assert TOKEN not in stored(project)


def test_a_token_is_masked_where_the_output_is_cut(project):
    run_script(project, f"print('{TOKEN} ' + 'x' * 3980)")

    assert "a1B2" not in stored(project)


def test_the_value_of_a_secret_variable_is_masked(project, monkeypatch):
    monkeypatch.setenv("SHOP_PASSWORD", "plain" + "words")

    assert run_script(project, "import os; print(os.environ['SHOP_PASSWORD'])")["output"] == "[masked]"


def test_a_command_that_holds_a_token_is_refused(project):
    with pytest.raises(MemError, match="credential") as refusal:
        prove(project, [*PASS, TOKEN])

    assert TOKEN not in str(refusal.value) + stored(project)


def test_the_value_of_a_secret_variable_is_not_stored_in_a_command(project, monkeypatch):
    secret = "plain" + "words"
    monkeypatch.setenv("SHOP_PASSWORD", secret)
    project.run("verify", "fix", "--scope", "cache.txt", "--", *PASS, secret, status=None)

    assert secret not in stored(project)


def test_no_record_holds_a_path_of_this_machine(project, tmp_path, home):
    echo = "import os, sys; print(os.getcwd(), sys.executable, *sys.argv[1:])"
    paths = [str(project.root / "cache.txt"), f"--config={home}/settings", (home / "a").as_uri()]
    prove(project, [sys.executable, "-c", echo, *paths, f"PATH={home}/a{os.pathsep}{home}/b"])

    assert "<root>" in stored(project)
    assert tmp_path.name not in stored(project)
    assert os.path.dirname(sys.executable) not in stored(project)


def test_no_interpretation_is_stored_with_the_path_of_the_project(project, tmp_path):
    entry = project.remember("Copy cached values")
    flags = "--scope", "cache.txt", "--interpretation", f"Fixed in {project.root / 'cache.txt'}"
    project.run("prove", entry, *flags, "--", *PASS, status=None)

    assert tmp_path.name not in stored(project)


@pytest.mark.parametrize(
    "command",
    [[sys.executable, "-c", "print('on build' + 'box-7.')"], [*PASS, "--label=buildbox-7"]],
    ids=["output", "command"],
)
def test_no_record_holds_the_host_name(project, monkeypatch, command):
    monkeypatch.setattr(socket, "gethostname", lambda: "buildbox-7")
    prove(project, command)

    assert "buildbox-7" not in stored(project)
