import json
import os
import shutil
import subprocess
import sys
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from indexer.base.errors import MemError
from recall.clients.catalog import CLIENTS
from recall.clients.connect import connect
from recall.clients.launcher import find_launcher, hook_tail, shell_words
from recall.project.root import Project
from tests.support import MEM

GEMINI, CODEX, CLAUDE = ".gemini/settings.json", ".codex/config.toml", ".claude/settings.json"
every_client = pytest.mark.parametrize("client", CLIENTS)
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links and sh")


def link(project, client, launcher=("mem",), **options):
    return connect(Project(project.root), client, launcher=launcher, **options)


def tree(project):
    paths = project.root.rglob("*")
    return {path.relative_to(project.root).as_posix(): path.is_file() and path.read_bytes() for path in paths}


def parsed(project, name):
    return (tomllib if name.endswith(".toml") else json).loads(project.read(name))


def handler(command, timeout):
    return {"type": "command", "command": f"mem hook {command}", "timeout": timeout}


def after(matcher, timeout=5):
    return [{"matcher": matcher, "hooks": [handler("tool", timeout)]}]


def test_each_client_gets_its_own_format(project):
    for client in CLIENTS:
        link(project, client)
    start, prompt = handler("session-start", 10), handler("prompt", 5)
    grouped = {"SessionStart": [{"hooks": [start]}], "UserPromptSubmit": [{"hooks": [prompt]}]}
    grouped["Stop"] = [{"hooks": [handler("stop", 10)]}]
    in_editor = {"mem": {"type": "stdio", "command": "mem", "args": ["mcp", "-d", "${workspaceFolder}"]}}
    variables = ["MEM_HOME", "MEM_CACHE_DIR", "XDG_CACHE_HOME", "XDG_STATE_HOME", "HF_HOME"]
    assert {name: parsed(project, name) for name, data in tree(project).items() if data} == {
        ".mcp.json": {"mcpServers": {"mem": {"type": "stdio", "command": "mem", "args": ["mcp"]}}},
        CLAUDE: {
            "hooks": grouped
            | {
                "PostToolUse": after("^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|mcp__mem__.+)$"),
                "PostToolUseFailure": after("Bash"),
            }
        },
        ".cursor/mcp.json": {"mcpServers": in_editor},
        ".cursor/hooks.json": {
            "version": 1,
            "hooks": {
                "sessionStart": [handler("session-start --client cursor", 10)],
                "beforeSubmitPrompt": [handler("prompt --client cursor", 5)],
                "preCompact": [handler("reset --client cursor", 5)],
            },
        },
        CODEX: {"mcp_servers": {"mem": {"command": "mem", "args": ["mcp"], "env_vars": variables}}},
        ".codex/hooks.json": {"hooks": grouped | {"PostToolUse": after("^(Bash|apply_patch|mcp__mem__.+)$")}},
        GEMINI: {
            "mcpServers": {"mem": {"command": "mem", "args": ["mcp"]}},
            "hooks": {
                "SessionStart": [{"hooks": [handler("session-start", 10000)]}],
                "BeforeAgent": [{"hooks": [handler("prompt", 5000)]}],
                "PreCompress": [{"matcher": "manual", "hooks": [handler("reset", 5000)]}],
                "AfterTool": after("^(read_file|replace|write_file|run_shell_command|mcp_mem_.+)$", 5000),
                "AfterAgent": [{"hooks": [handler("stop", 10000)]}],
            },
        },
        ".vscode/mcp.json": {"servers": in_editor},
        ".github/hooks/mem.json": {
            "hooks": {"SessionStart": [start], "UserPromptSubmit": [prompt], "PreCompact": [handler("reset", 5)]}
        },
    }


@every_client
def test_repeating_or_reinstalling_doubles_nothing_and_removing_leaves_nothing(project, client):
    assert not link(project, client, remove=True).changed
    link(project, client)
    connected = tree(project)
    assert not link(project, client).changed
    for elsewhere in (["/opt/it's (x)/mem"], ["/usr/bin/python3", "-P", "-m", "recall"], ["mem"]):
        assert link(project, client, elsewhere).changed
    assert tree(project) == connected
    link(project, client, remove=True)
    assert tree(project) == {}


