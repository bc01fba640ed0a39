"""Each limit at its very edge: what is as large as docs/limits.md says is taken, and one more is not.

Where reaching a limit would take too long, it is lowered for the test, and its real value is asserted.
"""

import json
import os
import sys

import pytest

from indexer.base.data import parse_object
from indexer.base.storage import MIB, read_bytes
from recall import MemError, Memory
from recall.code.edits import Edit
from recall.code.globs import matches
from recall.code.history import FixHistory
from recall.code.history import index as history_index
from recall.code.history.steps import Commit, Step
from recall.code.history.steps import steps_of as history_steps
from recall.code.history.wording import wording_of
from recall.code.hunks import hunks_of
from recall.code.trees import File
from recall.hooks.calls import ToolCall
from recall.hooks.failures import failed_tests, plain_lines
from recall.hooks.patches import FileEdit, Replacement
from recall.hooks.payload import Payload
from recall.hooks.shell import steps_of
from recall.hooks.undoing import text_before
from recall.project.root import Project, clean_path
from recall.proving import runners, sources
from recall.proving.checks import checked_timeout
from recall.proving.portable import portable_output
from recall.proving.runners import run_check
from recall.proving.runners.recognition import recognise
from recall.proving.scratch import copying, scratch_copy
from tests.support import PASS


def sparse(project, path, size):
    os.truncate(file := project.write(path, ""), size)
    return file


def lower(monkeypatch, module, name, stated, lowered):
    assert getattr(module, name) == stated
    monkeypatch.setattr(module, name, lowered)


def exclude(project, size):
    project.write("docs/a.md", "# A\n")
    Memory(project.root).sources.add("docs", exclude=["a" * size])


def read_settings(project, size):
    project.write(".agents/memory/config.toml", "#" * size)
    Memory(project.root).sources.list()


REFUSED = {
    "file": (64 * MIB, lambda project, n: read_bytes(sparse(project, "a.md", n))),
    "settings": (MIB, read_settings),
    "nesting": (64, lambda project, n: parse_object('{"a":' * n + "1" + "}" * n, "input")),
    "title": (280, lambda project, n: project.remember("a" * n)),
    "query": (100_000, lambda project, n: project.recall("a" * n)),
    "reason": (500, lambda project, n: Memory(project.root).retire([project.remember("Old")], reason="a" * n)),
    "glob": (500, exclude),
    "path": (2048, lambda project, n: clean_path(("abc/" * n)[: n - 1] + "x", "scope")),
    "name": (255, lambda project, n: clean_path("a" * n, "scope")),
    "note": (65_536, lambda project, n: Memory(project.root).notes.write("a.md", "a" * n)),
    "note's path": (200, lambda project, n: Memory(project.root).notes.write("a" * n, "text")),
    "post": (70_000, lambda project, n: Memory(project.root).rooms.log("installed", "a" * n)),
    "fact": (2000, lambda project, n: Memory(project.root).facts.propose("installed", "a" * n, source="b")),
    "handoff": (100_000, lambda project, n: Memory(project.root).handoff(topic="t", summary="a" * (n - 1))),
    "time": (86_400, lambda project, n: checked_timeout(n)),
}


@pytest.mark.parametrize("name", REFUSED)
def test_one_past_a_limit_is_refused(project, name):
    limit, attempt = REFUSED[name]
    attempt(project, limit)

    with pytest.raises(MemError, match=rf"{limit:,}|is not a path"):
        attempt(project, limit + 1)


def test_a_hooks_input():
    assert Payload.parse(b'{"cwd": "a"}'.ljust(16 * MIB)).folder == "a"
    with pytest.raises(ValueError, match="limit of 16 MiB"):
        Payload.parse(b"{}".ljust(16 * MIB + 1))


def test_the_shell_command_that_a_hook_reads():
    assert [step.program for step in steps_of("pytest".rjust(20_000), ".")] == ["pytest"]
    assert [step.program for step in steps_of("pytest".rjust(20_001), ".")] == ["pytes"]


