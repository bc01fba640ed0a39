"""The user's own folders as plain text, for a hook that has no time to import `pathlib`."""

import os
import sys


def cache_place() -> str:
    if chosen := os.environ.get("MEM_CACHE_DIR"):
        return os.path.abspath(os.path.expanduser(chosen))
    return _user_place("XDG_CACHE_HOME", linux=".cache/mem", macos="Library/Caches/mem", windows="mem/Cache")


def state_place() -> str:
    return _user_place(
        "XDG_STATE_HOME",
        linux=".local/state/mem",
        macos="Library/Application Support/mem",
        windows="mem/State",
    )


def _user_place(variable: str, *, linux: str, macos: str, windows: str) -> str:
    if os.path.isabs(chosen := os.environ.get(variable, "")):
        return os.path.join(chosen, "mem")
    home = os.path.expanduser("~")
    if sys.platform == "win32":
        return os.path.join(os.environ.get("LOCALAPPDATA") or os.path.join(home, "AppData/Local"), windows)
    return os.path.join(home, macos if sys.platform == "darwin" else linux)
