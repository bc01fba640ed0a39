"""The fields of each kind of record. A right hash does not make a cloned record well formed."""

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.evidence.grades import Grade
from recall.evidence.kinds import STEP_KINDS, Kind
from recall.evidence.rechecks import unpacked
from recall.project.shapes import fits

VERSION = 2

_MEMORY = {"entryId": str, "file": str, "heading": str, "textSha256": str, "bodySha256": str}
_RUN = {
    "status": str,
    "check": {"name": (str, None), "command": [str], "cwd": str, "timeout": (int, float), "key": str},
    "scope": [str],
    "guards": [str],
    "scopeHashes": {str: str},
    "guardHashes": {str: str},
    "twins": [str],
    "renames": {str: str},
}
_ATTEMPT = {"ts": str, "runId": str, "taskId": str, "sequence": int, **_RUN}
_RESULT = {"receiptId": str, "attemptId": str, "sequence": int, "ts": str}
_STEP = {"kind": str, "receiptId": str, "sequence": int, "attempt": _RUN}
_SHAPES: dict[str, Json] = {
    Kind.ATTEMPT: _ATTEMPT,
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
    Kind.RECHECK: {
        "ts": str,
        "refutes": [str],
        "steps": [{"attempt": dict, "shares": {"checks": int, "runs": int}}],
        "checks": [dict],
        "runs": [dict],
    },
}
# Of a receipt or a step.
_OPTIONAL: Json = {
    "guards": [str],
    "failedWithout": [str],
    "reaffirmedBy": (str, None),
    "asRecorded": bool,
    "sources": (dict, None),
}


def check_shape(record: Json, name: str) -> None:
    kind = record.get("kind")
    if not isinstance(kind, str) or kind not in _SHAPES:
        raise MemError(f"{name} is of a kind that this mem does not know.", "Upgrade mem.")
    if not (fits(record, _SHAPES[kind]) and _has_sound_details(record)):
        raise MemError(f"{name} lacks a field, or has one of the wrong type.")


def _has_sound_details(record: Json) -> bool:
    if record["kind"] == Kind.RECHECK:
        try:
            return all(map(_is_step, unpacked(record)))
        except LookupError:
            return False
    if "attempt" in record and not fits(record["attempt"], {"id": str, **_ATTEMPT}):
        return False
    return _fits_optional(record) and fits(record.get("failed", []), [str])


def _is_step(step: Json) -> bool:
    if not (fits(step, _STEP) and step["kind"] in STEP_KINDS and fits(step["attempt"].get("failed", []), [str])):
        return False
    return _fits_optional(step) and (step["kind"] != Kind.RENEWAL or fits(step.get("memory"), _MEMORY))


def _fits_optional(fields: Json) -> bool:
    has_grade = fields.get("grade", Grade.CHECKED) in tuple(Grade)
    return has_grade and all(fits(fields[key], shape) for key, shape in _OPTIONAL.items() if key in fields)
