"""Finding an installed program."""

import os
import sys
from collections.abc import Iterable, Sequence

# What Windows can start by itself. PATHEXT also lists scripts, such as `.js`, which only a shell can.
ENDINGS = (".com", ".exe", ".bat", ".cmd") if sys.platform == "win32" else ()


def find_program(name: str, folders: Iterable[str] | None = None, endings: Sequence[str] = ENDINGS) -> str | None:
    """By default on PATH. Never in the current folder, where Windows, or a `.` in PATH, would look first."""
    # Beside `npm.cmd` lies `npm`, a shell script that Windows cannot start.
    is_whole = not endings or name.lower().endswith(tuple(endings))
    names = [name] if is_whole else [name + ending for ending in endings]
    listed = (folder.strip('"') for folder in (os.get_exec_path() if folders is None else folders))
    places = (os.path.join(folder, one) for folder in listed if os.path.isabs(folder) for one in names)
    return next((path for path in places if os.path.isfile(path) and os.access(path, os.X_OK)), None)
