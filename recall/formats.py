"""What our stored and printed formats share: JSON, TOML, versions and time stamps."""

import json
import re
import time
from collections.abc import Callable, Sequence
from typing import Any

from indexer.errors import MemError

MAX_NESTING = 64
_LARGEST = 2**63  # Far larger whole numbers overflow as soon as they meet a float.
_YEAR_3000 = 32_503_680_000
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


def fits(value: Any, shape: Any) -> bool:
    """A dict lists required keys, except that `{str: X}` is a mapping. `[X]` is a list, and a tuple is a choice."""
    if isinstance(shape, type):
        return type(value) is shape and not (isinstance(value, int) and abs(value) >= _LARGEST)
    if isinstance(shape, tuple):
        return any(fits(value, choice) for choice in shape)
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, dict):
        if not isinstance(value, dict):
            return False
        if str in shape:
            return all(fits(item, shape[str]) for item in value.values())
        return all(key in value and fits(value[key], inner) for key, inner in shape.items())
    return value is None


def pretty_json(value: object) -> str:
    text = json.dumps(value, indent=2, ensure_ascii=False)
    # A lone surrogate, as in an undecodable file name, has no UTF-8 form but has a JSON one.
    return text.encode(errors="backslashreplace").decode() + "\n"


def camel_cased(value: Any) -> Any:
    """Result objects as JSON values. A field that is None is left out."""
    if hasattr(value, "__dataclass_fields__"):
        fields = vars(value)
    elif hasattr(value, "_asdict"):
        fields = value._asdict()
    else:
        return [camel_cased(item) for item in value] if isinstance(value, list | tuple) else value
    return {
        re.sub(r"_(.)", lambda letter: letter[1].upper(), name): camel_cased(field)
        for name, field in fields.items()
        if field is not None
    }


def check_version(found: object, supported: int, name: str) -> None:
    if type(found) is not int or not 1 <= found <= supported:
        raise MemError(f"{name} has format version {found!r}, and this mem reads up to {supported}.", "Upgrade mem.")


def timestamp(at: float | None = None) -> str:
    """Seconds since 1970, by default now, as `2026-01-31T09:05:00.123Z`."""
    seconds, milliseconds = divmod(int((time.time() if at is None else at) * 1000), 1000)
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds)) + f".{milliseconds:03}Z"


def seconds_of(stamp: object) -> float:
    """An ISO time, or milliseconds since 1970, in seconds since 1970. What is neither gives 0."""
    from datetime import datetime

    try:
        seconds = stamp / 1000 if isinstance(stamp, int | float) else datetime.fromisoformat(str(stamp)).timestamp()
    except (ValueError, OverflowError, OSError):
        return 0.0
    return seconds if 0 < seconds < _YEAR_3000 else 0.0


def today() -> str:
    return time.strftime("%Y-%m-%d")


def counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def list_some(names: Sequence[str], limit: int = 5) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [item for item in level if isinstance(item, dict | list)]:
        level = [child for item in level for child in (item.values() if isinstance(item, dict) else item)]
        depth += 1
    return depth


def _too_deep(name: str) -> MemError:
    return MemError(f"{name} is nested deeper than the limit of {MAX_NESTING} levels.")