@pytest.mark.parametrize(("size", "is_whole"), [(200_000, True), (200_001, False)])
def test_the_output_that_a_hook_reads(size, is_whole):
    output = ("a" * 100_000 + "!").ljust(size, "b")
    call = ToolCall(Payload({"tool_name": "Bash", "tool_response": {"stdout": output, "exit_code": 1}}))

    assert ("!" in call.failure) == is_whole


@pytest.mark.parametrize(("count", "is_undone"), [(200, True), (201, False)])
def test_the_hunks_that_a_hook_undoes(count, is_undone):
    edit = FileEdit("a", steps=[Replacement("old\n", "new\n", line=line + 1) for line in range(count)])

    assert text_before(edit, b"new\n" * count) == (b"old\n" * count if is_undone else None)


@pytest.mark.parametrize(("count", "fits"), [(256, True), (257, False)])
def test_the_choices_of_a_glob(count, fits):
    glob = "{" + ",".join(map(str, range(count))) + "}"

    assert all(matches(glob, str(number)) for number in range(count)) == fits


@pytest.mark.parametrize(("lines", "hunks"), [(5000, 2), (5001, 1)])
def test_the_lines_that_a_review_compares(lines, hunks):
    middle = b"".join(b"%d\n" % number for number in range(lines - 2))

    assert len(hunks_of(Edit("a.txt", File(b"a\n%sa\n" % middle), File(b"b\n%sb\n" % middle)))) == hunks


def finding_of(project, command):
    return run_check(command, root=project.root, cwd=".", scope=[], guards=[], timeout=60).finding([])


def test_a_runners_report(project):
    script = "import sys; open(sys.argv[1], 'w').write('<testcase name=\"a\"/>'.ljust(int(sys.argv[2])))"
    within, past = (finding_of(project, [sys.executable, "-c", script, "{junit}", str(64 * MIB + n)]) for n in (0, 1))

    assert (within.result, past.result) == ("passed", "not-run")
    assert "its report is larger than the limit of 64 MiB" in past.cause


@pytest.mark.skipif(sys.platform == "win32", reason="needs a shell script")
def test_the_output_of_a_runner_that_reports_in_it(project, monkeypatch):
    event = json.dumps({"Action": "pass", "Package": "m", "Test": "TestA"})
    lower(monkeypatch, runners, "MAX_TRANSCRIPT_BYTES", 256 * MIB, len(event))
    project.write("go", f"#!/bin/sh\nprintf '%s' '{event}'\n").chmod(0o755)
    assert finding_of(project, ["./go", "test"]).result == "passed"

    project.write("go", f"#!/bin/sh\nprintf '%s ' '{event}'\n")
    assert "its output is larger than the limit" in finding_of(project, ["./go", "test"]).cause


@pytest.mark.parametrize(("name", "stated"), [("MAX_FILES", 50_000), ("MAX_BYTES", 1024 * MIB)])
def test_a_scratch_copy(project, monkeypatch, name, stated):
    lower(monkeypatch, copying, name, stated, 2)
    project.write("a.py", "1")
    project.write("b.py", "2")
    with scratch_copy(Project(project.root)) as scratch:
        assert sorted(os.listdir(scratch.root)) == ["a.py", "b.py"]

    project.write("c.py", "3")
    with pytest.raises(MemError, match="past the limits of a scratch copy"), scratch_copy(Project(project.root)):
        pass


@pytest.mark.parametrize(
    ("name", "stated"),
    [("_MAX_IGNORED_FILES", 2000), ("_MAX_IGNORED_BYTES", 50 * MIB), ("_ALL_IGNORED_BYTES", 200 * MIB)],
)
def test_the_ignored_files_in_a_scratch_copy(project, monkeypatch, name, stated):
    lower(monkeypatch, copying, name, stated, 2)
    project.write(".gitignore", "two\nthree\n")
    for path in ("two/a", "two/b", "three/a", "three/b", "three/c"):
        project.write(path, "1")
    with scratch_copy(Project(project.root)) as scratch:
        assert sorted(os.listdir(scratch.root)) == [".gitignore", "two"]


