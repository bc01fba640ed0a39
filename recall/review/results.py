"""What a review returns. These are the JSON's fields, in snake_case."""

from enum import StrEnum

from recall.project.late_dataclass import late_dataclass
from recall.search.results import Hit, Withheld


class State(StrEnum):
    """Worst first."""

    FAILING = "failing"
    GUARD_CHANGED = "guard-changed"
    UNCHECKED = "unchecked"
    HOLDS = "holds"
    TOUCHED = "touched"

    @property
    def needs_attention(self) -> bool:
        return self not in (State.HOLDS, State.TOUCHED)

    @property
    def rank(self) -> int:
        return list(State).index(self)


@late_dataclass
class Place:
    """Where a change touches an entry's code."""

    file: str  # From the repository's root, which may lie above the project's.
    line: int | None = None  # None if the change deletes the file.
    end_line: int | None = None


@late_dataclass
class ReviewedHit(Hit):
    """Its `grade` is that of the receipt which decides its state, whether or not that still counts."""

    state: State
    targets: list[str]  # What the change touches of it.
    guards: list[str]
    detail: str = ""
    command: str | None = None  # It runs the entry's guards, and records the result.
    remedy: str | None = None  # Only if the state needs attention.
    output: str | None = None  # Of a check that ran and did not pass.
    places: list[Place] | None = None  # Only on request: the first changed lines in each file of `targets`.


@late_dataclass
class ReviewedFix:
    """A fix in the project's history, of which the change removes or rewrites lines."""

    commit: str
    date: str
    subject: str
    files: list[str]  # Those that lose its lines.
    guards: list[str]  # Its tests that still exist.
    places: list[Place] | None = None  # Only on request: the first such lines in each file.


@late_dataclass
class Reviewed:
    """The answer to a review."""

    base: str | None  # The commit that the change starts from. None if nothing was ever committed.
    files: int  # How many the change edits.
    count: int
    results: list[ReviewedHit]
    withheld: list[Withheld]  # Proved entries that it touches, but that are no longer offered as advice.
    warnings: list[str]
    fixes: list[ReviewedFix]  # Newest first. They never need attention.

    @property
    def needs_attention(self) -> bool:
        """Whether `mem review --strict` exits with 1."""
        return any(hit.state.needs_attention for hit in self.results)
