"""`Memory`'s methods that start a memory and add entries to it."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.base import MemoryBase

if TYPE_CHECKING:
    from recall.code.history import FixHistory
    from recall.entries.remember import Remembered
    from recall.memory.values import Initialised

Fields = Mapping[str, str] | Iterable[tuple[str, str]] | None

_SECONDS_FOR_HISTORY = 2


class Writing(MemoryBase):
    def init(
        self,
        *,
        guidance: bool = False,
        brain: arguments.Path | None = None,
        add_check: bool = False,
        layout: str | None = None,
    ) -> "Initialised":
        """Create what is missing of the memory's files, and link the project to the user's global brain."""
        from recall.brain.location import ignored_link_warnings, link_brain
        from recall.code.history import FixHistory
        from recall.entries.initialise import initialise
        from recall.entries.layout import choose_layout, layout_of, parse_layout, suggested_layout
        from recall.entries.other_memory import find_other_memory
        from recall.memory.values import Initialised
        from recall.proving.suggestion import adopt_check, suggested_check, why_none_is_suggested
        from recall.upkeep.guidance import Guided, add_guidance, has_guidance, outdated_guidance

        project, chosen_brain = self._project, arguments.optional_path("brain", brain)
        chosen_layout = None if layout is None else parse_layout(arguments.text("layout", layout), "`layout`")
        created = initialise(project)
        if chosen_layout:
            choose_layout(project, chosen_layout)
        linked = link_brain(project, chosen_brain)
        guided = add_guidance(project) if guidance else Guided([], [])
        warnings = self.notices + ignored_link_warnings(project) + guided.warnings
        check = suggested_check(project)
        if add_check and check:
            adopt_check(project, check)
        elif add_check:
            warnings.append(why_none_is_suggested(project))
        with self._listener.progress("Reading the history") as progress:
            history = FixHistory(project, progress=progress, seconds=_SECONDS_FOR_HISTORY)
        warnings += history.warnings if history.has_commits else []
        return Initialised(
            root=str(project.root),
            created=created,
            brain=str(linked.folder),
            brain_created=linked.created,
            guidance=guided.changed,
            has_guidance=has_guidance(project),
            outdated_guidance=outdated_guidance(project),
            check=check,
            check_added=add_check and bool(check),
            found=find_other_memory(project),
            warnings=warnings,
            layout=layout_of(project),
            suggested_layout=None if chosen_layout else suggested_layout(project),
            fixes=self._count_unlearnt(history),
            has_unread_commits=history.has_commits and not history.is_whole,
        )

    def _count_unlearnt(self, history: "FixHistory") -> int:
        from recall.upkeep.learn.learnt import LearntCommits

        if not history.fixes:  # This spares the building of an index.
            return 0
        learnt = LearntCommits(self._view())
        return sum(not learnt.names(fix.commit) for fix in history.fixes)

    def remember(
        self,
        type: str,
        title: str,
        *,
        body: str = "",
        fields: Fields = None,
        supersedes: arguments.OneOrMore = None,
        about: arguments.Paths = None,
    ) -> str:
        """Append a decision, lesson or pattern, and return its id. An exact duplicate keeps its old id."""
        return self.add_entry(type, title, body=body, fields=fields, supersedes=supersedes, about=about).written.id

    def add_entry(
        self,
        type: str,
        title: str,
        *,
        body: str = "",
        fields: Fields = None,
        supersedes: arguments.OneOrMore = None,
        about: arguments.Paths = None,
        to_brain: bool = False,
    ) -> "Remembered":
        """As `remember`, but it tells where the entry went and which entries are like it."""
        from recall.entries.remember import project_destination, remember

        labelled = arguments.pairs("fields", fields)
        if targets := arguments.paths("about", about):
            if to_brain:
                raise MemError("A global entry cannot be about one project's code.", "Leave out --about or --global.")
            labelled.append(("About", self._about_field(targets)))
        if to_brain:
            from recall.brain.store import brain_destination

            destination = brain_destination(self._project)
        else:
            destination = project_destination(self._view())
        remembered = remember(
            destination,
            arguments.text("type", type),
            arguments.text("title", title),
            arguments.text("body", body),
            labelled,
            arguments.texts("supersedes", supersedes or None),
        )
        remembered.warnings.extend(self.notices)
        return remembered

    def _about_field(self, targets: list[str]) -> str:
        from recall.code.typed import about_field

        return about_field(self._project, targets)

    def promote(self, entry: str) -> "Remembered":
        """Copy an entry to the global brain. Its evidence stays behind."""
        from recall.brain.store import promote

        return promote(self._view(), arguments.text("entry", entry))
