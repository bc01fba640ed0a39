"""Which words of a line are flags, which are their values, and which are text.

Left alone, typer reads the title "-O2 breaks the build" as flags, and takes `--json` for the value of `--body`.
"""

from collections import deque
from collections.abc import Mapping
from typing import NamedTuple

from recall.cli.reply import UsageError


class Spelled(NamedTuple):
    flags: list[tuple[str, str | None]]  # Each with its value, if it was given one.
    words: list[str]
    tail: list[str]  # What follows `--`, or an action's name.


def spell_out(line: list[str], takes_value: Mapping[str, bool], *, until_word: bool = False) -> Spelled:
    """`takes_value` has every flag that is known. With `until_word`, the first word ends the reading."""
    flags: list[tuple[str, str | None]] = []
    words: list[str] = []
    rest = deque(line)
    while rest and not (until_word and words):
        word = rest.popleft()
        if word == "--":
            break
        name, value = _as_flag(word, takes_value)
        if name is None:
            words.append(word)
            continue
        if value is None and takes_value.get(name):
            if not rest or _as_flag(rest[0], takes_value)[0] is not None:
                raise UsageError(f"{name} needs a value.", f"If the value starts with a dash, write {name}=VALUE.")
            value = rest.popleft()
        flags.append((name, value))
    return Spelled(flags, words, list(rest))


def _as_flag(word: str, takes_value: Mapping[str, bool]) -> tuple[str | None, str | None]:
    """The flag's name, or None for text, and the value that is joined to it."""
    name, equals, value = word.partition("=")
    if name in takes_value:
        return name, value if equals else None
    if takes_value.get(word[:2]):
        return word[:2], word[2:]
    if word == "-" or not word.startswith("-") or " " in word or _is_negative_number(word):
        return None, None
    return word, None


def _is_negative_number(word: str) -> bool:
    return word[1:].replace(".", "", 1).isdecimal() and not word.endswith(".")
