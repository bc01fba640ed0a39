"""The Python API. Its methods are kept by topic in the modules beside this one.

Each method imports what it needs when it is called, so that a recall pays for nothing else.
"""

from typing import TYPE_CHECKING

from recall.memory.keeping import Keeping
from recall.memory.learning import Learning
from recall.memory.portfolio import Scanning
from recall.memory.proving import Proving
from recall.memory.reading import Reading
from recall.memory.reviewing import Reviewing
from recall.memory.upkeep import Upkeep
from recall.memory.writing import Writing

if TYPE_CHECKING:
    from recall.memory.checks import Checks
    from recall.memory.facts import Facts
    from recall.memory.journal import Journal
    from recall.memory.notes import Notes
    from recall.memory.rooms import Rooms
    from recall.memory.sources import Sources


class Memory(Reading, Learning, Proving, Reviewing, Writing, Keeping, Upkeep, Scanning):
    """One project's memory. Keep the object to keep its index open; edits on disk are still seen at once.

    Without `directory`, the project is found from the current folder. Refusals raise `MemError`.
    """

    @property
    def sources(self) -> "Sources":
        """Other Markdown that is searched too."""
        from recall.memory.sources import Sources

        return Sources(self._project, self._view)

    @property
    def checks(self) -> "Checks":
        """The commands that this project can ask to run, and which of them the user trusts."""
        from recall.memory.checks import Checks

        return Checks(self._project)

    @property
    def rooms(self) -> "Rooms":
        """Logs that several people or agents share."""
        from recall.memory.rooms import Rooms

        return Rooms(self._project, self._note_store)

    @property
    def facts(self) -> "Facts":
        """What a room takes as true, once a person has approved it."""
        from recall.memory.facts import Facts

        return Facts(self._project)

    @property
    def notes(self) -> "Notes":
        """The user's private notes, which are the same in every project."""
        from recall.memory.notes import Notes

        return Notes(self._note_store(), self.rooms)

    @property
    def journal(self) -> "Journal":
        """BMAD+'s events, pattern scores and promotions."""
        from recall.memory.journal import Journal

        return Journal(self._project, self._view)
