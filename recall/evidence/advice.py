"""An entry whose code has changed is shown with a warning, since that is just when it is needed."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from recall.evidence.verdicts import Reason, split_reason
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.evidence.ledger import Standing

UNDONE = "the fix was undone, or the lesson no longer holds"
# The others are no advice at all: they were replaced or disputed, or are about other code than was asked for.
CAUTIONED = frozenset({Reason.STALE_SOURCE, Reason.STALE_ENTRY, Reason.REFUTED, Reason.UNAVAILABLE})


def is_cautioned(standing: "Standing") -> bool:
    return standing.status in CAUTIONED


def caution(reason: str, changed: Sequence[str], remedy: str) -> str:
    """What has happened since the proof, and the command that checks it. `reason` may carry its detail."""
    status, detail = split_reason(reason)
    if status is Reason.REFUTED:
        what = f"Its guard fails: {UNDONE}."
        if changed:
            what += f" Changed: {list_some(changed, 3)}."
    elif status is Reason.STALE_ENTRY:
        what = "Its text was edited after its proof."
    elif changed:
        what = f"Changed since its proof: {list_some(changed, 3)}."
    else:
        what = detail or "Its proof is out of date."
    return f"{what} Next: {remedy}" if remedy else what


def caution_of(standing: "Standing") -> str | None:
    verdict = standing.withheld
    if verdict is None or not is_cautioned(standing):
        return None
    return caution(str(verdict.full_reason), verdict.changed, verdict.remedy)
