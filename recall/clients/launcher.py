"""How a client starts this mem, and how any mem is recognised in its settings."""

import os
import re
import shlex
import sys
import sysconfig
from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.programs import find_program
from indexer.base.words import powershell_literal
from recall.clients.catalog import Client

SERVER_NAME = "mem"
_AS_MODULE = ["-P", "-m", "recall"]  # Without -P, a project's own `recall` would be imported.
_PROGRAM = re.compile(r"(?:^|[/\\])(?i:mem(?:\.exe)?)$")
_WORD = r"""(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|<>()])++"""
_PLAIN_HOOK = re.compile(rf"\s*(?:& )?({_WORD})( -P -m recall)?( +hook(?: +{_WORD})+)\s*")
_ANY_HOOK = re.compile(r"""(?:(?:^|[\s/\\'"])(?i:mem(?:\.exe)?)['"]?|-m recall) +hook +([a-z-]+)""")


def find_launcher() -> list[str]:
    """Plain `mem` if PATH leads to this very program, as that suits a whole team. Else its full path."""
    started_as = sys.argv[0] if sys.argv and _PROGRAM.search(sys.argv[0]) else ""
    installed = find_program("mem", [os.path.dirname(os.path.abspath(started_as))]) if started_as else None
    installed = installed or find_program("mem", [sysconfig.get_path("scripts")])
    if installed is None:
        return [sys.executable, *_AS_MODULE]
    found = find_program("mem")
    return ["mem"] if found and os.path.samefile(found, installed) else [installed]


def launcher_warnings(launcher: Sequence[str]) -> list[str]:
    if list(launcher) != ["mem"]:
        return [f"PATH does not lead to this mem, so the settings name {launcher[0]}. They suit this machine only."]
    environment = os.environ.get("VIRTUAL_ENV")
    if environment and (find_program("mem") or "").startswith(os.path.join(environment, "")):
        return [f"mem is on PATH through the environment {environment}. Start the client with that active."]
    return []


def shell_words(launcher: Sequence[str], *, powershell: bool) -> str:
    """The launcher as the start of a hook's command. Only Windows uses PowerShell."""
    program, *rest = launcher
    if sys.platform != "win32":
        return shlex.join(launcher)
    program = program.replace("\\", "/")
    if powershell and not re.fullmatch(r"[\w:/.-]+", program):
        return " ".join(["&", powershell_literal(program), *rest])
    return shlex.join([program, *rest])


def hook_kind(command: object) -> str:
    """Which `mem hook` a command runs, however it is wrapped, or "" if none."""
    found = _ANY_HOOK.search(command) if isinstance(command, str) else None
    return found[1] if found else ""


def hook_tail(command: str) -> str:
    """What follows the launcher, if the command runs `mem hook` and nothing else. Else ""."""
    found = _PLAIN_HOOK.fullmatch(command)
    return found[3] if found and (found[2] or _PROGRAM.search(found[1].strip("'\""))) else ""


def our_servers(servers: Json, client: Client) -> list[str]:
    """The servers that are this project's mem. One of another name and other flags is the user's own."""
    usual = (["mcp"], ["mcp", *client.server_flags])
    tails = {name: _split_server(server)[1] for name, server in servers.items()}
    return [name for name, tail in tails.items() if tail in usual or (tail and name == SERVER_NAME)]


def server_to_write(servers: Json, client: Client, launcher: Sequence[str]) -> tuple[str, Json]:
    """The server's name, and the fields that it must have. Whatever else the user gave it stays."""
    names = our_servers(servers, client)
    if not names and SERVER_NAME in servers:
        raise MemError(
            f"{client.server_file} already has a server named {SERVER_NAME}, which does not run `mem mcp`.",
            "Rename that one.",
        )
    name = names[0] if names else SERVER_NAME
    start, tail = _split_server(servers[name]) if names else ([], ["mcp", *client.server_flags])
    if len(start) > 1 and start[1:] != _AS_MODULE:  # A wrapper that the user chose, such as `uv run mem`.
        return name, {}
    return name, {"command": launcher[0], "args": [*launcher[1:], *tail]}


def _split_server(server: object) -> tuple[list[str], list[str]]:
    """The words that start mem, and those from `mcp` on. Both are empty for another program."""
    if isinstance(server, dict) and isinstance(arguments := server.get("args"), list):
        words = [str(word) for word in (server.get("command"), *arguments)]
        for at in range(1, len(words)):
            if words[at] == "mcp" and (_PROGRAM.search(words[at - 1]) or words[:at][-2:] == ["-m", "recall"]):
                return words[:at], words[at:]
    return [], []
