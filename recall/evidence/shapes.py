"""The fields of each kind of record. A right hash does not make a cloned record well formed."""

from typing import Any

from indexer.errors import MemError
from recall.formats import Json

_LARGEST = 2**63  # Far larger whole numbers overflow as soon as they meet a float.
# A dict lists required keys, except that `{str: X}` is a mapping. `[X]` is a list, and a tuple is a choice.
_MEMORY = {"entryId": str, "file": str, "heading": str, "textSha256": str, "bodySha256": str}
_RESULT = {"receiptId": str, "attemptId": str, "sequence": int, "ts": str}
_SHAPES: dict[str, Any] = {
    "attempt": {
        "ts": str,
        "runId": str,
        "taskId": str,
        "sequence": int,
        "status": str,
        "check": {"name": (str, None), "command": [str], "cwd": str, "timeout": (int, float), "key": str},
        "scope": [str],
        "guards": [str],
        "scopeHashes": {str: str},
        "guardHashes": {str: str},
        "twins": [str],
        "renames": {str: str},
    },
    "acceptance": {"attemptId": str},
    "receipt": {
        "ts": str,
        "memory": _MEMORY,
        "scope": [str],
        "attemptId": str,
        "acceptanceId": str,
        "supersedes": [str],
        "contradicts": [str],
    },
    "renewal": {**_RESULT, "memory": _MEMORY},
    "refutation": _RESULT,
    "clearance": _RESULT,
}


def check_shape(record: Json, name: str) -> None:
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise MemError(f"{name} is of a kind that this mem does not know.", "Upgrade mem.")
    if not fits(record, _SHAPES[kind]):
        raise MemError(f"{name} lacks a field, or has one of the wrong type.")


def fits(value: Any, shape: Any) -> bool:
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
