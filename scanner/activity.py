"""When a project was last worked on, and the status that follows."""

import os
import sys
from contextlib import suppress
from typing import NamedTuple

from scanner.survey import Survey

DAY = 86_400


class Thresholds(NamedTuple):
    active_days: int = 30
    paused_days: int = 180

    def status(self, seconds_idle: float) -> str:
        days = max(seconds_idle, 0) / DAY
        return "active" if days < self.active_days else "paused" if days < self.paused_days else "archived"


def newest_file_time(survey: Survey, now: float) -> float:
    """Never cached, since a file that is edited in place leaves no trace on its folder."""
    newest = 0.0
    for folder, names in survey.files.items():
        for changed in _file_times(os.path.join(survey.path, folder), names.split("/")) if names else ():
            if newest < changed < now + DAY:  # A time in the future comes from a wrong clock.
                newest = changed
        if newest >= now - now % DAY:  # Cards hold only the day, and none is later than today.
            break
    if not newest:
        with suppress(OSError):
            newest = min(max(os.stat(survey.path).st_mtime, 0), now)
    return newest


def _file_times(folder: str, names: list[str]) -> list[float]:
    """`folder` ends with a slash. Asking through the open folder spares the system a walk down each file's path."""
    try:
        opened = None if sys.platform == "win32" else os.open(folder, os.O_RDONLY | getattr(os, "O_DIRECTORY", 0))
    except OSError:
        return []
    prefix = folder if opened is None else ""
    times = []
    try:
        for name in names:
            if name != ".DS_Store":
                try:  # This runs for every file, and `suppress` would cost too much.
                    times.append(os.lstat(prefix + name, dir_fd=opened).st_mtime)
                except OSError:
                    continue
    finally:
        if opened is not None:
            os.close(opened)
    return times
