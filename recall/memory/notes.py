"""`Memory.notes`."""

import builtins  # A method below is called `list`.

from recall.brain import notes as store
from recall.brain.location import PAUSED
from recall.brain.notes import Revision
from recall.memory import arguments
from recall.memory.listing import Listing
from recall.memory.rooms import Posted, Rooms


class Notes:
    """`expect` is the revision that the writer last saw, or 0 for a new note. Any other refuses the change."""

    def __init__(self, notes: store.Notes, rooms: Rooms) -> None:
        self._store = notes
        self._rooms = rooms

    @property
    def is_paused(self) -> bool:
        """Whether the notes are kept from agents, briefs and recall."""
        return self._store.is_paused

    def pause(self) -> None:
        """Keep the notes from agents, briefs and recall."""
        self._store.set_paused(True)

    def resume(self) -> None:
        """End the pause."""
        self._store.set_paused(False)

    def write(self, path: str, text: str, *, expect: int | None = None) -> Revision:
        """Create or replace a note."""
        expected = arguments.optional_number("expect", expect)
        return self._store.write(arguments.text("path", path), arguments.text("text", text), expected)

    def read(self, path: str, *, revision: int | None = None) -> Revision:
        """A note with its text, by default the latest revision."""
        return self._store.read(arguments.text("path", path), arguments.optional_number("revision", revision))

    def delete(self, path: str, *, expect: int | None = None) -> Revision:
        """Delete a note. Its revisions can still be read."""
        return self._store.delete(arguments.text("path", path), arguments.optional_number("expect", expect))

    def history(self, path: str) -> builtins.list[Revision]:
        """A note's revisions, newest first, without their texts."""
        return self._store.history(arguments.text("path", path))

    def copy(self, path: str, *, to: str, by: str = "") -> Posted:
        """Copy a note into the log of the room `to`, for all its members to read."""
        return self._rooms.log(to, self.read(path).text or "", type="note", by=by)

    def list(self) -> Listing[Revision]:
        """Every note, newest first, without its text."""
        notes = self._store.current()
        return Listing(notes, [*self._store.warnings, PAUSED] if self.is_paused else self._store.warnings)
