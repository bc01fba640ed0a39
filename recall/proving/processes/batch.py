"""Starting a batch file, such as `npm.cmd`. Only cmd.exe can run one, and it reads the arguments as its own syntax."""

import re
from collections.abc import Sequence

MAX_LINE = 8191  # The limit of cmd.exe.
# Inside double quotes cmd.exe takes everything for text, but for these.
_NEVER_TEXT = re.compile(r'["%!\x00-\x1f]')


def is_batch_file(program: str) -> bool:
    return program.lower().endswith((".bat", ".cmd"))


def batch_line(program: str, arguments: Sequence[str]) -> str:
    """A command line for cmd.exe. Raises `ValueError` for what it cannot pass on as it is."""
    remedy = "Name the program that it starts instead, such as: node node_modules/jest/bin/jest.js"
    for word in (program, *arguments):
        if mark := _NEVER_TEXT.search(word):
            raise ValueError(f"A batch file cannot safely be given the {mark[0]!r} in {word[:200]!r}. {remedy}")
    # /d skips the user's AutoRun commands, and /s takes off exactly the outer quotes.
    line = f'cmd.exe /d /v:off /s /c "{" ".join(map(_quoted, (program, *arguments)))}"'
    if len(line) > MAX_LINE:
        raise ValueError(f"The command is past a batch file's limit of {MAX_LINE:,} characters. {remedy}")
    return line


def _quoted(word: str) -> str:
    if re.fullmatch(r"[A-Za-z0-9_.:/@+-]+", word):
        return word
    # The program at the other end would take a last backslash to escape the quote.
    return '"' + word + "\\" * (len(word) - len(word.rstrip("\\"))) + '"'