@pytest.mark.parametrize("client", ["claude-code", "codex", "gemini"])
@pytest.mark.parametrize("theirs", [None, [], [{"hooks": [{"type": "command", "command": "make format"}]}]])
def test_the_settings_of_release_1_0_gain_the_new_hooks_and_can_still_be_removed(project, monkeypatch, client, theirs):
    wanted = CLIENTS[client]
    old_hooks = tuple(hook for hook in wanted.hooks if hook.kind not in ("tool", "stop"))
    if theirs is not None:
        events = {hook.event: theirs for hook in wanted.hooks if hook not in old_hooks}
        project.write(wanted.hook_file, json.dumps({"hooks": events}, indent=2))
    original = tree(project)
    with monkeypatch.context() as earlier:
        earlier.setitem(CLIENTS, client, wanted._replace(hooks=old_hooks))
        link(project, client)

    assert link(project, client).changed
    assert not link(project, client).changed
    assert parsed(project, wanted.hook_file)["hooks"] == {
        hook.event: [*([] if hook in old_hooks else theirs or []), wanted.hook_entry(hook, f"mem hook {hook.kind}")]
        for hook in wanted.hooks
    }
    link(project, client, remove=True)
    assert tree(project) == original


def test_a_new_server_follows_the_files_own_layout(project):
    before = '\ufeff{\r\n\t// Ours\r\n\t"servers": {\r\n\t\t"db": {"url": "http://db"}, // slow\r\n%s\t},\r\n}'
    project.write(".vscode/mcp.json", before % "")
    link(project, "vscode")
    added = ['"mem": {', '\t"type": "stdio",', '\t"command": "mem",']
    added += ['\t"args": ["mcp", "-d", "${workspaceFolder}"]', "},"]
    assert project.read(".vscode/mcp.json") == before % "".join(f"\t\t{line}\r\n" for line in added)


@pytest.mark.parametrize(
    "original",
    [
        b"",
        b"{}",
        b"\xef\xbb\xbf",
        b"// nothing yet",
        b'{"version": 1}\n',
        b'{"mcpServers": { }, "hooks": {"SessionStart": [], "sessionStart": []}}\n',
        b'{\r\n  "a": 1,\n  "b": "caf\xe9" // mixed\r\n}\r\n',
        b'{"hooks": {"Stop": []}, "hooks": {}}',
        '{"a": "é"}\r\n'.encode("utf-16"),
    ],
)
@pytest.mark.parametrize("client", ["gemini", "cursor"])
def test_removing_restores_json_byte_for_byte(project, client, original):
    file = project.write(CLIENTS[client].hook_file, original)
    assert link(project, client).changed
    assert not link(project, client).changed
    link(project, client, remove=True)
    assert file.read_bytes() == original


@pytest.mark.parametrize(
    "original",
    [
        "",
        "# Only a comment",
        '\ufeffmodel = "x"\r\n\r\n\r\n',
        "[mcp_servers]\n",
        '[mcp_servers.db]\ncommand = "db"  # slow\nargs = [\n  "]",\n]\n\n[tui]\nratio = nan',
        'mcp_servers.db.command = "db"\n',
        'mcp_servers = {db = {command = "db"}}\n',
        'mcp_servers = { db = { command = "db" } } # all\n',
        "mcp_servers = {}\n",
        'notes = """\n[mcp_servers.mem]\ncommand = "mem"\n"""\n',
    ],
)
def test_removing_restores_toml_byte_for_byte(project, original):
    project.write(CODEX, original)
    link(project, "codex")
    assert tomllib.loads(project.read(CODEX).lstrip("\ufeff"))["mcp_servers"]["mem"]["args"] == ["mcp"]
    assert not link(project, "codex").changed
    link(project, "codex", ["/opt/mem"])
    link(project, "codex", remove=True)
    assert project.read(CODEX) == original


