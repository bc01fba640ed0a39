"""`Memory`'s methods that say where the work stands, and keep the memory in order."""

from pathlib import Path
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.base import MemoryBase

if TYPE_CHECKING:
    from recall.memory.values import Brief, Consolidation, HandedOff
    from recall.project.budget import Briefing
    from recall.upkeep.consolidate import Applied
    from recall.upkeep.health import Health
    from recall.upkeep.open_handoffs import Handoff


class Upkeep(MemoryBase):
    def brief(self, *, budget: int = 4000) -> "Brief":
        """Where the work stands, in at most `budget` characters."""
        from recall.memory.values import Brief

        briefing, warnings = self._briefing(arguments.whole_number("budget", budget))
        return Brief.of(briefing, self.notices + warnings)

    def _briefing(self, budget: int) -> "tuple[Briefing, list[str]]":
        from recall.upkeep.brief import brief

        return brief(self._view(), budget, self._note_store(), with_preferences=self._is_owner)

    def handoff(
        self,
        topic: str = "",
        *,
        summary: str = "",
        done: arguments.OneOrMore = None,
        questions: arguments.OneOrMore = None,
        next_steps: arguments.OneOrMore = None,
    ) -> "HandedOff":
        """Leave open questions and next steps for the next session's brief."""
        from recall.memory.values import HandedOff
        from recall.upkeep.handoff import write_handoff

        path, changed = write_handoff(
            self._project,
            arguments.text("topic", topic),
            arguments.text("summary", summary),
            arguments.texts("done", done),
            arguments.texts("questions", questions),
            arguments.texts("next_steps", next_steps),
        )
        return HandedOff(id=Path(path).stem, source_file=path, changed_files=changed)

    def handoffs(self) -> "list[Handoff]":
        """The latest handoff on each topic that has not been closed, newest first."""
        from recall.upkeep.open_handoffs import open_handoffs

        return open_handoffs(self._view())

    def close_handoff(self, topic: str) -> "HandedOff":
        """Take a topic out of the brief, by writing a last handoff on it."""
        from recall.memory.values import HandedOff
        from recall.upkeep.handoff import close_handoff

        path = close_handoff(self._view(), arguments.text("topic", topic))
        return HandedOff(id=Path(path).stem, source_file=path, changed_files=[])

    def health(self, *, html: arguments.Path | None = None) -> "Health":
        """What needs attention, with remedies. With `html`, it also writes a page to that file."""
        from recall.upkeep.health import check_health

        page_file = arguments.optional_path("html", html)
        health, judged = check_health(self._view())
        health.warnings.extend(self.notices)
        if page_file is not None:
            from indexer.base.storage import write_atomic
            from recall.brain.location import brain_folder
            from recall.upkeep.report import render_report
            from scanner.cards import read_cards

            cards = read_cards(brain_folder(self._project), health.warnings)
            page = render_report(self.root.name, health, judged, cards)
            write_atomic(Path(page_file).absolute(), page.encode(errors="replace"))
        return health

    def consolidate(
        self, *, apply: arguments.OneOrMore = None, merge_exact: bool = False, archive_days: int = 365
    ) -> "Consolidation":
        """Propose entries to merge, archive or promote. Only the proposals named in `apply` are carried out,
        and with `merge_exact` the merges of exact duplicates."""
        from recall.memory.values import Consolidation, Suggestion
        from recall.upkeep import consolidate

        approved = arguments.texts("apply", apply)
        view = self._view()
        proposed = consolidate.propose(view, arguments.whole_number("archive_days", archive_days))
        proposals = {proposal.id: proposal for proposal in proposed}
        if unknown := [name for name in approved if name not in proposals]:
            raise MemError(f"There is no proposal {unknown[0]}.", "See them with: mem consolidate")
        chosen = [key for key, proposal in proposals.items() if key in approved or (merge_exact and proposal.is_exact)]
        applied = consolidate.apply(view, [proposals.pop(key) for key in chosen])
        return Consolidation([*map(Suggestion.of, proposals.values())], applied, view.warnings)

    def undo_consolidation(self, step: str) -> "Applied":
        """Take back a merge, an archiving or a promotion."""
        from recall.upkeep.consolidate import undo

        return undo(self._view(), arguments.text("step", step))
