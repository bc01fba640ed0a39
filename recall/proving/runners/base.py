"""What the module of each runner provides."""

import json
import os
import posixpath
import shutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_bytes
from indexer.base.text import unify_newlines
from recall.code.declared import DeclaredTests
from recall.code.targets import split_target
from recall.proving.runners.cases import Case

MAX_REPORT_BYTES = 64 * MIB


class Runner:
    """One use of a runner. By itself, it stands for an unknown command."""

    name: ClassVar[str | None] = None
    suffixes: ClassVar[tuple[str, ...]] = ("",)  # Of the files whose tests it runs.
    reports_in_output: ClassVar[bool] = False
    # Options that may stand in a batch, since they neither choose tests nor stop early.
    plain_flags: ClassVar[str] = ""
    plain_options: ClassVar[str] = ""  # These take a value.

    def __init__(self, root: Path, cwd: str, launcher: Sequence[str], arguments: Sequence[str]) -> None:
        self.root = root
        self.cwd = cwd
        self.launcher = list(launcher)  # The words up to the runner's own arguments.
        self.arguments = list(arguments)
        self.declared = DeclaredTests(root)
        self.variables: dict[str, str] = {}

    def spell(self, tests: Sequence[str]) -> list[str]:
        """What `{guards}` becomes."""
        return list(dict.fromkeys(self.typed(split_target(test)[0]) for test in tests))

    def reporting(self, folder: Path) -> list[str]:
        """The command that makes it report into `folder`. It may set `variables` too."""
        return [*self.launcher, *self.arguments]

    def read(self, folder: Path, transcript: str, guards: Sequence[str]) -> list[Case]:
        """The tests that it reported, in `folder` or in what it printed."""
        return []

    def readable(self, transcript: str) -> str | None:
        """What it printed, for people, if reporting changed that."""
        return None

    def is_selector(self, word: str) -> bool:
        """Whether this argument names tests in a way that `{guards}` can replace."""
        return os.path.exists(self.root / self.cwd / word.partition("::")[0]) and "[" not in word

    def typed(self, path: str) -> str:
        """A path from the folder that the check runs in. No name is read as a flag."""
        relative = posixpath.relpath(f"/{path}", f"/{self.cwd}")
        return f"./{relative}" if relative.startswith(("-", "@")) else relative

    def in_project(self, reported: str | Path) -> str:
        """A reported path, from the project's root. Empty if it lies outside."""
        with suppress(ValueError, OSError):
            return (self.root / self.cwd / reported).resolve().relative_to(self.root.resolve()).as_posix()
        return ""


def option(words: Sequence[str], *names: str) -> str | None:
    """The last value given to an option, as `--name value` or as `--name=value`."""
    value = None
    for word, following in zip(words, [*words[1:], ""], strict=False):
        name, equals, attached = word.partition("=")
        if name in names:
            value = attached if equals else following
    return value


def with_options(arguments: Sequence[str], *options: str) -> list[str]:
    """With more options after the user's, but before any `--`."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], *options, *arguments[end:]]


def install_reporter(name: str, folder: Path) -> Path:
    """A reporter writes beside itself, so it is copied to where the report belongs."""
    return Path(shutil.copyfile(Path(__file__).parent / "reporters" / name, folder / name))


def read_report(file: Path, limit: int = MAX_REPORT_BYTES) -> str:
    try:
        return unify_newlines(read_bytes(file, limit).decode(errors="replace"))
    except (OSError, MemError):
        return ""


def json_object(text: str) -> Json | None:
    with suppress(ValueError, RecursionError):
        if text.startswith("{"):
            parsed: Json = json.loads(text)
            return parsed
    return None


def json_lines(text: str) -> Iterator[Json]:
    return filter(None, map(json_object, text.split("\n")))
