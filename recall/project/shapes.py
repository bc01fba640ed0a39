"""Whether stored data has the fields and the version that we expect."""

from typing import Any

from indexer.base.errors import MemError

_LARGEST = 2**63  # Far larger whole numbers overflow as soon as they meet a float.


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


def check_version(found: object, supported: int, name: str) -> None:
    if type(found) is not int or found < 1:
        raise MemError(f"{name} has format version {found!r}, which no mem writes.", "Correct it, or restore the file.")
    if found > supported:
        raise MemError(f"{name} has format version {found!r}, and this mem reads up to {supported}.", "Upgrade mem.")
