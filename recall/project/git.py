"""Asking git questions, without letting a repository's settings run a program."""

import os
from pathlib import Path

_SAFE = ("core.fsmonitor=false", "log.showSignature=false", "core.quotePath=false", "protocol.allow=never")
# A git hook sets these for its own repository, which need not be the one asked about.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")


def git_bytes(folder: Path, *arguments: str, timeout: float = 60) -> bytes | None:
    """What git prints, or None if there is no git, no repository or no answer."""
    if not any(os.path.lexists(f"{place}/.git") for place in (folder, *folder.parents)):
        return None
    import subprocess

    environment = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_TERMINAL_PROMPT": "0"}
    settings = [word for setting in _SAFE for word in ("-c", setting)]
    try:
        done = subprocess.run(
            ["git", "-C", str(folder), *settings, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=environment,
            timeout=timeout,
        )
    except (OSError, ValueError, subprocess.TimeoutExpired):
        return None
    return done.stdout if done.returncode == 0 else None


def git(folder: Path, *arguments: str, timeout: float = 60) -> str | None:
    output = git_bytes(folder, *arguments, timeout=timeout)
    return None if output is None else output.decode(errors="surrogateescape")


def git_paths(folder: Path, *arguments: str) -> list[str] | None:
    """The output of a command that was given `-z`."""
    output = git(folder, "--literal-pathspecs", *arguments)
    return None if output is None else [path for path in output.split("\0") if path]
