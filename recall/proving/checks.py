"""A check: the command that proves something, in a form that can travel with the project."""

import json
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.words import split_words
from indexer.entries import digest
from indexer.secrets import find_secret
from recall.project.root import Project
from recall.project.settings import SETTINGS, read_settings
from recall.project.shapes import fits
from recall.proving.portable import portable_argument, rooted_argument, secret_variables

DEFAULT_TIMEOUT = 600
MAX_TIMEOUT = 86_400
_PLACEHOLDERS = ("{guards}", "{scope}")


class Check(NamedTuple):
    name: str | None
    command: list[str]  # With no path of this machine.
    cwd: str
    timeout: float
    key: str  # Tells apart commands that differ only in the paths that were taken out.
    spelled: list[str] | None = None  # The command with those paths, where they are known. Never stored.

    @classmethod
    def from_stored(cls, stored: Json) -> "Check":
        if not stored["command"]:
            raise MemError("The recorded check has no command.", "Prove the entry again.")
        timeout = checked_timeout(stored["timeout"])
        return cls(stored["name"], stored["command"], stored["cwd"], timeout, stored["key"])

    def stored(self) -> Json:
        return {field: value for field, value in self._asdict().items() if field != "spelled"}

    @property
    def identity(self) -> str:
        """What trust is given to."""
        return digest(json.dumps([self.command, self.cwd, self.key]))


def make_check(project: Project, command: Sequence[str], cwd: str, timeout: object, name: str | None = None) -> Check:
    if not command or isinstance(command, str) or not command[0].strip():
        raise MemError("A check needs a command, as a list of words.", "Put it last: -- pytest tests/test_cache.py")
    line = " ".join(command)
    from_variable = any(secret in line for secret in secret_variables())
    if kind := "the value of a secret variable" if from_variable else find_secret(line):
        raise MemError(
            f"The command holds what looks like a credential ({kind}), and commands are stored.",
            "Pass it in an environment variable.",
        )
    spelled = [rooted_argument(argument, project.root) for argument in command]
    portable = [portable_argument(argument, project.root) for argument in command]
    key = digest(json.dumps(spelled))[:32] if portable != spelled else ""
    return Check(name, portable, cwd, checked_timeout(timeout), key, spelled)


def named_checks(project: Project) -> dict[str, Check]:
    table = read_settings(project).get("checks", {})
    if not isinstance(table, dict):
        raise MemError(f"`checks` in {SETTINGS} is not a table.", "Write [checks], then NAME = [COMMAND].")
    return {name: _configured(project, name, definition) for name, definition in table.items()}


def named_check(project: Project, name: str) -> Check:
    checks = named_checks(project)
    if name not in checks:
        known = f"It names: {', '.join(checks)}." if checks else 'Add [checks], then: unit = ["pytest", "{guards}"]'
        raise MemError(f"{SETTINGS} names no check {name!r}.", known)
    return checks[name]


def checked_timeout(timeout: object) -> float:
    if timeout is None:
        return DEFAULT_TIMEOUT
    if not isinstance(timeout, int | float) or not math.isfinite(timeout) or not 0 < timeout <= MAX_TIMEOUT:
        raise MemError(f"The time limit {timeout!r} cannot be used.", f"Give seconds, up to {MAX_TIMEOUT:,}.")
    return timeout


def _configured(project: Project, name: str, definition: Any) -> Check:
    options: Json = definition if isinstance(definition, dict) else {"command": definition}
    command = options.get("command")
    problem = f"The check {name!r} in {SETTINGS}"
    try:
        words = split_words(command) if isinstance(command, str) else command
    except ValueError as error:
        raise MemError(f"{problem} cannot be split into words: {error}.", "Write it as a list.") from error
    if not words or not fits(words, [str]):
        raise MemError(f"{problem} has no command.", f'Write: {name} = ["pytest", "{{guards}}"]')
    others = [word for word in words if word not in _PLACEHOLDERS]
    if words[0] in _PLACEHOLDERS or any(mark in word for word in others for mark in _PLACEHOLDERS):
        raise MemError(f"{problem} misplaces a placeholder.", "Each must be a whole argument, after the program.")
    return make_check(project, words, ".", options.get("timeout"), name)
