"""Argument parsing, on argparse: it starts several times sooner than the frameworks built on click."""

import argparse
import os
import sys
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from indexer.base.errors import MemError

if TYPE_CHECKING:
    from recall.cli.reply import Reply
    from recall.project.root import Project


class UsageError(MemError):
    """The command line itself is wrong."""


class Arguments(argparse.Namespace):
    run: Callable[["Arguments"], "Reply"]
    command: list[str]  # What follows `--`, for commands that run a check.

    @cached_property
    def project(self) -> "Project":
        from recall.project.root import Project

        directory = getattr(self, "directory", None)
        return Project.around(Path.cwd()) if directory is None else Project(directory)


class _Formatter(argparse.RawDescriptionHelpFormatter):
    def __init__(self, prog: str) -> None:
        # Given a width, argparse does not import shutil to find one.
        width = os.get_terminal_size().columns if os.isatty(1) else 0
        super().__init__(prog, max_help_position=30, width=min(width or 100, 100) - 2)


class Parser(argparse.ArgumentParser):
    def __init__(self, **options: Any) -> None:
        super().__init__(**options, allow_abbrev=False, formatter_class=_Formatter)
        self.actions: dict[str, Parser] = {}
        self._subparsers_action: Any = None
        self._takes_command = False
        self._words = ""
        common = self.add_argument_group("for every command")
        # SUPPRESS keeps an action's parser from resetting what was given before the action's name.
        common.add_argument("-d", "--directory", metavar="DIR", default=argparse.SUPPRESS, help="the project")
        common.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print JSON")

    def runs(self, run: Callable[[Arguments], "Reply"], *examples: str) -> None:
        self.set_defaults(run=run)
        if examples:
            self.epilog = "examples:\n" + "\n".join(f"  {example}" for example in examples)

    def action(self, name: str, run: Callable[[Arguments], "Reply"], summary: str, *examples: str) -> "Parser":
        """A second word, as in `mem source add`."""
        if self._subparsers_action is None:
            self._subparsers_action = self.add_subparsers(metavar="ACTION", required=True, prog=self.prog)
        parser: Parser = self._subparsers_action.add_parser(name, help=summary, description=summary)
        parser.runs(run, *examples)
        self.actions[name] = parser
        return parser

    def flag(self, name: str, help: str) -> None:
        self.add_argument(name, action="store_true", help=help)

    def repeated(self, name: str, metavar: str, help: str) -> None:
        self.add_argument(name, metavar=metavar, action="append", default=[], help=help)

    def words(self, name: str, metavar: str, help: str) -> None:
        """Any number of words, before, between or after the flags."""
        self.add_argument(name, metavar=metavar, nargs="*", help=help)
        self._words = name

    def shown_arguments(self) -> list[argparse.Action]:
        return [argument for argument in self._actions if argument.help != argparse.SUPPRESS]

    def knows(self, flag: str) -> bool:
        return flag in self._option_string_actions

    def takes_command(self, subject: str) -> None:
        self._takes_command = True
        self.usage = f"%(prog)s {subject} [options] (--check NAME | -- COMMAND...)"

    def parse(self, words: list[str]) -> Arguments:
        tail: list[str] = []
        if "--" in words and (self._takes_command or self._words):
            words, tail = words[: words.index("--")], words[words.index("--") + 1 :]
        arguments, extra = self.parse_known_args(words, Arguments())
        if unknown := [word for word in extra if not self._words or word.startswith("-")]:
            hint = " A check's command goes after --." if self._takes_command else ""
            self.error(f"unknown argument {unknown[0]}.{hint}")
        if self._words:
            setattr(arguments, self._words, [*getattr(arguments, self._words), *extra, *tail])
        arguments.command = tail
        return arguments

    def error(self, message: str) -> NoReturn:
        if message.endswith("required: ACTION"):
            message = f"{self.prog} needs one of: {', '.join(self.actions)}"
        elif message.startswith("argument "):
            message = message.removeprefix("argument ")
        raise UsageError(f"{message.rstrip('.')}.", f"See: {self.prog} --help")


def read_standard_input(limit: int) -> str:
    from indexer.base.text import decode

    if sys.stdin is None or sys.stdin.isatty():
        print("Type the text, then press Ctrl-D on a line of its own.", file=sys.stderr)
    data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if len(data) > limit:
        raise MemError(f"Standard input is longer than the limit of {limit:,} bytes.")
    try:
        return decode(data).text
    except MemError as error:
        raise MemError("Standard input is binary, not text.", "Give UTF-8 text.") from error
