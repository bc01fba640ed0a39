"""A check that starts with a batch file, as `npm` does on Windows."""

import json
import sys

import pytest

from recall.proving.processes.batch import MAX_LINE, batch_line
from recall.proving.runner import run_command

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="needs cmd.exe")


def test_whatever_cmd_could_read_as_syntax_is_quoted():
    line = batch_line(r"C:\Program Files\npx.cmd", ["jest", "a&b", "^(A|B)$", "", "--out=C:\\x\\"])

    assert line == r'cmd.exe /d /v:off /s /c ""C:\Program Files\npx.cmd" jest "a&b" "^(A|B)$" "" "--out=C:\x\\""'


@pytest.mark.parametrize("word", ['a"&calc', "%PATH%", "!PATH!", "a\nb", "a\rb"])
def test_what_no_quotes_can_protect_is_refused(word):
    with pytest.raises(ValueError, match="cannot safely be given"):
        batch_line("npx.cmd", ["jest", word])


def test_the_line_has_the_limit_of_cmd():
    room = MAX_LINE - len(batch_line("npx.cmd", ["a"])) + 1

    assert len(batch_line("npx.cmd", ["a" * room])) == 8191
    with pytest.raises(ValueError, match="8,191 characters"):
        batch_line("npx.cmd", ["a" * (room + 1)])


@on_windows
def test_a_batch_file_on_the_path_is_given_its_words_as_they_are(project, home, monkeypatch):
    project.write("echo.py", "import json, sys; print(json.dumps(sys.argv[1:]))")
    project.write(home / "my tools/runner.cmd", f'@"{sys.executable}" echo.py %*\r\n')
    project.write("runner.cmd", "@echo the project's own\r\n")
    monkeypatch.setenv("PATH", str(home / "my tools"), prepend=";")
    monkeypatch.chdir(project.root)
    words = ["a b", "a&b", "a|b", ">out", "^(A)$", "", "C:\\x\\", "é"]

    assert json.loads(run_command(["runner", *words], project.root, 60).output) == words
    assert run_command(["runner", "%PATH%"], project.root, 60).status == "not-started"
