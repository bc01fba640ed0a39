"""A tool call of Claude Code, Codex or Gemini CLI, in one form."""

import os

from recall.hooks.patches import BEGINNING, FileEdit, Replacement, hunk, hunks, patched_files
from recall.hooks.payload import Payload

_READERS = ("Read", "read_file")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "replace", "write_file")
_SHELLS = ("Bash", "run_shell_command", "shell", "exec_command")
_MAX_OUTPUT = 200_000
# Words of an output that tell of a failure, where no exit code does.
_FAILURE_SIGNS = (
    *("FAIL", "ERROR", "Error:", "error:", "error[", "Exception:", "Traceback (", "panic", "fatal:", " failed"),
    *("not found", "No such file", "denied", "refused", "ERR!"),
)


class ToolCall:
    """Paths are absolute. A tool that is not known does nothing."""

    def __init__(self, payload: Payload) -> None:
        self.reads: list[str] = []
        self.edits: list[FileEdit] = []
        self.failure = ""  # The output of a command that failed.
        self.test_runs: list[tuple[str, list[str]]] = []  # The folder and the runner's arguments.
        self.remembers = False
        self._payload, self._input = payload, payload.part("tool_input")
        self._response = payload.part("tool_response")
        self._folder = os.path.abspath(payload.folder)
        self._has_failed = payload.text("hook_event_name") == "PostToolUseFailure" or bool(self._response.get("error"))
        tool = payload.text("tool_name")
        if tool in _SHELLS:
            self._read_command()
        elif not self._has_failed:
            self._read_tool(tool)

    def _read_tool(self, tool: str) -> None:
        path = self._input.text("file_path", "absolute_path", "notebook_path", "path")
        if tool in _READERS and path:
            self.reads = [os.path.join(self._folder, path)]
        elif tool in _EDITORS and path:
            self.edits = [self._edit(os.path.join(self._folder, path))]
        elif tool == "apply_patch":
            self._read_patch(self._input.text("command", "input", "patch") or self._payload.text("tool_input"))
        elif tool.startswith(("mcp__mem__", "mcp_mem_")):
            self.remembers = tool.endswith("_remember")
            if tool.endswith("_recheck") or (tool.endswith("_review") and self._input.get("run") is True):
                self.test_runs = [(self._folder, [])]

    def _edit(self, path: str) -> FileEdit:
        display = self._response.part("returnDisplay")
        original = self._response.optional_text("originalFile", "originalFileContents")
        if self._response.get("type") == "create" or display.get("isNewFile") is True:
            original = ""
        elif original is None:
            original = display.optional_text("originalContent")
        diff = display.text("fileDiff").replace("\r\n", "\n").removesuffix("\n").partition("\n@@")
        steps = self._structured_patch() or hunks(f"@@{diff[2]}".split("\n")) or self._replacements()
        return FileEdit(path, original=original, steps=steps)

    def _structured_patch(self) -> list[Replacement]:
        steps = []
        for part in map(Payload, self._response.items("structuredPatch")):
            start = part.get("newStart")
            steps.append(hunk([*map(str, part.items("lines"))], start if isinstance(start, int) else 0))
        return steps

    def _replacements(self) -> list[Replacement]:
        return [
            Replacement(one.text("old_string"), one.text("new_string"))
            for one in [*map(Payload, self._input.items("edits")), self._input]
            if one.text("old_string")
        ]

    def _read_patch(self, patch: str) -> None:
        for edit in patched_files(patch):
            edit.path = os.path.join(self._folder, edit.path)
            edit.moved_from = edit.moved_from and os.path.join(self._folder, edit.moved_from)
            self.edits.append(edit)

    def _read_command(self) -> None:
        from recall.hooks.shell import steps_of

        words = [*map(str, self._input.items("command"))]
        command = self._input.text("command", "cmd") or (words[-1] if len(words) == 3 else " ".join(words))
        self._folder = os.path.join(self._folder, self._input.text("workdir", "dir_path", "directory"))
        steps = steps_of(command, self._folder)
        if BEGINNING in command and any(step.program == "apply_patch" for step in steps):
            self._read_patch(command)
        self.edits += [FileEdit(path) for step in steps for path in step.written]
        self.reads = [path for step in steps for path in step.read]
        if self._payload.get("is_interrupt") is True or self._input.get("run_in_background") is True:
            return
        self.test_runs = [(step.folder, given) for step in steps if (given := step.test_arguments) is not None]
        output = self._output()
        exit_code = self._exit_code(output)
        # The last program gives the exit code, so `pytest | tail` succeeds even when tests fail.
        is_unknown = exit_code is None or (bool(self.test_runs) and len(steps) > 1)
        may_have_failed = is_unknown and not all(step.only_shows for step in steps)
        if exit_code or (may_have_failed and _tells_of_failure(output)):
            self.failure = output or "(no output)"
        self.remembers = not self.failure and any(step.is_mem("remember") for step in steps)

    def _output(self) -> str:
        parts = [self._payload.text("error"), self._payload.text("tool_response")]
        parts += [self._response.text(key) for key in ("stdout", "stderr", "llmContent", "output")]
        output = "\n".join(filter(None, parts))
        return output if len(output) <= _MAX_OUTPUT else f"{output[: _MAX_OUTPUT // 2]}\n{output[-_MAX_OUTPUT // 2 :]}"

    def _exit_code(self, output: str) -> int | None:
        """Codex tells none. Gemini tells one only if it is not 0."""
        if self._has_failed:
            return 1
        if self._response.get("llmContent") is not None:
            _, marker, rest = output.rpartition("\nExit Code: ")
            return int(bool(marker) and not rest.startswith(("0", "(none)")))
        stated = self._response.get("exit_code")
        if isinstance(stated, int):
            return stated
        return None if self._response.get("stdout") is None else 0


def _tells_of_failure(output: str) -> bool:
    output = output.replace(" 0 failed", "")
    return any(sign in output for sign in _FAILURE_SIGNS)
