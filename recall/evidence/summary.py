"""The few of a receipt's steps that most verdicts rest on."""

from operator import itemgetter

from recall.evidence.kinds import Kind
from recall.evidence.table import Row

# Places in the value of a step's row.
SEQUENCE, KIND, ENTRY = 0, 2, slice(3, 5)


def in_order(steps: list[Row]) -> list[Row]:
    """Oldest first, which is the proof."""
    return sorted(steps, key=itemgetter(1))


def summary_of(steps: list[Row]) -> list[Row]:
    """In order: every step but the renewals, the latest step, and the latest for each id and body of the entry."""
    ordered = in_order(steps)
    latest = {step[ENTRY]: position for position, (_, step) in enumerate(ordered)}.values()
    return [row for position, row in enumerate(ordered) if row[1][KIND] != Kind.RENEWAL or position in latest]
