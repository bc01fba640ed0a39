"""Reading and writing JSON, TOML and YAML, within limits."""

import json
import re
from collections.abc import Callable
from typing import Any

from indexer.base.errors import MemError
from indexer.base.text import clip, one_line

MAX_NESTING = 64
MAX_ALIASES = 1000
_LONG_DOTTED_KEY = rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
Json = dict[str, Any]


def _refuse_constant(word: str) -> None:
    """Python reads NaN and Infinity, and would print them again to callers that cannot."""
    raise ValueError(f"{word} is not a number")


_DECODER = json.JSONDecoder(parse_constant=_refuse_constant)


def json_text(data: bytes) -> str:
    """JSON's own first bytes tell its encoding, so the general decoder, which is slow to load, is not needed."""
    return data.decode(json.detect_encoding(data), errors="mem-windows-1252")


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
    import tomli  # Unlike tomllib before Python 3.15, it reads TOML 1.1.

    # The parser's time and memory grow with the square of a dotted key's length.
    if text.count(".") >= MAX_NESTING and re.search(_LONG_DOTTED_KEY, text):
        raise _too_deep(name)
    try:
        table = tomli.loads(text, parse_float=parse_float)
    except RecursionError:
        raise _too_deep(name) from None
    except ValueError as error:
        raise MemError(f"{name} is not valid TOML: {error}.", "Correct it in an editor.") from error
    if _depth(table) > MAX_NESTING:
        raise _too_deep(name)
    return table


def parse_yaml(text: str, name: str) -> Any:
    """The first document, or None. Values such as `no` and `1.10` stay as typed, and aliases are shared, not copied."""
    import yaml

    from indexer.base.yaml_loader import TextLoader

    try:
        # The limits come first, since the loader's C part would overflow its stack.
        depth = aliases = 0
        for event in yaml.parse(text, TextLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            aliases += isinstance(event, yaml.AliasEvent)
            if depth > MAX_NESTING:
                raise _too_deep(name)
            if aliases > MAX_ALIASES:
                raise MemError(f"{name} has more than {MAX_ALIASES:,} aliases.")
            if isinstance(event, yaml.DocumentEndEvent):
                break
        return next(yaml.load_all(text, TextLoader), None)
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = f"{getattr(error, 'problem', '')} (line {mark.line + 1})" if mark else one_line(str(error))
        raise MemError(f"{name} is not valid YAML: {clip(problem, 120)}.", "Correct it in an editor.") from error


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
