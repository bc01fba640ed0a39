"""A receipt's history: the attempt that it began with, and every recheck since."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.code.checkout import Checkout, Drift
from recall.evidence.kinds import Kind, RunStatus
from recall.evidence.records import Records


class Step(NamedTuple):
    kind: Kind
    attempt: Json
    text_hash: str  # Of the entry that it vouches for, or "" if it vouches for none.
    drift: Drift


class History(NamedTuple):
    steps: list[Step]  # Oldest first.
    sequence: int

    @classmethod
    def read(cls, records: Records, checkout: Checkout, receipt: Json, later_ids: Iterable[str]) -> "History":
        if records.read(receipt["acceptanceId"], Kind.ACCEPTANCE)["attemptId"] != receipt["attemptId"]:
            raise MemError("Its attempt was not accepted.")
        later = sorted(map(records.read, later_ids), key=lambda record: (record["sequence"], record["ts"]))
        steps = []
        for record in [receipt, *later]:
            vouches = record["kind"] in (Kind.RECEIPT, Kind.RENEWAL)
            try:
                attempt = records.read(record["attemptId"], Kind.ATTEMPT)
                if vouches and attempt["status"] != RunStatus.PASSED:
                    raise MemError("Its attempt did not pass.")
            except MemError:
                if record["kind"] == Kind.RENEWAL:
                    continue  # It gives no boost, and the steps around it still count.
                raise
            text_hash = record["memory"]["textSha256"] if vouches else ""
            steps.append(Step(Kind(record["kind"]), attempt, text_hash, checkout.drift(attempt)))
        return cls(steps, later[-1]["sequence"] if later else 0)

    @property
    def is_refuted(self) -> bool:
        """The last run on exactly this state of the code decides."""
        here = [step for step in self.steps if not step.drift.changed]
        return bool(here) and here[-1].kind == Kind.REFUTATION

    def basis(self, entry: Entry) -> Step:
        """The pass that is closest to how the entry, its guards and its scope are now."""
        return min(
            (step for step in reversed(self.steps) if step.text_hash),
            key=lambda step: (
                step.text_hash != entry.text_hash,
                bool(step.drift.guards),
                bool(step.drift.scope),
            ),
        )
