"""Finding the test runner in a command, behind whatever launches it."""

import re
from collections.abc import Sequence
from pathlib import Path

from recall.proving.runners.base import Runner
from recall.proving.runners.pytest import Pytest
from recall.proving.runners.unittest import Unittest


def recognise(command: Sequence[str], root: Path, cwd: str) -> Runner:
    for position, word in enumerate(command):
        kind = {"pytest": Pytest, "unittest": Unittest}.get(re.split(r"[/\\]", word)[-1])
        if kind:
            return kind(root, cwd, command[: position + 1], command[position + 1 :])
    return Runner(root, cwd, command[:1], command[1:])
