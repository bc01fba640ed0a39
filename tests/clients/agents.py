"""How each real client is started against the scripted model, and what it calls its tools."""

import json
from pathlib import Path

from tests.clients.model import ToolCall

MADE_UP_KEY = "not-a-key"


def _write_in_home(name, text):
    file = Path.home() / name
    file.parent.mkdir(exist_ok=True)
    file.write_text(text)


class ClaudeCode:
    def prepare(self, modules, address, prompt):
        """Returns the command, and the variables that it needs."""
        # The script that would link this program into .bin is not run at installation.
        program = next(modules.glob("@anthropic-ai/claude-code-linux-*/claude"))
        quiet = ["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_AUTOUPDATER"]
        quiet += ["DISABLE_TELEMETRY", "DISABLE_ERROR_REPORTING"]
        variables = {"ANTHROPIC_BASE_URL": address, "ANTHROPIC_API_KEY": MADE_UP_KEY} | dict.fromkeys(quiet, "1")
        return [program, "-p", prompt, "--allowedTools", "Read,Edit,Bash,mcp__mem__recall"], variables

    def read(self, path):
        return ToolCall("Read", {"file_path": str(Path(path).resolve())})

    def edit(self, path, old, new):
        return ToolCall("Edit", {"file_path": str(Path(path).resolve()), "old_string": old, "new_string": new})

    def shell(self, command):
        return ToolCall("Bash", {"command": command})

    def recall(self, query):
        return ToolCall("mcp__mem__recall", {"query": query})


class Codex:
    def prepare(self, modules, address, prompt):
        # How long Codex waits for a server is left at its default.
        settings = [
            'model_provider = "scripted"',
            'model_providers.scripted.name = "scripted"',
            f'model_providers.scripted.base_url = "{address}/v1"',
            'model_providers.scripted.env_key = "SCRIPTED_KEY"',
            'model_providers.scripted.wire_api = "responses"',
            f'projects.{json.dumps(str(Path.cwd()))}.trust_level = "trusted"',
            # Otherwise the sandbox makes a .git in /tmp for a moment, which other processes would see.
            "sandbox_workspace_write.exclude_slash_tmp = true",
        ]
        off = ["check_for_update_on_startup", "analytics.enabled", "feedback.enabled"]
        off += [f"features.{name}" for name in ("plugins", "apps", "daemon_auto_start", "daemon_updates")]
        _write_in_home(".codex/config.toml", "\n".join(settings + [f"{name} = false" for name in off]))
        flags = ["-s", "workspace-write", "--dangerously-bypass-hook-trust"]
        return [modules / ".bin/codex", "exec", *flags, prompt], {"SCRIPTED_KEY": MADE_UP_KEY}

    def read(self, path):
        return self.shell(f"cat {path}")

    def edit(self, path, old, new):
        return ToolCall("apply_patch", f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n")

    def shell(self, command):
        return ToolCall("exec_command", {"cmd": command})

    def recall(self, query):
        return ToolCall("mcp__mem__recall", {"query": query})


class Gemini:
    def prepare(self, modules, address, prompt):
        settings = {
            "general": dict.fromkeys(["enableAutoUpdate", "enableAutoUpdateNotification"], False),
            "privacy": {"usageStatisticsEnabled": False},
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "telemetry": {"enabled": False},
        }
        _write_in_home(".gemini/settings.json", json.dumps(settings))
        variables = {"GOOGLE_GEMINI_BASE_URL": address, "GEMINI_API_KEY": MADE_UP_KEY}
        flags = ["-m", "gemini-2.5-flash", "--approval-mode", "yolo"]
        return [modules / ".bin/gemini", *flags, "-p", prompt], variables | {"GEMINI_CLI_TRUST_WORKSPACE": "true"}

    def read(self, path):
        return ToolCall("read_file", {"file_path": path})

    def edit(self, path, old, new):
        return ToolCall("replace", {"file_path": path, "old_string": old, "new_string": new, "instruction": "Simplify"})

    def shell(self, command):
        return ToolCall("run_shell_command", {"command": command})

    def recall(self, query):
        return ToolCall("mcp_mem_recall", {"query": query})


AGENTS = {"claude-code": ClaudeCode(), "codex": Codex(), "gemini": Gemini()}
