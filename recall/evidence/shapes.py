"""The fields of each kind of record. A right hash does not make a cloned record well formed."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.evidence.kinds import Kind
from recall.project.shapes import fits

_MEMORY = {"entryId": str, "file": str, "heading": str, "textSha256": str, "bodySha256": str}
_RESULT = {"receiptId": str, "attemptId": str, "sequence": int, "ts": str}
_SHAPES: dict[str, Json] = {
    Kind.ATTEMPT: {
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
    Kind.ACCEPTANCE: {"attemptId": str},
    Kind.RECEIPT: {
        "ts": str,
        "memory": _MEMORY,
        "scope": [str],
        "attemptId": str,
        "acceptanceId": str,
        "supersedes": [str],
        "contradicts": [str],
    },
    Kind.RENEWAL: {**_RESULT, "memory": _MEMORY},
    Kind.REFUTATION: _RESULT,
    Kind.CLEARANCE: _RESULT,
}


def check_shape(record: Json, name: str) -> None:
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise MemError(f"{name} is of a kind that this mem does not know.", "Upgrade mem.")
    if not fits(record, _SHAPES[kind]):
        raise MemError(f"{name} lacks a field, or has one of the wrong type.")
