"""`Memory`'s methods that withhold an entry, or remove it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from recall.memory import arguments
from recall.memory.base import MemoryBase

if TYPE_CHECKING:
    from recall.entries.retire import Retired
    from recall.upkeep.forget import Forgotten


class Keeping(MemoryBase):
    _name = ""  # What a member of `mem serve` signs with.

    def retire(
        self, entries: arguments.OneOrMore, *, reason: str = "", replaced_by: str | None = None, undo: bool = False
    ) -> "Retired":
        """Withhold entries of the project, its sources or the brain, by appending a note. `undo` brings them back."""
        from recall.brain.store import find_entry
        from recall.entries.retire import bring_back, checked_reason, retire
        from recall.entries.supersession import successors

        names, reason = arguments.texts("entries", entries), checked_reason(arguments.text("reason", reason))
        replaced_by = arguments.optional_text("replaced_by", replaced_by)
        if not names:
            raise MemError("No entry was named.", "Give an id or a heading.")
        if undo and (reason or replaced_by):
            raise MemError("Bringing an entry back takes no reason and no successor.", "Leave them out.")
        view = self._view()
        named = [find_entry(view, name, in_brain=self._is_owner) for name in names]
        found = list({entry.id: (home, entry) for home, entry in named}.values())  # Each once.
        successor = None
        if replaced_by:
            home, successor = find_entry(view, replaced_by, in_brain=self._is_owner)
            if successors(home.view.corpus, [successor]):
                raise MemError(f"{successor.id} is itself superseded or retired.", "Name an entry that holds.")
        done = bring_back(found) if undo else retire(found, reason, successor, self._name)
        done.warnings += self.notices + view.warnings
        return done

    def forget(self, entry: str, *, confirm: "bool | Callable[[Forgotten], bool]" = False) -> "Forgotten":
        """Remove an entry's text and its records for good, if `confirm` is True or approves what it is shown."""
        from recall.upkeep.forget import forget

        if not callable(confirm) and confirm is not True:
            raise MemError("Forgetting cannot be undone, so it has to be confirmed.", "Pass confirm=True.")
        return forget(self._view, arguments.text("entry", entry), confirm if callable(confirm) else lambda _: True)
