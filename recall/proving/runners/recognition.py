"""Finding the test runner in a command, behind whatever launches it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from indexer.base.words import split_words
from recall.project.shapes import fits
from recall.proving.runners.base import Runner, json_object, read_report
from recall.proving.runners.cargo import Cargo
from recall.proving.runners.go import Go
from recall.proving.runners.jest import Jest
from recall.proving.runners.junit import JUnit
from recall.proving.runners.placeholders import JUNIT
from recall.proving.runners.pytest import Pytest
from recall.proving.runners.unittest import Unittest
from recall.proving.runners.vitest import Vitest

# They run the rest of the command here, with our files and variables. `docker`, `ssh` and `tox` do not.
_LAUNCHERS = re.compile(
    r"env|cross-env|time|timeout|nice|xvfb-run|uvx?|pipx|poetry|pipenv|pdm|hatch|rye|pixi|conda|(micro)?mamba|mise"
    r"|npx|pnpx|bunx|pnpm|yarn|node"
)
_LAUNCHER_WORD = re.compile(r"run|exec|dlx|tool|[\d.]+[smh]?")
_PYTHON = re.compile(r"(python|pypy)[\d.]*|py|coverage")
_PROGRAMS: dict[str, type[Runner]] = {"pytest": Pytest, "py.test": Pytest, "jest": Jest, "vitest": Vitest}
_SUBCOMMANDS: dict[str, type[Runner]] = {"go": Go, "cargo": Cargo}
_MODULES: dict[str, type[Runner]] = {"pytest": Pytest, "unittest": Unittest}
_NAMING_A_PACKAGE = ("--with", "-w", "--from", "--spec", "--package", "-p", "--group", "--extra", "-n", "--name")
_CHANGING_FOLDER = re.compile(r"(-C|--(chdir|directory|dir|cwd|prefix|filter|workspaces?)|workspaces?)(=.*)?")

_Match = tuple[type[Runner], int]  # With the number of words before its own arguments.


def recognise(command: Sequence[str], root: Path, cwd: str) -> Runner:
    if match := _find(command) or _find_in_script(command, root / cwd):
        kind, length = match
        launcher, arguments = list(command[:length]), list(command[length:])
        if _program(command[0]) == "npm":  # It keeps the flags before `--` for itself.
            own, passed = _split_at_dashes(arguments)
            launcher += [*(word for word in own if word.startswith("-")), "--"]
            arguments = [*(word for word in own if not word.startswith("-")), *passed]
        return kind(root, cwd, launcher, arguments)
    plain = JUnit if any(JUNIT in word for word in command) else Runner
    return plain(root, cwd, command[:1], command[1:])


def _find(command: Sequence[str]) -> _Match | None:
    for position in _program_positions(command):
        program, rest = _program(command[position]), command[position + 1 :]
        if program in _PROGRAMS:
            return _PROGRAMS[program], position + 1
        if program in _SUBCOMMANDS:
            length = 2 if rest and rest[0].startswith("+") else 1  # `cargo +nightly test`
            return (_SUBCOMMANDS[program], position + length + 1) if "test" in rest[length - 1 : length] else None
        if _PYTHON.fullmatch(program):
            return _find_module(command, position + 1)
    return None


def _program_positions(command: Sequence[str]) -> Iterator[int]:
    """Where the program that does the work may be named."""
    yield 0
    if _LAUNCHERS.fullmatch(_program(command[0])) or "=" in command[0]:
        for position, word in enumerate(command[1:], 1):
            before = command[position - 1]
            if _CHANGING_FOLDER.fullmatch(word):
                return
            if before in _NAMING_A_PACKAGE or word.startswith("-") or "=" in word:
                continue
            yield position
            may_be_a_value = before.startswith("-") and before != "--" and "=" not in before
            if not (may_be_a_value or _LAUNCHERS.fullmatch(_program(word)) or _LAUNCHER_WORD.fullmatch(word)):
                return  # Some other program, whose arguments follow.


def _find_module(command: Sequence[str], start: int) -> _Match | None:
    """`-m pytest` among an interpreter's own options. With `-I` or `-E` it would not find our reporter."""
    for position in range(start, len(command) - 1):
        word, following = command[position : position + 2]
        if word == "-m" and following in _MODULES:
            return _MODULES[following], position + 2
        is_value = command[position - 1] in ("-W", "-X") or word in ("coverage", "run")
        if re.fullmatch(r"-[a-zA-VYZ]*[IEc][a-zA-Z]*", word) or not (word.startswith("-") or is_value):
            break
    return None


def _find_in_script(command: Sequence[str], folder: Path) -> _Match | None:
    """`npm test`, where package.json's script is a single call of jest or vitest."""
    if _program(command[0]) not in ("npm", "pnpm", "yarn") or any(map(_CHANGING_FOLDER.fullmatch, command)):
        return None
    length = 3 if "run" in command[1:2] or "run-script" in command[1:2] else 2
    package = json_object(read_report(folder / "package.json").lstrip("\ufeff \t\n"))
    if len(command) < length or not package or not fits(package, {"scripts": {str: str}}):
        return None
    script = package["scripts"].get(command[length - 1], "")
    with suppress(ValueError):
        words = split_words(script)
        match = _find(words) if words and not re.search(r"[;&|<>`]|--outputFile", script) else None
        if match and match[0] in (Jest, Vitest):
            return match[0], length
    return None


def _split_at_dashes(words: list[str]) -> tuple[list[str], list[str]]:
    end = words.index("--") if "--" in words else len(words)
    return words[:end], words[end + 1 :]


def _program(word: str) -> str:
    return re.sub(r"\.((?i:exe|cmd|bat)|m?js)$|(?<=\w)@.*", "", re.split(r"[/\\]", word)[-1])
