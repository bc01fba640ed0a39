"""`mem` as a typer group. Only the chosen command is imported, so none pays for another's start-up."""

from difflib import get_close_matches
from importlib import import_module

from typer._click import Command, Context, HelpFormatter
from typer._click.exceptions import UsageError as TyperUsageError
from typer._click.shell_completion import CompletionItem
from typer.core import TyperGroup

from recall.cli.frame import HELP_FLAGS, App, HelpWanted, misuse, write_examples
from recall.cli.reply import Reply, UsageError
from recall.cli.session import Session
from recall.cli.table import ABOUT, COMMANDS, EXAMPLES, GROUPS, INSTEAD
from recall.project.version import VERSION

_WIDEST_HELP = 100


class Root(TyperGroup):
    def __init__(self) -> None:
        super().__init__(name="mem", help=ABOUT, rich_markup_mode=None, add_help_option=False)

    def list_commands(self, ctx: Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Context, cmd_name: str) -> Command | None:
        return load(cmd_name) if cmd_name in COMMANDS else None

    def shell_complete(self, ctx: Context, incomplete: str) -> list[CompletionItem]:
        return [CompletionItem(name, help=text) for name, text in COMMANDS.items() if name.startswith(incomplete)]

    def collect_usage_pieces(self, ctx: Context) -> list[str]:
        return ["COMMAND [-d DIR] [--json] ..."]

    def format_commands(self, ctx: Context, formatter: HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for position, (group, commands) in enumerate(GROUPS.items()):
            with formatter.section(group):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in commands.items()])
            if position == 0:
                write_examples(formatter, EXAMPLES)
        formatter.write_paragraph()
        formatter.write_text("More on one: mem COMMAND --help. The version: mem --version.")


def load(name: str) -> Command:
    app: App = import_module(f"recall.cli.commands.{name}").app
    return app.build(name, COMMANDS[name])


def run(session: Session, words: list[str]) -> Reply:
    if words[:1] == ["help"] and words[1:2] and words[1] in COMMANDS:
        words = [*words[1:], "--help"]
    name = words[0] if words else "help"
    root = Root()
    if name in ("help", *HELP_FLAGS):
        page = root.get_help(Context(root, info_name="mem", max_content_width=_WIDEST_HELP))
        return Reply({"commands": list(COMMANDS)}, [page])
    if name in ("-V", "--version"):
        return Reply({"version": VERSION}, [f"mem {VERSION}"])
    if name not in COMMANDS:
        raise _unknown_command(name)
    try:
        # Not typer's `main`, which would print errors, and answer Ctrl-C and closed pipes, in ways of its own.
        with root.make_context("mem", words, obj=session, max_content_width=_WIDEST_HELP) as context:
            reply: Reply = root.invoke(context)
            return reply
    except HelpWanted as wanted:
        return Reply(None, [str(wanted)])
    except TyperUsageError as error:
        raise misuse(error.ctx or Context(root, info_name=f"mem {name}"), error.format_message()) from None


def _unknown_command(name: str) -> UsageError:
    if name.startswith("-"):
        return UsageError(f"{name} comes before the command.", "Write flags after it: mem recall WORDS --json")
    if meant := INSTEAD.get(name):
        return UsageError(f"There is no command {name!r}.", f"Did you mean: mem {meant}")
    near = get_close_matches(name, COMMANDS, n=1)
    return UsageError(f"There is no command {name!r}.", f"Did you mean: mem {near[0]}" if near else "See: mem --help")
