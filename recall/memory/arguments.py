"""Checks of what a Python caller passed. The command line and MCP have parsed theirs already."""

import os
from collections.abc import Iterable, Mapping

from indexer.base.errors import MemError
from indexer.base.text import well_formed

Path = str | os.PathLike[str]
OneOrMore = str | Iterable[str] | None
Paths = Path | Iterable[Path] | None


def text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise _wrong(name, value, "a string")
    return well_formed(value)


def optional_text(name: str, value: object) -> str | None:
    return None if value is None else text(name, value)


def count(name: str, value: object) -> int:
    """From 1 up. A huge one means "all", and is lowered so that it can be a slice's end."""
    return min(whole_number(name, value, least=1), 1_000_000)


def path(name: str, value: object) -> str:
    spelled = os.fspath(value) if isinstance(value, os.PathLike) else value
    if not isinstance(spelled, str) or "\0" in spelled:
        raise _wrong(name, value, "a path")
    return spelled


def optional_path(name: str, value: object) -> str | None:
    return None if value is None else path(name, value)


def texts(name: str, value: object) -> list[str]:
    """A lone string is one item, and None is no item."""
    return [text(name, item) for item in _items(name, value)]


def paths(name: str, value: object) -> list[str]:
    return [path(name, item) for item in _items(name, value)]


def comma_separated(name: str, value: object) -> tuple[str, ...]:
    return tuple(item.strip() for listed in paths(name, value) for item in listed.split(",") if item.strip())


def command(value: object) -> list[str]:
    if isinstance(value, str):
        raise MemError("A check needs a command, as a list of words.", 'Write it as: ["pytest", "tests/test_cache.py"]')
    return paths("command", value)


def pairs(name: str, value: object) -> list[tuple[str, str]]:
    """A mapping, or pairs where a name repeats."""
    items = list(value.items()) if isinstance(value, Mapping) else _items(name, value)
    if not all(isinstance(item, tuple | list) and len(item) == 2 for item in items):
        raise _wrong(name, value, "a mapping of names to texts")
    return [(text(name, key), text(name, item)) for key, item in items]  # type: ignore[misc,has-type]


def whole_number(name: str, value: object, *, least: int | None = None) -> int:
    if isinstance(value, bool) or not hasattr(value, "__index__"):
        raise _wrong(name, value, "a whole number")
    number: int = value.__index__()
    if least is not None and number < least:
        raise MemError(f"`{name}` is {number}.", f"Give {least} or more.")
    return number


def optional_number(name: str, value: object, *, least: int | None = None) -> int | None:
    return None if value is None else whole_number(name, value, least=least)


def _items(name: str, value: object) -> list[object]:
    if value is None:
        return []
    if isinstance(value, str | os.PathLike):
        return [value]
    if not isinstance(value, Iterable) or isinstance(value, bytes):
        raise _wrong(name, value, "a string or a list")
    return list(value)


def _wrong(name: str, value: object, wanted: str) -> MemError:
    return MemError(f"`{name}` was given a value of the type {type(value).__name__}.", f"Give {wanted}.")
