"""What a recall returns. These are the JSON's fields, in snake_case."""

from typing import TYPE_CHECKING, Any

from recall.evidence.grades import Grade
from recall.evidence.verdicts import Reason, Status, split_reason
from recall.project.late_dataclass import late_dataclass

if TYPE_CHECKING:
    from recall.code.places import RemovedSymbol
    from recall.code.removed import RemovedPath


@late_dataclass
class Evidence:
    """What supports a hit."""

    status: Status
    grade: Grade | None = None
    receipt_ids: list[str]
    boost: float
    reward: int | None = None
    lesson_causality: str | None = None


@late_dataclass
class Failing:
    """A receipt that is refuted, though another keeps its entry eligible."""

    guards: list[str]  # Those that failed.
    changed: list[str]
    remedy: str


@late_dataclass
class Hit:
    """An entry that was found."""

    id: str
    score: float
    lexical_score: float  # Before any boost.
    kind: str
    type: str
    source: str
    source_file: str
    line: int
    end_line: int
    ref: str
    text: str
    standing: Status | Reason = Status.UNVERIFIED  # A reason says why evidence ranking would withhold it.
    grade: Grade | None = None  # That of its best eligible receipt.
    failing: list[Failing] | None = None
    caution: str | None = None  # If it is stale or refuted: what changed, and the command that checks it.
    date: str | None = None
    status: str | None = None  # As the entry itself gives it, such as "Rejected".
    by: str | None = None  # The author of a room's entry.
    project: str | None = None  # Only in portfolio scope.
    commit: str | None = None  # Only for a past fix.
    event: dict[str, Any] | None = None
    evidence: Evidence | None = None  # Only in evidence ranking.
    superseded: bool | None = None  # Only in lexical ranking, which marks what the other withholds.
    superseded_by: list[str] | None = None
    removed_paths: "list[RemovedPath] | None" = None  # Only in evidence ranking, for unverified hits.
    removed_symbols: "list[RemovedSymbol] | None" = None  # Likewise.
    about: list[str] | None = None  # With a path, its targets there. Otherwise, what it declares, as that was written.
    explain: dict[str, Any] | None = None


@late_dataclass
class Withheld:
    """An entry that fits, but that its evidence keeps out of the ranking."""

    id: str
    ref: str
    source_file: str
    line: int
    reason: str
    changed: list[str]
    remedy: str
    text: str | None = None  # Only if it is stale or refuted. What was replaced or disputed is no advice.
    caution: str | None = None

    @property
    def status(self) -> Reason:
        return split_reason(self.reason)[0]

    @property
    def detail(self) -> str:
        return split_reason(self.reason)[1]


@late_dataclass
class Found:
    """The answer to a recall."""

    query: str
    scope: str
    ranking: str
    search: str  # What was really used, which is lexical if the vectors could not be.
    count: int
    results: list[Hit]
    withheld: list[Withheld]
    warnings: list[str]
    searched: int = 0  # How many entries there were to choose from.
    reranked: bool | None = None  # Only if that was asked for: whether it was done.
