"""A command as one line and as its words. On Windows a backslash separates folders, so there it escapes nothing."""

import re
import sys
from collections.abc import Iterable

_ON_WINDOWS = sys.platform == "win32"


def split_words(line: str, *, windows: bool = _ON_WINDOWS) -> list[str]:
    """Raises `ValueError` if a quotation is not closed."""
    from shlex import shlex

    words = shlex(line, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if windows else "\\"
    return list(words)


def join_words(words: Iterable[str], *, windows: bool = _ON_WINDOWS) -> str:
    return " ".join(quote_word(word, windows=windows) for word in words)


def quote_word(word: str, *, windows: bool = _ON_WINDOWS) -> str:
    """For a person or an agent to paste into a shell. On Windows, that may be PowerShell or Git Bash."""
    if not windows:
        from shlex import quote

        return quote(word)
    if re.fullmatch(r"[\w+=:./-]+", word):
        return word
    if word and not re.search(r'[$`!%"“-„]|\\\\|\\$', word):  # Then double quotes suit cmd.exe too.
        return f'"{word}"'
    return powershell_literal(word)


def powershell_literal(word: str) -> str:
    """PowerShell takes curly quotes for straight ones."""
    return "'" + re.sub("['‘-‛]", r"\g<0>\g<0>", word) + "'"
