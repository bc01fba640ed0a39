"""Makes typer commands of typed functions, and gives each what all of them share."""

import inspect
from collections.abc import Callable, Iterable
from difflib import get_close_matches
from typing import Any, Concatenate, ParamSpec

import typer
from typer._click import Command, Context, HelpFormatter, Parameter
from typer._click.parser import _OptionParser
from typer.core import TyperArgument, TyperCommand, TyperGroup, TyperOption

from recall.cli.parameters import AFTER_DASHES
from recall.cli.reply import Reply, UsageError
from recall.cli.session import Session
from recall.cli.spelling import Spelled, spell_out

P = ParamSpec("P")
Run = Callable[Concatenate[Session, P], Reply]

HELP_FLAGS = ("-h", "--help")
_STRAY = "A check's command goes after --, and text with spaces goes in quotes"


class HelpWanted(Exception):
    """Carries the page to the one place that prints."""


class App:
    """A module's command, or its actions. Each is a function from a `Session` and its arguments to a `Reply`."""

    def __init__(self) -> None:
        self._commands: dict[str, Callable[[], Command]] = {}

    def command(self, *examples: str, ignoring: Iterable[str] = ()) -> Callable[[Run[P]], Run[P]]:
        """`ignoring` names flags to accept and drop, unless the function declares them."""
        return self.action("", "", *examples, ignoring=ignoring)

    def action(
        self, name: str, summary: str, *examples: str, ignoring: Iterable[str] = ()
    ) -> Callable[[Run[P]], Run[P]]:
        """A second word, as in `mem source add`."""

        def register(run: Run[P]) -> Run[P]:
            self._commands[name] = lambda: _command(run, name, summary, examples, ignoring)
            return run

        return register

    def build(self, name: str, summary: str) -> Command:
        commands = {action: build() for action, build in self._commands.items()}
        built = commands.get("") or Actions(commands=commands, rich_markup_mode=None, add_help_option=False)
        built.name, built.help = name, summary
        built.params += _shared_flags()
        for action in commands.keys() - {""}:
            commands[action].params += _shared_flags()
        return built


class Leaf(TyperCommand):
    details = ""  # The function's docstring, which the help gives after the summary.

    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:  # A half-typed line, which is being completed.
            return super().parse_args(ctx, args)
        line = _read(ctx, args)
        arguments = self._arguments()
        if second_list := self._second_list():
            rest = super().parse_args(ctx, [*_flag_words(line), "--", *line.words])
            ctx.params[str(second_list.name)] = tuple(line.tail)
            return rest
        if arguments and arguments[-1].metavar == AFTER_DASHES:
            if len(line.words) >= len(arguments):
                stray = line.words[len(arguments) - 1]
                raise misuse(ctx, f"unknown argument {stray}. {_STRAY}")
            # In `mem remember lesson -- -title`, the dashes only say that the title is no flag.
            is_tail_text = len(line.words) + len(line.tail) == len(arguments) - 1
            if len(line.words) < len(arguments) - 1 and not is_tail_text:
                raise misuse(ctx, f"Missing argument '{arguments[len(line.words)].metavar}'")
        return super().parse_args(ctx, [*_flag_words(line), "--", *line.words, *line.tail])

    def make_parser(self, ctx: Context) -> _OptionParser:
        parser = _OptionParser(ctx)
        for param in self.get_params(ctx):
            if param is not self._second_list():
                param.add_to_parser(parser, ctx)
        return parser

    def _arguments(self) -> list[TyperArgument]:
        return [param for param in self.params if isinstance(param, TyperArgument)]

    def _second_list(self) -> TyperArgument | None:
        """The command in `[REV...] -- COMMAND`. typer's parser takes only one list of words."""
        lists = [argument for argument in self._arguments() if argument.nargs == -1]
        return lists[1] if len(lists) == 2 else None

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return ["[OPTIONS]", *map(usage_of, self._arguments())]

    def format_help_text(self, ctx: Context, formatter: HelpFormatter) -> None:
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text(f"{self.help}. {self.details}")

    def format_epilog(self, ctx: Context, formatter: HelpFormatter) -> None:
        write_examples(formatter, (self.epilog or "").splitlines())