def test_what_the_user_adds_to_codex_later_stays(project):
    link(project, "codex")
    later = '\n# About the model\n[model]\nname = "x"\n'
    project.write(CODEX, project.read(CODEX) + '\n[mcp_servers.mem.env]\nA = "1"\n' + later)
    project.replace(CODEX, 'command = "mem"', 'command = "mem"  # ours')
    link(project, "codex", ["/opt/mem"])
    assert 'command = "/opt/mem"  # ours' in project.read(CODEX)
    assert parsed(project, CODEX)["mcp_servers"]["mem"]["env"] == {"A": "1"}
    link(project, "codex", remove=True)
    assert project.read(CODEX) == later


def test_another_tools_hooks_stay_even_in_our_group(project):
    theirs = [{"command": "claude-mem hook prompt"}, {"command": "/opt/mem/run hook prompt"}]
    ours = {"command": "/old/mem hook prompt -d docs", "timeout": 30}
    project.write(CLAUDE, json.dumps({"hooks": {"UserPromptSubmit": [{"hooks": [ours, *theirs]}]}}))
    link(project, "claude-code")
    moved = {"command": "mem hook prompt -d docs", "timeout": 30}
    assert parsed(project, CLAUDE)["hooks"]["UserPromptSubmit"] == [{"hooks": [moved, *theirs]}]
    link(project, "claude-code", remove=True)
    assert parsed(project, CLAUDE) == {"hooks": {"UserPromptSubmit": [{"hooks": theirs}]}}


def test_a_users_own_way_to_start_mem_is_neither_doubled_nor_rewritten(project):
    servers = {
        "memory": {"command": "uv", "args": ["run", "mem", "mcp"]},
        "wiki": {"command": "mem", "args": ["mcp", "-d", "../wiki"]},
    }
    hooks = [{"hooks": [{"command": "mem hook prompt | tee log"}]}]
    project.write(GEMINI, json.dumps({"mcpServers": servers, "hooks": {"BeforeAgent": hooks}}))
    link(project, "gemini")
    assert parsed(project, GEMINI)["mcpServers"] == servers
    assert parsed(project, GEMINI)["hooks"]["BeforeAgent"] == hooks
    warnings = link(project, "gemini", remove=True).warnings
    assert warnings == [f"{GEMINI} still runs mem in a command of your own: mem hook prompt | tee log"]
    assert parsed(project, GEMINI) == {"mcpServers": {"wiki": servers["wiki"]}, "hooks": {"BeforeAgent": hooks}}


