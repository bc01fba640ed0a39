"""What a command reads from standard input: a person's answer, or a text."""

import sys

from indexer.base.errors import MemError
from indexer.base.text import decode, inert


def ask(question: str) -> str:
    print(inert(question), end=" ", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    if not answer:
        raise KeyboardInterrupt
    return answer.strip()


def text_or_input(text: str, limit: int) -> str:
    """The text itself, or standard input if it is `-`. The limit is in bytes."""
    if text != "-":
        return text
    if sys.stdin is None or sys.stdin.isatty():
        keys = "Ctrl-Z and Enter" if sys.platform == "win32" else "Ctrl-D"
        print(f"Type the text, then press {keys} on a line of its own.", file=sys.stderr)
    data = sys.stdin.buffer.read(limit + 1) if sys.stdin else b""
    if len(data) > limit:
        raise MemError(f"Standard input is longer than the limit of {limit:,} bytes.")
    try:
        return decode(data).text
    except MemError as error:
        raise MemError("Standard input is binary, not text.", "Give UTF-8 text.") from error
