"""Reads a plain `mem recall` without typer, whose import would take longer than the recall.

It must read a line as `commands/recall.py` does, which a property test holds. What it is unsure of, it leaves to typer.
"""

from typing import Any, NamedTuple

from recall.cli.reply import UsageError
from recall.cli.spelling import spell_out
from recall.search.request import RANKINGS, SCOPES, SEARCHES

_SWITCHES = {"--explain": "explain", "--no-index": "no_index", "--history": "history", "--rerank": "rerank"}
_REPEATED = {"--context-scope": "context_scope", "--type": "type", "--path": "path"}
_CHOICES = {"--ranking": RANKINGS, "--search": SEARCHES, "--scope": SCOPES}
_DIRECTORY = ("-d", "--directory")
_TAKES_VALUE = dict.fromkeys([*_REPEATED, *_CHOICES, *_DIRECTORY, "--limit", "--portfolio"], True)
_TAKES_VALUE |= dict.fromkeys([*_SWITCHES, "--json"], False)


class PlainRecall(NamedTuple):
    query: list[str]
    options: dict[str, Any]  # Those that were given, as arguments of `Memory.recall`.
    directory: str | None


def read_plain_recall(words: list[str]) -> PlainRecall | None:
    try:
        line = spell_out(words, _TAKES_VALUE)
    except UsageError:
        return None
    if any(word.startswith("--") for word in words if " " in word):  # It may be `--flag=some text` for another flag.
        return None
    options: dict[str, Any] = {}
    directory = None
    for name, value in line.flags:
        if value is None:
            if name in _SWITCHES:
                options[_SWITCHES[name]] = True
            elif name != "--json":
                return None
        elif name in _DIRECTORY:
            directory = value
        elif name in _REPEATED:
            options.setdefault(_REPEATED[name], []).append(value)
        elif name == "--portfolio" or value in _CHOICES.get(name, ()):
            options[name.removeprefix("--")] = value
        elif name == "--limit" and value.isdecimal() and len(value) < 10:
            options["limit"] = int(value)
        else:
            return None
    return PlainRecall(line.words + line.tail, options, directory)