@pytest.mark.parametrize(("extra", "is_stored"), [(0, True), (1, False)])
def test_the_code_that_a_receipt_stores(project, extra, is_stored):
    project.write("code.txt", "a" * (32_000 + extra))
    project.write("guard.txt", "b" * (256_000 + extra))
    Memory(project.root).prove(project.remember("Cache"), PASS, scope=["code.txt"], guards=["guard.txt"])
    stored = "".join(file.read_text() for file in project.root.glob(".agents/memory/evidence/*.json"))

    assert ("a" * 32_000 in stored, "b" * 256_000 in stored) == (is_stored, is_stored)


def test_the_files_that_a_receipt_stores(project):
    for number in range(101):
        project.write(f"src/{number:03}.txt", f"text of {number}")
    Memory(project.root).prove(project.remember("Cache"), PASS, scope=["src"])
    stored = "".join(file.read_text() for file in project.root.glob(".agents/memory/evidence/*.json"))

    assert stored.count("text of") == sources.MAX_FILES == 100


def functions(count, value):
    return "".join(f"def f{number}():\n    return {value}\n\n\n" for number in range(count))


FIXES = {
    "files": (20, lambda n, value: {"a.py": functions(1, value)} | {f"{i}.txt": str(value) for i in range(n - 2)}),
    "source files": (5, lambda n, value: {f"a{i}.py": functions(1, value) for i in range(n)}),
    "symbols": (12, lambda n, value: {"a.py": functions(n, value)}),
    "lines": (300, lambda n, value: {"a.py": "def f():\n    pass\n" + "    call()\n" * n * value}),
}


@pytest.mark.parametrize(("extra", "found"), [(0, 1), (1, 0)])
@pytest.mark.parametrize("name", FIXES)
def test_the_width_of_a_past_fix(project, name, extra, found):
    limit, files = FIXES[name]
    for value, message in enumerate(["Start", "Fix stale reads"]):
        for path, text in files(limit + extra, value).items():
            project.write(path, text)
        project.write("test_a.py", "def test_a():\n    assert True\n" * value)
        project.commit(message)

    assert len(FixHistory(Project(project.root)).fixes) == found


@pytest.mark.parametrize(("commits", "is_cut"), [(3, False), (4, True)])
def test_the_commits_that_are_searched_for_fixes(project, monkeypatch, commits, is_cut):
    lower(monkeypatch, history_index, "MAX_COMMITS", 5000, 3)
    for _ in range(commits):
        project.commit()

    assert bool(FixHistory(Project(project.root)).warnings) == is_cut


@pytest.mark.parametrize(("count", "steps"), [(20, 1), (21, 21)])
def test_the_branch_that_counts_as_one_change(count, steps):
    line = [Commit(str(n), [str(n - 1)] if n else [], "", "Work") for n in range(count + 1)]
    commits = {commit.id: commit for commit in [*line, Commit("merge", ["0", str(count)], "", "Merge a topic")]}

    assert len(history_steps(commits, "merge")) == steps


@pytest.mark.parametrize(("size", "is_whole"), [(20_000, True), (20_001, False)])
def test_a_commits_message(size, is_whole):
    message = "Fix it\n\n".ljust(size - 1, "a") + "!"

    assert wording_of(Step(Commit("a", ["b"], "", message))).message.endswith("!") == is_whole


@pytest.mark.parametrize(("levels", "cases"), [(50, 1), (51, 0)])
def test_the_nesting_of_a_junit_report(project, levels, cases):
    project.write("junit.xml", "<testsuite>" * levels + '<testcase name="a"/>' + "</testsuite>" * levels)

    assert len(recognise(["other", "{junit}"], project.root, ".").read(project.root, "", [])) == cases


@pytest.mark.parametrize("extra", [0, 1])
def test_the_failures_that_a_hook_reads(extra):
    assert plain_lines("a" * (500 + extra)) == ["a" * 500]
    assert len(failed_tests([f"FAILED a.py::test_{number}" for number in range(200 + extra)])) == 200


@pytest.mark.parametrize(("size", "is_whole"), [(4000, True), (4001, False)])
def test_the_output_that_is_stored(project, size, is_whole):
    stored = portable_output("a" * size, project.root)

    assert (len(stored), stored.startswith("a")) == (4000, is_whole)
