"""What each client wants in its settings. docs/clients.md says how far each fact is confirmed."""

from typing import NamedTuple

from indexer.base.data import Json


class Hook(NamedTuple):
    event: str
    kind: str  # The word after `mem hook`.
    seconds: int
    matcher: str = ""


class Client(NamedTuple):
    title: str
    server_file: str
    hook_file: str
    hooks: tuple[Hook, ...]
    next_step: str
    servers_key: str = "mcpServers"
    server_type: str = "stdio"
    server_flags: tuple[str, ...] = ()
    hook_flags: tuple[str, ...] = ()
    groups_hooks: bool = True  # An event lists groups of hooks, not the hooks themselves.
    ticks_per_second: int = 1
    hook_file_version: int = 0
    windows_powershell: bool = True

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys((self.server_file, self.hook_file)))

    def hook_entry(self, hook: Hook, command: str) -> Json:
        handler = {"type": "command", "command": command, "timeout": hook.seconds * self.ticks_per_second}
        if not self.groups_hooks:
            return handler
        return {"matcher": hook.matcher, "hooks": [handler]} if hook.matcher else {"hooks": [handler]}


_START = Hook("SessionStart", "session-start", 10)
_PROMPT = Hook("UserPromptSubmit", "prompt", 5)
_STOP = Hook("Stop", "stop", 10)
# Only the tools that read, edit or run a command, and mem's own, so that no other call starts a process.
_CLAUDE_TOOL = Hook("PostToolUse", "tool", 5, matcher="^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__mem__.+)$")
_CLAUDE_FAILURE = Hook("PostToolUseFailure", "tool", 5, matcher="Bash")
_CODEX_TOOL = Hook("PostToolUse", "tool", 5, matcher="^(Bash|apply_patch|mcp__mem__.+)$")
_GEMINI_TOOL = Hook("AfterTool", "tool", 5, matcher="^(read_file|replace|write_file|run_shell_command|mcp_mem_.+)$")
# An editor may start the server in any folder.
_WORKSPACE = ("-d", "${workspaceFolder}")

CLIENTS = {
    "claude-code": Client(
        "Claude Code",
        ".mcp.json",
        ".claude/settings.json",
        (_START, _PROMPT, _CLAUDE_TOOL, _CLAUDE_FAILURE, _STOP),
        "Start Claude Code here, and approve the server when it asks.",
        windows_powershell=False,
    ),
    "cursor": Client(
        "Cursor",
        ".cursor/mcp.json",
        ".cursor/hooks.json",
        (
            Hook("sessionStart", "session-start", 10),
            Hook("beforeSubmitPrompt", "prompt", 5),
            Hook("preCompact", "reset", 5),
        ),
        "Open this folder in Cursor, and check that the server is on in its MCP settings.",
        server_flags=_WORKSPACE,
        hook_flags=("--client", "cursor"),
        groups_hooks=False,
        hook_file_version=1,
    ),
    "codex": Client(
        "Codex",
        ".codex/config.toml",
        ".codex/hooks.json",
        (_START, _PROMPT, _CODEX_TOOL, _STOP),
        "Start Codex here, and trust the project and its hooks.",
        servers_key="mcp_servers",
    ),
    "gemini": Client(
        "Gemini CLI",
        ".gemini/settings.json",
        ".gemini/settings.json",
        (
            _START,
            Hook("BeforeAgent", "prompt", 5),
            # With the trigger `auto`, PreCompress also fires on turns that compress nothing.
            Hook("PreCompress", "reset", 5, matcher="manual"),
            _GEMINI_TOOL,
            Hook("AfterAgent", "stop", 10),
        ),
        "Start Gemini CLI here, and check with /mcp and /hooks.",
        server_type="",
        ticks_per_second=1000,
    ),
    "vscode": Client(
        "VS Code",
        ".vscode/mcp.json",
        ".github/hooks/mem.json",
        (_START, _PROMPT, Hook("PreCompact", "reset", 5)),
        "Open this folder in VS Code, and trust the server when it asks.",
        servers_key="servers",
        server_flags=_WORKSPACE,
        groups_hooks=False,
    ),
}
