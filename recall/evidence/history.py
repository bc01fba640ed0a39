"""A receipt's history: the attempt that it began with, and every recheck since.

Steps are read from the newest back, and only as far as a question needs.
"""

import marshal
from collections.abc import Iterator
from functools import cached_property
from typing import NoReturn

from indexer.base.data import Json
from indexer.base.errors import BusyError, MemError
from indexer.entries import Entry
from recall.code.checkout import Checkout, Drift
from recall.evidence.grades import Grade
from recall.evidence.index import RecordIndex
from recall.evidence.kinds import Kind, RunStatus, Section
from recall.evidence.summary import KIND, SEQUENCE, in_order
from recall.evidence.table import Row
from recall.evidence.wording import Wordings
from recall.project.root import EVIDENCE


class Step:
    def __init__(self, index: RecordIndex, checkout: Checkout, receipt_id: str, row: Row) -> None:
        """Raises `MemError` if a record that it rests on is damaged."""
        self._index, self._checkout, self._receipt_id = index, checkout, receipt_id
        self.record_id, (sequence, ts, kind, entry_id, body_hash, stored) = row
        self.entry_id: str = entry_id
        self.body_hash: str = body_hash
        self.sequence: int = sequence
        self.ts: str = ts
        self.kind = Kind(kind)
        details = marshal.loads(stored)
        self.text_hash: str = details.get("textSha256", "")  # Of the entry that it vouches for, if any.
        self.reaffirmed_by: str | None = details.get("reaffirmedBy")
        self.as_recorded: bool = details.get("asRecorded", False)
        self.attempt: Json = details.get("attempt") or self._separate_attempt(details)  # Without its output.
        if self.text_hash and self.attempt["status"] != RunStatus.PASSED:
            raise MemError("Its attempt did not pass.")
        self.grade = Grade(details.get("grade") or (Grade.TESTED if self.attempt.get("sawTests") else Grade.CHECKED))

    @cached_property
    def drift(self) -> Drift:
        return self._checkout.drift(self.attempt)

    @cached_property
    def sources(self) -> Json | None:
        """The text of the entry, the scope and the guards, if it was recorded."""
        from recall.evidence.files import read_record

        record = read_record(self._index.folder, self.record_id)
        own = (step for step in record.get("steps", ()) if step["receiptId"] == self._receipt_id)
        sources: Json | None = (next(own) if record["kind"] == Kind.RECHECK else record).get("sources")
        return sources

    @property
    def distance(self) -> tuple[bool, bool]:
        """From the code as it is now. Changed guards count for more than a changed scope."""
        return bool(self.drift.guards), bool(self.drift.scope)

    @property
    def can_anchor(self) -> bool:
        return self.kind == Kind.RECEIPT or bool(self.text_hash and self.reaffirmed_by and not self.as_recorded)

    def _separate_attempt(self, details: Json) -> Json:
        attempt_id = details["attemptId"]
        if self.kind == Kind.RECEIPT:
            accepting = self._index.confirmed_rows(Section.SUBJECT, f"{Kind.ACCEPTANCE} {attempt_id}")
            if (details.get("acceptanceId"), None) not in accepting:
                _refuse(self._index, details.get("acceptanceId", ""), "Its attempt was not accepted.")
        if not (rows := self._index.confirmed_rows(Section.ATTEMPT, attempt_id)):
            _refuse(self._index, attempt_id, f"{EVIDENCE}/{attempt_id}.json is not a record of the kind attempt.")
        attempt: Json = marshal.loads(rows[0][1])
        return attempt


class History:
    def __init__(self, index: RecordIndex, checkout: Checkout, receipt_id: str, wordings: Wordings) -> None:
        """Raises `MemError` if the receipt or a refutation of it is damaged."""
        self._index, self._checkout, self._receipt_id = index, checkout, receipt_id
        self._wordings = wordings
        rows = index.rows(Section.SUMMARY, receipt_id)
        if not index.confirm([record_id for record_id, step in rows if step[KIND] != Kind.RENEWAL]):
            rows = index.rows(Section.SUMMARY, receipt_id)
        kinds = {step[KIND]: record_id for record_id, step in rows}
        if Kind.DAMAGED in kinds:
            raise MemError(f"A refutation of it is damaged: {EVIDENCE}/{kinds[Kind.DAMAGED]}.json")
        if kinds.get(Kind.RECEIPT) != receipt_id:
            _refuse(index, receipt_id, f"{EVIDENCE}/{receipt_id}.json is not a record of the kind receipt.")
        self._was_ever_refuted = Kind.REFUTATION in kinds
        self._latest = rows[-1]
        self._steps: dict[Row, Step | None] = {
            row: Step(index, checkout, receipt_id, row) for row in rows if row[1][KIND] != Kind.RENEWAL
        }

    @property
    def steps(self) -> list[Step]:
        """Oldest first."""
        return list(self._newest_first())[::-1]

    @property
    def sequence(self) -> int:
        sequence: int = self._latest[1][SEQUENCE]
        return sequence

    @property
    def refutation(self) -> Step | None:
        """The last run on exactly this state of the code decides."""
        if not self._was_ever_refuted:
            return None
        here = next((step for step in self._newest_first() if not step.drift.changed), None)
        return here if here and here.kind == Kind.REFUTATION else None

    @property
    def is_refuted(self) -> bool:
        return self.refutation is not None

    def vouches_for(self, step: Step, entry: Entry) -> bool:
        """Whether the entry says what it said at that step. Its layout may differ."""
        return self._wordings.agree(step, entry)

    def basis(self, entry: Entry) -> Step:
        """The pass that is closest to how the entry, its guards and its scope are now."""
        passes = []
        for step in self._newest_first():
            if step.text_hash == entry.text_hash and not step.drift.changed:
                return step
            if step.text_hash:
                passes.append(step)
        return min(passes, key=lambda step: (not self.vouches_for(step, entry), step.distance))

    def anchor(self, entry: Entry | None = None) -> Step:
        """The proof, or the latest step that a person reaffirmed. Its guards are the test as recorded.

        With `entry`, one that vouches for the entry's present text comes before a later one that does not.
        """
        anchors = [step for step in self._newest_first() if step.can_anchor]
        return next((step for step in anchors if entry and self.vouches_for(step, entry)), anchors[0])

    def _newest_first(self) -> Iterator[Step]:
        for row in self._rows_newest_first():
            if row not in self._steps:
                self._steps[row] = self._renewal(row)
            if step := self._steps[row]:
                yield step

    def _rows_newest_first(self) -> Iterator[Row]:
        yield self._latest
        earlier = [row for row in self._index.rows(Section.STEP, self._receipt_id) if row != self._latest]
        yield from reversed(in_order(earlier))

    def _renewal(self, row: Row) -> Step | None:
        """A damaged one gives no boost, and the steps around it still count."""
        if not self._index.is_sound(row[0]):
            return None
        try:
            return Step(self._index, self._checkout, self._receipt_id, row)
        except BusyError:
            raise
        except MemError:
            return None


def _refuse(index: RecordIndex, record_id: str, otherwise: str) -> NoReturn:
    """Say why the index lacks a record: reading it gives the cause, unless it is sound and of the wrong kind."""
    from recall.evidence.files import read_record

    read_record(index.folder, record_id)
    raise MemError(otherwise)
