"""How a command declares its words and flags, as in `limit: Annotated[int, option("--limit", "N", "…")] = 8`."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer
from typer._click import Context
from typer._types import TyperChoice
from typer.models import ArgumentInfo, OptionInfo

# The metavar of an argument that takes only what follows `--`.
AFTER_DASHES = "-- COMMAND"


class Choice(TyperChoice[str]):
    def get_invalid_choice_message(self, value: Any, ctx: Context | None) -> str:
        return f"invalid choice: {value!r} (choose from {', '.join(self.choices)})"

    def get_missing_message(self, param: object, ctx: Context | None) -> str:
        return f"Choose from {', '.join(self.choices)}"


def argument(metavar: str, help: str, *, choices: Iterable[str] | None = None) -> ArgumentInfo:
    if choices is not None:
        help = f"{help}: {', '.join(choices)}"
    info: ArgumentInfo = typer.Argument(metavar=metavar, help=help, show_default=False, click_type=_one_of(choices))
    return info


def words(metavar: str, help: str) -> ArgumentInfo:
    """For a `list[str]`: any number of words, before, between or after the flags."""
    info: ArgumentInfo = typer.Argument(metavar=metavar, help=help, show_default=False, default_factory=list)
    return info


def option(name: str, metavar: str, help: str) -> OptionInfo:
    info: OptionInfo = typer.Option(name, metavar=metavar, help=help)
    return info


def choice(name: str, choices: Iterable[str], help: str) -> OptionInfo:
    info: OptionInfo = typer.Option(name, metavar="|".join(choices), help=help, click_type=_one_of(choices))
    return info


def repeated(name: str, metavar: str, help: str) -> OptionInfo:
    """For a `list[str]`, which is empty when the flag is not given."""
    info: OptionInfo = typer.Option(name, metavar=metavar, help=help, show_default=False, default_factory=list)
    return info


def flag(name: str, help: str) -> OptionInfo:
    info: OptionInfo = typer.Option(name, help=help)
    return info


def _one_of(choices: Iterable[str] | None) -> Choice | None:
    return None if choices is None else Choice(map(str, choices))


EntryName = Annotated[str, argument("ENTRY", "an id, a unique prefix of one, or an exact heading")]
Types = Annotated[list[str], repeated("--type", "TYPE", "only entries of this type, such as lesson")]
ContextScope = Annotated[list[str], repeated("--context-scope", "A,B", "count only receipts about these paths")]
Budget = Annotated[int, option("--budget", "CHARS", "the most to print")]
Decider = Annotated[str | None, option("--by", "WHO", "whom to record (default: your name in git)")]
NeedlessYes = Annotated[bool, flag("--yes", "accepted for scripts; nothing is asked")]
