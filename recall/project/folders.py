"""The user's own folders. platformdirs would add a fifth to the time of a cold recall."""

import os
import sys
from pathlib import Path


def cache_folder() -> Path:
    if chosen := os.environ.get("MEM_CACHE_DIR"):
        return Path(chosen).expanduser().absolute()
    return _user_folder("XDG_CACHE_HOME", linux=".cache/mem", macos="Library/Caches/mem", windows="mem/Cache")


def state_folder() -> Path:
    return _user_folder(
        "XDG_STATE_HOME",
        linux=".local/state/mem",
        macos="Library/Application Support/mem",
        windows="mem/State",
    )


def _user_folder(variable: str, *, linux: str, macos: str, windows: str) -> Path:
    if os.path.isabs(chosen := os.environ.get(variable, "")):
        return Path(chosen, "mem")
    if sys.platform == "win32":
        return Path(os.environ.get("LOCALAPPDATA") or Path.home() / "AppData/Local", windows)
    return Path.home() / (macos if sys.platform == "darwin" else linux)
