"""What a replay finds. These are the fields of its JSON."""

from dataclasses import dataclass, field
from enum import StrEnum

REFUSED = "refused"  # In place of a grade, where the tests pass but `mem` gave no receipt.


class Tests(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    TIMED_OUT = "timed-out"
    CHANGED = "changed"  # Edited or removed since the fix.


@dataclass
class Proof:
    grade: str
    why: str  # Why the grade is no higher.
    seconds: float
    processor_seconds: float  # Of `mem` and its children, which other work on the machine hardly changes.


@dataclass
class Undoing:
    """A receipt while its fix is undone, so that its tests, as they were recorded, fail."""

    eligible_before_recheck: bool
    eligible_after_recheck: bool

    @property
    def is_unsound(self) -> bool:
        return self.eligible_before_recheck or self.eligible_after_recheck


@dataclass
class Weakening:
    """A receipt while its fix is undone and its tests are emptied, so that they pass."""

    together: Undoing
    renewed_while_fixed: bool  # By a recheck between the emptying and the undoing.
    in_turn: Undoing


@dataclass
class Fix:
    commit: str
    subject: str
    scope: list[str]
    guards: list[str]
    proof: Proof
    undone_at_once: Undoing
    # Only for a commit that is called a fix, and where it can be tried.
    editable_proof: Proof | None = None
    weakened: Weakening | None = None
    # By distance in commits.
    files_unchanged: dict[int, bool] = field(default_factory=dict)
    eligible: dict[int, bool] = field(default_factory=dict)
    # At the last distance.
    tests: Tests | None = None
    recorded_tests: Tests | None = None  # As they were at the fix, against the later code.
    recheck: str = ""
    recheck_detail: str = ""
    changed: list[str] = field(default_factory=list)
    eligible_after_recheck: bool = False
    undone_later: Undoing | None = None


@dataclass
class History:
    name: str
    head: str
    measure: str
    fixes: list[Fix] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)
