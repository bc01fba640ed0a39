"""Parse, call the library, render. Every failure is translated here, once."""

import os
import sys
from importlib import import_module

from indexer.base.errors import MemError, describe
from indexer.base.text import well_formed
from recall.cli.parser import Parser, UsageError
from recall.cli.reply import OutputError, Reply, emit, print_failure, print_reply, use_utf8
from recall.cli.table import COMMANDS, overview, unknown_command
from recall.project.version import VERSION


def dispatch(words: list[str]) -> int:
    use_utf8()
    options = words[: words.index("--")] if "--" in words else words
    try:
        return _answer([_as_typed(word) for word in words], as_json="--json" in options)
    except OutputError as error:
        print_failure(error, as_json=False)
        return 1


def build_parser(name: str) -> Parser:
    """Only the chosen command is imported, so none pays for another's start-up."""
    parser = Parser(prog=f"mem {name}", description=COMMANDS[name].summary)
    import_module(f"recall.cli.commands.{name}").configure(parser)
    return parser


def all_parsers() -> dict[str, Parser]:
    """By what is typed after `mem`, such as `recall` and `source add`."""
    parsers = {}
    for name in COMMANDS:
        parsers[name] = build_parser(name)
        parsers.update({f"{name} {action}": parser for action, parser in parsers[name].actions.items()})
    return parsers


def _answer(words: list[str], *, as_json: bool) -> int:
    try:
        reply = _run(words)
        print_reply(reply, as_json=as_json)
        return reply.status
    except OutputError:
        raise
    except SystemExit:  # argparse has printed the help, but not flushed it.
        emit("", sys.stdout)
        raise
    except Exception as error:
        if _was_interrupted(error):
            raise KeyboardInterrupt from None
        if isinstance(error, MemError):
            print_failure(error, as_json=as_json)
            return 2 if isinstance(error, UsageError) else 1
        if os.environ.get("MEM_DEBUG"):
            raise
        print_failure(_unforeseen(error), as_json=as_json)
        return 1


def _run(words: list[str]) -> Reply:
    if words[:1] == ["help"] and words[1:2] and words[1] in COMMANDS:
        words = [*words[1:], "--help"]
    name = words[0] if words else "--help"
    if name in ("-h", "--help", "help"):
        return Reply({"commands": list(COMMANDS)}, overview())
    if name in ("-V", "--version"):
        return Reply({"version": VERSION}, [f"mem {VERSION}"])
    if name not in COMMANDS:
        raise unknown_command(name)
    arguments = build_parser(name).parse(words[1:])
    return arguments.run(arguments)


def _as_typed(word: str) -> str:
    """Under `LC_ALL=C`, UTF-8 arguments arrive as escaped bytes. Paths need those; text does not."""
    return word if os.path.lexists(word) else well_formed(word)


def _was_interrupted(error: BaseException | None) -> bool:
    """Libraries wrap Ctrl-C in errors of their own, above all while they are imported."""
    for _ in range(20):  # A chain of causes can be a loop.
        error = error and (error.__context__ or error.__cause__)
        if isinstance(error, KeyboardInterrupt):
            return True
    return False


def _unforeseen(error: Exception) -> MemError:
    if isinstance(error, OSError):
        return MemError(f"{error.filename or 'The system refused'}: {describe(error)}")
    return MemError(
        f"Something unforeseen went wrong ({type(error).__name__}: {error}).",
        "Run it again with MEM_DEBUG=1, and report the trace.",
    )
