"""Reading and writing JSON and TOML, within limits."""

import json
import re
from collections.abc import Callable
from typing import Any

from indexer.base.errors import MemError

MAX_NESTING = 64
_LONG_DOTTED_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
Json = dict[str, Any]


def _refuse_constant(word: str) -> None:
    """Python reads NaN and Infinity, and would print them again to callers that cannot."""
    raise ValueError(f"{word} is not a number")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def parse_json(text: str, name: str) -> Any:
    try:
        value = _DECODER.decode(text)
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError as error:
        raise MemError(f"{name} is not valid JSON: {error}.", "Correct it in an editor.") from error
    if text.count("{") + text.count("[") > MAX_NESTING and _depth(value) > MAX_NESTING:
        raise _too_deep(name)
    return value


def parse_object(text: str, name: str) -> Json:
    value = parse_json(text, name)
    if not isinstance(value, dict):
        raise MemError(f"{name} is not a JSON object.", "It must start with { and end with }.")
    return value


def parse_toml(text: str, name: str, *, parse_float: Callable[[str], Any] = float) -> Json:
    import tomllib

    # The parser's time and memory grow with the square of a dotted key's length.
    if text.count(".") >= MAX_NESTING and re.search(_LONG_DOTTED_KEY, text):
        raise _too_deep(name)
    try:
        table = tomllib.loads(text, parse_float=parse_float)
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError as error:
        raise MemError(f"{name} is not valid TOML: {error}.", "Correct it in an editor.") from error
    if _depth(table) > MAX_NESTING:
        raise _too_deep(name)
    return table


def pretty_json(value: object) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    # A lone surrogate, as in an undecodable file name, has no UTF-8 form but has a JSON one.
    return text.encode(errors="backslashreplace").decode() + "\n"


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _too_deep(name: str) -> MemError:
    return MemError(f"{name} is nested deeper than the limit of {MAX_NESTING} levels.")
