"""A check: the command that proves something, in a form that can travel with the project."""

import json
import math
import shlex
from collections.abc import Sequence
from typing import NamedTuple

from indexer.entries import digest
from indexer.errors import MemError
from indexer.secrets import find_secret
from recall.evidence.portable import portable_argument
from recall.formats import Json
from recall.project.root import Project

DEFAULT_TIMEOUT = 600
MAX_TIMEOUT = 86_400


class Check(NamedTuple):
    name: str | None
    command: list[str]  # With no path of this machine.
    cwd: str
    timeout: float
    key: str  # Tells apart commands that differ only in the paths that were taken out.

    def stored(self) -> Json:
        return self._asdict()

    def __str__(self) -> str:
        return shlex.join(self.command)


def typed_check(project: Project, command: Sequence[str], timeout: float | None = None) -> Check:
    if not command or not command[0].strip() or isinstance(command, str):
        raise MemError(
            "A check needs a command, as a list of words.", "Put it last: -- pytest tests/test_cache.py"
        )
    if kind := find_secret(" ".join(command)):
        raise MemError(
            f"The command holds what looks like a credential ({kind}), and commands are stored.",
            "Pass it in an environment variable.",
        )
    portable = [portable_argument(argument, project.root) for argument in command]
    key = digest(json.dumps(list(command)))[:8] if portable != list(command) else ""
    return Check(None, portable, project.here, checked_timeout(timeout), key)


def checked_timeout(timeout: object) -> float:
    if timeout is None:
        return DEFAULT_TIMEOUT
    if not isinstance(timeout, int | float) or not math.isfinite(timeout) or not 0 < timeout <= MAX_TIMEOUT:
        raise MemError(f"The time limit {timeout!r} cannot be used.", f"Give seconds, up to {MAX_TIMEOUT:,}.")
    return timeout
