"""The tool hook, which runs after every tool call."""

import json
from collections.abc import Iterator

from benchmarks.processes import Bench, Cost, side_by_side
from benchmarks.speed.measures import Row, Subject

_ENTRIES, _RECEIPTS = 10_000, 1000
_SILENT, _SPEAKING = 3, 7


def tool_hook(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    subject = Subject(bench, "tool-hook", min(entries, _ENTRIES), 200)
    subject.work("receipts", min(entries, _RECEIPTS))
    (subject.root / "src/free.py").write_text("def free():\n    return 0\n")
    partly_proved = subject.root / "src/m4.py"
    partly_proved.write_text(f"def free():\n    return 0\n\n\n{partly_proved.read_text()}")
    git = ("git", "-C", subject.root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    for words in (["init", "-q"], ["add", "src", "tests", ".agents"], ["commit", "-qm", "Start"]):
        bench.run(*git, *words)
    subject.mem("index")

    def hook(session: str, tool: str, given: object, response: object, *, speaks: bool | None) -> Cost:
        payload = {"session_id": session, "tool_name": tool, "tool_input": given, "tool_response": response}
        cost = subject.mem("hook", "tool", stdin=json.dumps({"cwd": str(subject.root), **payload}))
        if speaks is not None and bool(cost.output) != speaks:
            raise SystemExit(f"After {tool} {given}, the hook said: {cost.output or 'nothing'}")
        return cost

    def edit(session: str, path: str, *, speaks: bool | None) -> Cost:
        """Of the file's first function."""
        before = (subject.root / path).read_text()
        (subject.root / path).write_text(before.replace("return ", "return 1 + ", 1))
        return hook(session, "Edit", {"file_path": path}, {"originalFile": before}, speaks=speaks)

    for _ in range(2):  # The first may spend its time on the watch list.
        edit("told", "src/m1.py", speaks=None)
    tests = {"command": "python -m pytest -q"}, {"stdout": "3 passed"}
    error = {"command": "make"}, {"stderr": "error: cannot find the widget library", "exit_code": 2}
    silent = {
        "an unrelated tool": lambda _: hook("one", "Grep", {}, {}, speaks=False),
        "tests that pass": lambda _: hook("one", "Bash", *tests, speaks=False),
        "an edit of a file with no entry": lambda _: edit("one", "src/free.py", speaks=False),
        "an edit whose lesson was given": lambda _: edit("told", "src/m1.py", speaks=False),
        "a new conversation's edit beside proved code": lambda turn: edit(f"beside {turn}", "src/m4.py", speaks=False),
        "an error that no entry holds": lambda turn: hook(f"error {turn}", "Bash", *error, speaks=False),
    }
    failure = {"command": "pytest"}, "FAILED tests/test_m3.py::test_f0 - assert 0"
    speaking = {
        "an edit": lambda turn: edit(f"edit {turn}", "src/m0.py", speaks=True),
        "a read": lambda turn: hook(f"read {turn}", "Read", {"file_path": "src/m2.py"}, {}, speaks=True),
        "a failed guard": lambda turn: hook(f"failure {turn}", "Bash", *failure, speaks=True),
    }
    costs = side_by_side({"pass": lambda _: bench.run(bench.python, "-c", "pass"), **silent, **speaking}, rounds)
    start_up = costs["pass"].seconds
    for name in (*silent, *speaking):
        how, target = ("silent", _SILENT) if name in silent else ("speaking", _SPEAKING)
        yield Row(f"`mem hook tool`, {how} after {name}", costs[name], "`python -c pass`", start_up, target)
