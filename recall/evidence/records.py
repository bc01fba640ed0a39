"""Our evidence: writing records, and finding them again."""

import json
from collections.abc import Sequence
from functools import cached_property

from indexer.base.data import Json, pretty_json
from indexer.base.errors import MemError
from indexer.base.storage import write_atomic
from recall.evidence.files import MAX_RECORD_BYTES, read_record, record_name, with_id
from recall.evidence.index import RecordIndex
from recall.evidence.kinds import Kind, Section
from recall.evidence.rechecks import NewStep, packed, recheck_text
from recall.evidence.shapes import VERSION, check_shape
from recall.project.root import EVIDENCE, Project
from recall.project.times import timestamp

_SEPARATE_FILES = 1  # The format in which an attempt, its acceptance and its receipt are a file each.


class Records:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = project.path(EVIDENCE)

    @cached_property
    def index(self) -> RecordIndex:
        return RecordIndex(self.project)

    def write(self, kind: Kind, fields: Json) -> Json:
        """A record that holds no other."""
        return self._store({"schemaVersion": _SEPARATE_FILES, "kind": kind, "ts": timestamp(), **fields})

    def write_receipt(self, fields: Json, attempt_fields: Json) -> Json:
        """A whole proof in one file. Its attempt and its acceptance get their ids here."""
        head = {"schemaVersion": VERSION, "kind": Kind.RECEIPT, "ts": timestamp()}
        task = {key: (fields | attempt_fields)[key] for key in ("runId", "taskId")}
        earlier = self.index.rows(Section.SUBJECT, f"{Kind.ATTEMPT} {task['runId']}/{task['taskId']}")
        sequence = max((order[0] for _, order in earlier), default=0) + 1
        attempt = with_id(head | {"kind": Kind.ATTEMPT, **task, "sequence": sequence} | attempt_fields)
        ids = {"attemptId": attempt["id"], "acceptanceId": _acceptance_of(attempt)["id"]}
        # What a damaged file must still tell comes first, where a cut is least likely to take it.
        first = {key: fields[key] for key in ("memory", "supersedes", "contradicts")}
        return self._store(head | first | task | ids | fields | {"attempt": attempt})

    def write_recheck(self, steps: Sequence[NewStep]) -> Json:
        fields = packed([step.fields() for step in steps])
        return self._store({"schemaVersion": VERSION, "kind": Kind.RECHECK, "ts": timestamp(), **fields})

    def rewrite_recheck(self, recheck: Json, steps: Sequence[Json]) -> Json:
        """A new record with only these steps of a recheck. It keeps the time, by which steps are ordered."""
        return self._store({key: value for key, value in recheck.items() if key != "id"} | packed(steps))

    def read(self, record_id: str, kind: Kind | None = None) -> Json:
        record = read_record(self.folder, record_id)
        if kind and record["kind"] != kind:
            raise MemError(f"{record_name(record_id)} is not a record of the kind {kind}.")
        return record

    def ids(self) -> list[str]:
        return sorted(self.index.section(Section.FILE))

    def about(self, kind: Kind, subject: str) -> list[Json]:
        """The sound attempts at the task `RUN/TASK`, or the acceptances or receipts of the attempt with this id."""
        rows = self.index.confirmed_rows(Section.SUBJECT, f"{kind} {subject}")
        return [_part(self.read(record_id), kind) for record_id, _ in sorted(rows)]

    def damaged_attempts(self, task: str) -> list[str]:
        """What is wrong with each damaged attempt at the task `RUN/TASK`."""
        self.index.confirmed_rows(Section.SUBJECT, f"{Kind.ATTEMPT} {task}")
        rows = self.index.rows(Section.SUBJECT, f"{Kind.DAMAGED} {task}")
        return [self.index.problems[record_id] for record_id, _ in rows]

    def _store(self, fields: Json) -> Json:
        record: Json = json.loads(json.dumps(with_id(fields)))  # As it will be read.
        check_shape(record, "The new record")
        data = (recheck_text(record) if record["kind"] == Kind.RECHECK else pretty_json(record)).encode()
        if len(data) > MAX_RECORD_BYTES:
            cause = f"The record would pass the limit of {MAX_RECORD_BYTES:,} bytes."
            raise MemError(cause, "Name fewer receipts, or a narrower scope.")
        write_atomic(self.folder / f"{record['id']}.json", data)
        vars(self).pop("index", None)
        return record


def _part(record: Json, kind: Kind) -> Json:
    """The record itself, or else the attempt or the acceptance that this proof holds."""
    if record["kind"] == kind:
        return record
    attempt: Json = record["attempt"]
    return attempt if kind == Kind.ATTEMPT else _acceptance_of(attempt)


def _acceptance_of(attempt: Json) -> Json:
    task = {key: attempt[key] for key in ("ts", "runId", "taskId")}
    return with_id({"schemaVersion": VERSION, "kind": Kind.ACCEPTANCE, **task, "attemptId": attempt["id"]})
