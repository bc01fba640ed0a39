"""The record of a recheck: one step for each receipt that it renewed, refuted or cleared."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from indexer.base.data import Json
from recall.evidence.grades import Grade
from recall.evidence.kinds import Kind

# Receipts that were checked in one call have these fields of their attempts in common, so they are stored once.
_SHARED = {"checks": ("check",), "runs": ("exitCode", "durationMs", "output")}
_USUAL: Json = {"twins": [], "renames": {}}


class NewStep(NamedTuple):
    receipt_id: str
    kind: Kind  # A renewal, a refutation or a clearance.
    sequence: int
    attempt: Json
    memory: Json | None = None  # The entry that a renewal vouches for.
    grade: Grade | None = None
    reaffirmed_by: str | None = None
    sources: Json | None = None
    as_recorded: bool = False  # What passed was the test as it was recorded, and not the one in the checkout.

    def fields(self) -> Json:
        optional = {
            "memory": self.memory,
            "grade": self.grade,
            "reaffirmedBy": self.reaffirmed_by,
            "asRecorded": self.as_recorded,
            "sources": self.sources,
        }
        required = {"kind": self.kind, "receiptId": self.receipt_id, "sequence": self.sequence}
        return required | {key: value for key, value in optional.items() if value} | {"attempt": self.attempt}


def packed(steps: Sequence[Json]) -> Json:
    """The fields of a recheck with these steps."""
    positions: dict[str, dict[str, int]] = {table: {} for table in _SHARED}
    stored = []
    for step in steps:
        attempt = {key: value for key, value in step["attempt"].items() if key not in _USUAL or value}
        places = {}
        for table, keys in _SHARED.items():
            shared = json.dumps({key: attempt.pop(key) for key in keys if key in attempt})
            places[table] = positions[table].setdefault(shared, len(positions[table]))
        stored.append(step | {"attempt": attempt, "shares": places})
    refutes = sorted({step["receiptId"] for step in steps if step["kind"] == Kind.REFUTATION})
    return {"refutes": refutes, "steps": stored} | {table: [*map(json.loads, positions[table])] for table in _SHARED}


def unpacked(record: Json) -> list[Json]:
    """The steps of a recheck, each with its whole attempt. Raises `LookupError` if one shares what is not there."""
    steps = []
    for step in record["steps"]:
        attempt = _USUAL | step["attempt"]
        for table in _SHARED:
            attempt |= record[table][step["shares"][table]]
        steps.append({key: value for key, value in step.items() if key != "shares"} | {"attempt": attempt})
    return steps


def recheck_text(record: Json) -> str:
    """JSON with a line for each step."""

    def spelled(value: object) -> str:
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {json.dumps(item)}" for item in value) + "\n  ]"
        return json.dumps(value)

    return "{\n" + ",\n".join(f'  "{key}": {spelled(value)}' for key, value in record.items()) + "\n}\n"
