"""Reads a plain `mem review` without typer, whose import would be a fifth of a wide review.

It must read a line as `commands/review.py` does, which a property test holds. What it is unsure of, it leaves to typer.
"""

from typing import Any, NamedTuple

from recall.cli.reply import UsageError
from recall.cli.reviews.reply import FORMATS
from recall.cli.spelling import spell_out

_SWITCHES = ("--run", "--strict")
_DIRECTORY = ("-d", "--directory")
_TAKES_VALUE = dict.fromkeys([*_DIRECTORY, "--format"], True) | dict.fromkeys([*_SWITCHES, "--json"], False)


class PlainReview(NamedTuple):
    options: dict[str, Any]  # Those that were given, as arguments of `review_reply`.
    directory: str | None


def read_plain_review(words: list[str]) -> PlainReview | None:
    try:
        line = spell_out(words, _TAKES_VALUE)
    except UsageError:
        return None
    if line.tail or len(line.words) > 1 or any(word.startswith("-") for word in line.words):
        return None
    options: dict[str, Any] = {"ref": line.words[0]} if line.words else {}
    directory = None
    for name, value in line.flags:
        if name in _SWITCHES and value is None:
            options[name.removeprefix("--")] = True
        elif name == "--format" and value in FORMATS:
            options["format"] = value
        elif name in _DIRECTORY:
            directory = value
        elif (name, value) != ("--json", None):
            return None
    return PlainReview(options, directory)