class Actions(TyperGroup):
    def parse_args(self, ctx: Context, args: list[str]) -> list[str]:
        if ctx.resilient_parsing:
            return super().parse_args(ctx, args)
        line = _read(ctx, args, until_word=True)
        if not line.words or line.words[0] not in self.commands:
            raise misuse(ctx, f"{ctx.command_path} needs one of: {', '.join(self.commands)}")
        return super().parse_args(ctx, [*_flag_words(line), *line.words, *line.tail])

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        with formatter.section("Actions"):
            formatter.write_dl([(name, action.help or "") for name, action in self.commands.items()])


def misuse(ctx: Context, message: str) -> UsageError:
    remedy = f"See: {ctx.command_path} --help"
    if message.startswith(("Missing argument", "Got unexpected extra")) and ctx.command.epilog:
        remedy = f"For example: {ctx.command.epilog.splitlines()[0]}\n{remedy}"
    return UsageError(f"{message.rstrip('.')}.", remedy)


def usage_of(argument: TyperArgument) -> str:
    name = argument.metavar or ""
    if name.startswith("["):  # It is spelled out already.
        return name
    if argument.nargs == -1:
        name += "..."
    return name if argument.required else f"[{name}]"


def write_examples(formatter: HelpFormatter, examples: list[str]) -> None:
    if examples:
        with formatter.section("Examples"):
            formatter.write("".join(f"  {example}\n" for example in examples))  # Unwrapped, so they can be copied.


def _command(run: Run[...], name: str, summary: str, examples: Iterable[str], ignoring: Iterable[str]) -> Command:
    def callback(context: typer.Context, **arguments: Any) -> Reply:
        return run(context.obj, **arguments)

    # typer reads the function's signature, with its own context in the session's place.
    context = inspect.signature(callback).parameters["context"]
    _, *declared = inspect.signature(run).parameters.values()
    callback.__signature__ = inspect.Signature([context, *declared])  # type: ignore[attr-defined]
    app = typer.Typer(add_completion=False, rich_markup_mode=None)  # Help is plain, so no text is taken for markup.
    app.command(name, cls=Leaf, help=summary, epilog="\n".join(examples), add_help_option=False)(callback)
    command = typer.main.get_command(app)
    assert isinstance(command, Leaf)
    command.details = inspect.getdoc(run) or ""
    known = {flag for param in command.params for flag in param.opts}
    for param in command.params:
        if isinstance(param, TyperOption) and param.default == "":
            param.show_default = False
    command.params += [_unexposed(flag, hidden=True) for flag in ignoring if flag not in known]
    return command


def _shared_flags() -> list[Parameter]:
    return [
        _unexposed("-d", "--directory", metavar="DIR", help="the project", callback=_set_directory),
        _unexposed("--json", is_flag=True, help="print JSON"),  # The session knows already, for errors in parsing.
        _unexposed(*HELP_FLAGS, is_flag=True, help="show this help"),
    ]


def _unexposed(*flags: str, **settings: Any) -> TyperOption:
    return TyperOption(param_decls=list(flags), expose_value=False, **settings)


def _set_directory(ctx: Context, param: Parameter, directory: str | None) -> None:
    if directory is not None and not ctx.resilient_parsing:
        ctx.obj.directory = directory


def _read(ctx: Context, args: list[str], *, until_word: bool = False) -> Spelled:
    options = [param for param in ctx.command.params if isinstance(param, TyperOption)]
    takes_value = {flag: not option.is_flag for option in options for flag in option.opts}
    line = spell_out(args, takes_value, until_word=until_word)
    if any(name in HELP_FLAGS for name, _ in line.flags):
        raise HelpWanted(ctx.get_help())
    for name, value in line.flags:
        if name not in takes_value:
            shown = [flag for option in options if not option.hidden for flag in option.opts]
            near = get_close_matches(name, shown, n=1, cutoff=0.8)
            if near:
                raise misuse(ctx, f"unknown argument {name}. Perhaps you meant {near[0]}")
            takes_a_check = any(getattr(param, "metavar", None) == AFTER_DASHES for param in ctx.command.params)
            may_be_the_checks = takes_a_check and line.words and "--" not in args
            raise misuse(ctx, f"unknown argument {name}" + (f". {_STRAY}" if may_be_the_checks else ""))
        if value is not None and not takes_value[name]:
            raise misuse(ctx, f"{name} takes no value")
    return line


def _flag_words(line: Spelled) -> list[str]:
    return [word for flag in line.flags for word in flag if word is not None]
