"""What every manifest reader gives, and ways to pick at values of any shape."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from indexer.base.errors import MemError

# Patterns here and in the readers are bounded or possessive, so that no text makes them slow.
QUOTED = r"""["']([^"'\n]{1,500}+)["']"""
_STRING = r"""("(?:[^"\\\n]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?)"""


class Manifest(NamedTuple):
    signs: Sequence[str] = ()  # As `rules.txt` has them: `npm:react`.
    description: str = ""
    workspace: Sequence[str] = ()  # Patterns for the members' folders.
    indirect: Sequence[str] = ()  # Signs that count only if the code bears them out.


def signs(kind: str, names: Iterable[str]) -> list[str]:
    return [f"{kind}:{name}" for name in names]


def top_table(value: Any) -> dict[str, Any]:
    if value is not None and not isinstance(value, dict):
        raise MemError("It does not hold keys and values.")
    return value or {}


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def table_at(value: Any, *keys: str) -> dict[str, Any]:
    found = at(value, *keys)
    return found if isinstance(found, dict) else {}


def list_at(value: Any, *keys: str) -> list[Any]:
    found = at(value, *keys)
    return found if isinstance(found, list) else []


def text_at(value: Any, *keys: str) -> str:
    found = at(value, *keys)
    return found if isinstance(found, str) else ""


def names_at(value: Any, *keys: str) -> list[str]:
    """A table's keys, or the strings in a list."""
    found = at(value, *keys)
    return [item for item in found if isinstance(item, str)] if isinstance(found, dict | list) else []


def first(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else ""


def assigned(name: str, text: str) -> str:
    """The string in `name = "..."`, `name: '...'` or `name "..."`."""
    return first(rf"""\b{name}[ \t:=]{{1,20}}+["']((?<=")[^"\n]{{1,2000}}+|[^'"\n]{{1,2000}}+)["']""", text)


def without_hash_comments(text: str) -> str:
    return re.sub(_STRING + r"|#.*", _string_only, text) if "#" in text else text


def without_slash_comments(text: str) -> str:
    return re.sub(_STRING + r"|//.*|/\*(?s:.*?)(?:\*/|\Z)", _string_only, text)


def _string_only(match: re.Match[str]) -> str:
    return match[1] or ""
