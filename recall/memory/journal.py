"""`Memory.journal`. Its records are in BMAD+'s formats, so each value also holds the record as it is stored."""

from collections.abc import Callable
from dataclasses import dataclass

from indexer.base.data import Json
from indexer.base.errors import MemError
from recall.entries.view import View
from recall.journal import promotions
from recall.journal.reinforce import reinforce
from recall.memory import arguments
from recall.memory.listing import Listing
from recall.memory.values import Recorded
from recall.project.root import Project
from recall.project.worktree import who
from recall.stores.bmad.journal import OUTCOME_NAMES, write_event
from recall.stores.bmad.signals import Signal, parse_signals, unreadable

Answer = str | float | bool | None


@dataclass(frozen=True)
class Promotion:
    id: str
    pattern: str
    status: str
    decided_by: str | None
    record: Json

    @classmethod
    def of(cls, row: Json) -> "Promotion":
        return cls(row["id"], row["patternId"], row["status"], row.get(f"{row['status'].lower()}By"), row)


@dataclass(frozen=True)
class Reinforced:
    pattern: str
    reward: float
    mean: float
    updates: int
    promotion: Promotion | None  # The proposal that this score brought about.
    warnings: list[str]
    record: Json


class Journal:
    """The signals are `eval`, a score from 0 to 1; `accept`, yes, no or a number; and `ci`, pass, fail or a number."""

    def __init__(self, project: Project, view: Callable[[], View]) -> None:
        self._project = project
        self._view = view

    def write(
        self,
        agent: str,
        *,
        task: str = "",
        outcome: str | None = None,
        cli: str | None = None,
        model: str | None = None,
        eval: Answer = None,
        accept: Answer = None,
        ci: Answer = None,
    ) -> Recorded:
        """Append an event."""
        if outcome is not None and outcome not in OUTCOME_NAMES:
            raise MemError(f"There is no outcome called {outcome!r}.", f"Use one of: {', '.join(OUTCOME_NAMES)}.")
        signals = _signals(eval, accept, ci)
        event, warnings = write_event(
            self._project,
            arguments.text("agent", agent),
            cli=arguments.optional_text("cli", cli),
            model=arguments.optional_text("model", model),
            task=arguments.text("task", task),
            outcome=outcome,
            signals=signals,
        )
        return Recorded.of(event, warnings + unreadable(signals))

    def reinforce(
        self,
        pattern: str,
        *,
        evidence: arguments.OneOrMore = None,
        eval: Answer = None,
        accept: Answer = None,
        ci: Answer = None,
    ) -> Reinforced:
        """Score a pattern by how its use went."""
        events = arguments.comma_separated("evidence", evidence)
        result = reinforce(self._view(), arguments.text("pattern", pattern), _signals(eval, accept, ci), events)
        return Reinforced(
            pattern=result["patternId"],
            reward=result["reward"],
            mean=result["next"]["mean"],
            updates=result["next"]["updates"],
            promotion=Promotion.of(result["promotion"]) if result["promotion"] else None,
            warnings=result["warnings"],
            record=result,
        )

    def promotions(self) -> Listing[Promotion]:
        """The proposals to call a pattern validated, with what was decided."""
        rows, warnings = promotions.list_promotions(self._project)
        return Listing(map(Promotion.of, rows), warnings)

    def decide(self, proposal: str, *, approve: bool, by: str | None = None, reason: str | None = None) -> Promotion:
        """Approve or reject a proposal, named by its id or by its pattern's heading."""
        row = promotions.decide(
            self._project,
            arguments.text("proposal", proposal),
            promotions.PromotionStatus.APPROVED if approve else promotions.PromotionStatus.REJECTED,
            who(self._project, arguments.optional_text("by", by)),
            arguments.optional_text("reason", reason),
        )
        return Promotion.of(row)


def _signals(*answers: Answer) -> dict[str, Signal]:
    return parse_signals(*(None if answer is None else str(answer) for answer in answers))
