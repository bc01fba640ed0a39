"""Questions for a person. Nothing is asked without a terminal."""

import sys

from indexer.base.text import inert
from recall.cli.parser import Arguments


def can_ask(arguments: Arguments) -> bool:
    return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) and not hasattr(arguments, "json")


def ask(question: str) -> str:
    print(inert(question), end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise KeyboardInterrupt
    return answer.strip()


def confirm(arguments: Arguments, question: str) -> bool:
    """True with `--yes`. False without a terminal."""
    if getattr(arguments, "yes", False):
        return True
    return can_ask(arguments) and ask(f"{question} [y/N]").lower() in ("y", "yes")