@pytest.mark.parametrize(
    ("client", "name", "content", "cause"),
    [
        ("claude-code", CLAUDE, '{\n "a": 1\n "b": 2}', "expected a comma or } at line 3, column 2"),
        ("claude-code", CLAUDE, "{} /* open", "expected the end of the file"),
        ("claude-code", CLAUDE, "[]", "not a JSON object"),
        ("claude-code", CLAUDE, "[" * 5000, "nested deeper"),
        ("claude-code", CLAUDE, '{"hooks": {"SessionStart": {}}}', "`hooks.SessionStart` in .* must be a list"),
        ("claude-code", CLAUDE, b"\x89PNG\0\0\0\1", "binary"),
        ("claude-code", ".claude", "a file", "Cannot write"),
        ("claude-code", f"{CLAUDE}/inside", "", "not a regular file"),
        ("claude-code", ".mcp.json", '{"mcpServers": {"mem": {"command": "other"}}}', "server named mem"),
        ("codex", CODEX, "[a]\n[a]\n", "not valid TOML"),
        ("codex", CODEX, "a." * 100 + "a = 1", "nested deeper than the limit of 64 levels"),
        ("codex", CODEX, "mcp_servers = 3\n", "must be a table"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_one_bad_file_leaves_every_file_alone(project, client, name, content, cause):
    project.write(name, content)
    before = tree(project)
    with pytest.raises(MemError, match=cause):
        link(project, client)
    assert tree(project) == before


@posix_only
def test_a_link_is_followed_only_inside_the_project(project, home):
    (project.root / ".claude").symlink_to(home)
    with pytest.raises(MemError, match="leads outside the project"):
        link(project, "claude-code")
    assert not (home / "settings.json").exists()
    project.write("shared/gemini.json", "{}")
    (project.root / ".gemini").mkdir()
    (project.root / GEMINI).symlink_to("../shared/gemini.json")
    link(project, "gemini")
    assert (project.root / GEMINI).is_symlink()
    assert "mem hook prompt" in project.read("shared/gemini.json")


def test_of_many_at_once_one_writes(project):
    with ThreadPoolExecutor(6) as pool:
        assert sum(pool.map(lambda _: link(project, "cursor").changed, range(6))) == 1


def test_a_client_that_reads_claude_codes_hooks_gets_a_warning(project):
    link(project, "claude-code")
    assert link(project, "vscode").warnings[-1] == "VS Code can also read Claude Code's hooks, and may run mem's twice."


def test_the_command_previews_connects_and_removes(project, home):
    token = "ghp_" + "a1B2c3" * 6
    project.write(".mcp.json", f'{{\n  "token": "{token}"\n}}\n')
    before, at_home = tree(project), list(home.rglob("*"))
    preview = project.run("connect", "claude-code", "--dry-run").stdout
    assert '+  "mcpServers": {\n' in preview
    assert "--- /dev/null\n+++ b/.claude/settings.json\n" in preview
    assert token not in preview
    assert (tree(project), list(home.rglob("*"))) == (before, at_home)
    assert project.run("connect", "claude-code").stdout.startswith(f"Updated .mcp.json\nCreated {CLAUDE}\n")
    removed = project.json("connect", "claude-code", "--remove")
    assert [(file["path"], file["action"]) for file in removed["files"]] == [
        (".mcp.json", "updated"),
        (CLAUDE, "deleted"),
    ]
    assert tree(project) == before
    assert "claude-code" in project.run("connect", "emacs", status=2).stderr


@posix_only
def test_plain_mem_is_written_only_if_path_finds_this_one(project, monkeypatch):
    project.write("other/mem", "#!/bin/sh\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path(MEM).parent))
    assert find_launcher() == ["mem"]
    monkeypatch.setenv("PATH", f"{project.root}/other:{Path(MEM).parent}")
    assert find_launcher() == [MEM]


def test_windows_paths_are_quoted_for_the_clients_shell(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        starts = [shell_words([r"C:\O'Neil (x)\mem.exe"], powershell=chosen) for chosen in (True, False)]
    assert starts == ["& 'C:/O''Neil (x)/mem.exe'", "'C:/O'\"'\"'Neil (x)/mem.exe'"]
    assert [hook_tail(f"{start} hook prompt") for start in starts] == [" hook prompt"] * 2


@posix_only
@every_client
def test_what_is_written_runs_from_an_awkward_folder(project, tmp_path, client):
    installed = tmp_path / "a b (x)" / "é" / "mem"
    installed.parent.mkdir(parents=True)
    shutil.copy(MEM, installed)
    project.remember("Copy cached values", "Callers changed the shared list.")
    project.remember("Releases ship on Tuesdays", "Support is staffed then.")
    options = {"cwd": project.root, "env": os.environ | {"PATH": os.defpath}, "encoding": "utf-8"}
    subprocess.run([installed, "connect", client], check=True, capture_output=True, **options)
    wanted = CLIENTS[client]

    answers = {}
    for hook in wanted.hooks:
        [entry] = parsed(project, wanted.hook_file)["hooks"][hook.event]
        command = entry.get("hooks", [entry])[0]["command"]
        # A conversation for each, since the prompt hook repeats nothing that the brief gave.
        event = {"session_id": hook.event, "cwd": str(project.root), "hook_event_name": hook.event}
        sent = json.dumps(event | {"prompt": "Why do we copy cached values?"})
        done = subprocess.run(command, shell=True, input=sent, capture_output=True, timeout=120, **options)
        assert done.returncode == 0, done.stderr
        answers[hook.kind] = done.stdout
    assert json.loads(answers["session-start"])
    assert json.loads(answers["prompt"])

    server = parsed(project, wanted.server_file)[wanted.servers_key]["mem"]
    assert server["command"] == str(installed)
    words = [word.replace("${workspaceFolder}", str(project.root)) for word in server["args"]]
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen([installed, *words], stdin=subprocess.PIPE, stdout=subprocess.PIPE, **options) as process:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print(json.dumps(request), file=process.stdin, flush=True)
        assert "tools" in json.loads(process.stdout.readline())["result"]["capabilities"]
