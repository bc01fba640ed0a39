"""The help for `mem hook`. Its runs go through `hook_entrance`, which cannot fail."""

from recall.cli.parser import Parser
from recall.hooks.answer import EVENTS


def configure(parser: Parser) -> None:
    parser.add_argument("event", choices=list(EVENTS), help="reset only forgets what the conversation was told")
    parser.add_argument("--client", metavar="NAME", help="cursor has its own form of answer")
    parser.epilog = "It reads the client's JSON from standard input, and always exits 0. `mem connect` sets it up."
