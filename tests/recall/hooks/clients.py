"""Tool calls as each client reports them. An edit is really made."""

import difflib

from recall.hooks.answer import Hook
from recall.hooks.payload import Payload


class Agent:
    def __init__(self, project, session="one"):
        self.project, self.session = project, session

    def payload(self, **fields):
        return {"session_id": self.session, "cwd": str(self.project.root), **fields}

    def hook(self, event, **fields):
        answer = Hook(event, Payload(self.payload(**fields))).answer() or {}
        return answer.get("reason") or answer.get("hookSpecificOutput", {}).get("additionalContext", "")

    def edit(self, path, old, new, **fields):
        return self.hook("tool", **self.editing(path, old, new), **fields)

    def read(self, path, **fields):
        return self.hook("tool", **self.reading(path), **fields)

    def run(self, command, output="", status=0):
        return self.hook("tool", **self.running(command, output, status))

    def stop(self, **fields):
        return self.hook("stop", **fields)

    def _change(self, path, old, new):
        before = self.project.read(path)
        self.project.replace(path, old, new)
        lines = difflib.unified_diff(before.splitlines(), self.project.read(path).splitlines(), lineterm="")
        return before, list(lines)


def called(event, tool, given, response):
    return {"hook_event_name": event, "tool_name": tool, "tool_input": given, "tool_response": response}


class Claude(Agent):
    def editing(self, path, old, new):
        given = {"file_path": str(self.project.root / path), "old_string": old, "new_string": new}
        return called("PostToolUse", "Edit", given, {"originalFile": self._change(path, old, new)[0]})

    def reading(self, path):
        return called("PostToolUse", "Read", {"file_path": str(self.project.root / path)}, {"type": "text"})

    def running(self, command, output, status):
        if status:
            failure = called("PostToolUseFailure", "Bash", {"command": command}, None)
            return failure | {"error": f"Exit code {status}\n{output}"}
        return called("PostToolUse", "Bash", {"command": command}, {"stdout": output, "stderr": ""})


class Codex(Agent):
    def editing(self, path, old, new):
        lines = ["@@" if line.startswith("@@") else line for line in self._change(path, old, new)[1][2:]]
        patch = "\n".join(["*** Begin Patch", f"*** Update File: {path}", *lines, "*** End Patch", ""])
        return called("PostToolUse", "apply_patch", {"command": patch}, "Exit code: 0\nSuccess.")

    def reading(self, path):
        return self.running(f"sed -n '1,80p' {path}", "ValueError: only text", 0)

    def running(self, command, output, status):
        return called("PostToolUse", "Bash", {"command": command}, output)


class Gemini(Agent):
    def editing(self, path, old, new):
        shown = {"fileDiff": "\n".join(self._change(path, old, new)[1]) + "\n"}
        given = {"file_path": path, "old_string": old, "new_string": new}
        return called("AfterTool", "replace", given, {"llmContent": "Successfully modified", "returnDisplay": shown})

    def reading(self, path):
        return called("AfterTool", "read_file", {"file_path": path}, {"llmContent": "", "returnDisplay": ""})

    def running(self, command, output, status):
        ending = f"\nExit Code: {status}" if status else ""
        text = f"<untrusted_context>\nOutput: {output}{ending}\nProcess Group PGID: 7\n</untrusted_context>"
        return called("AfterTool", "run_shell_command", {"command": command}, {"llmContent": text})
