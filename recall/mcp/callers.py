"""Whom a tool works for: the user of this machine, or a member of its server."""

import re
from collections.abc import Iterable
from pathlib import Path

from indexer.base.errors import MemError
from indexer.sources import is_within
from recall.brain.location import PAUSED, brain_folder
from recall.brain.notes import Notes
from recall.entries.catalog import memory_files
from recall.entries.shared_views import SharedViews
from recall.entries.view import View, open_view, view_of_files
from recall.mcp.members import Member
from recall.mcp.rate import WriteRate
from recall.project.folders import cache_folder, state_folder
from recall.project.root import Project

_REST_OF_PATH = r"(?:[^\s'\"]*[^\s'\".,:;)])?"
_ABSOLUTE_PATH = re.compile(rf"(?<![^\s'\"(])(?:/|[A-Za-z]:[/\\]|\\\\)(?=\S){_REST_OF_PATH}")
_HIDDEN = "(a place on the server)"


class Caller:
    """The user of this machine."""

    is_guest = False

    def __init__(self, project: Project) -> None:
        self.project = project
        # One count for all of the user's projects, since their notes are the same in each.
        self.rate = WriteRate(state_folder() / "rate")
        self._views = SharedViews(lambda: open_view(project))

    def view(self) -> View:
        return self._views.current()

    def notes(self) -> Notes:
        return Notes.of_user(self.project)

    def author(self, claimed: str) -> str:
        return claimed

    def told(self, message: str) -> str:
        """An error or a warning, as this caller may see it."""
        return message

    def warned(self, warnings: Iterable[str]) -> list[str]:
        return [self.told(warning) for warning in warnings]


class Commons:
    """The part of a project that all members see."""

    def __init__(self, host: Project) -> None:
        self.project = host.for_guests()
        self.views = SharedViews(self._open_view)
        self._host = host

    def _open_view(self) -> View:
        warnings: list[str] = []
        files = memory_files(self.project, warnings)
        # The host's brain may lie in the project, where a registered source can cover it.
        brain = brain_folder(self._host)
        if self.project.root in brain.parents:
            files = [file for file in files if not is_within(file.path, str(brain))]
            label = brain.relative_to(self.project.root).as_posix()
            warnings = [warning for warning in warnings if not warning.startswith(f"{label}/")]
        return view_of_files(self.project, "memory", files, warnings)


class Guest(Caller):
    """A member. They see the project's shared memory and their own notes, and nothing of the host's."""

    is_guest = True

    def __init__(self, commons: Commons, member: Member) -> None:
        self.project = commons.project
        self.rate = WriteRate(member.folder / "rate")
        self._views = commons.views
        self._member = member

    def notes(self) -> Notes:
        return Notes(self._member.notes_folder)

    def author(self, claimed: str) -> str:
        return self._member.name

    def told(self, message: str) -> str:
        for folder in (state_folder(), cache_folder()):
            message = re.sub(re.escape(str(folder)) + _REST_OF_PATH, _HIDDEN, message)
        root = rf"(?<![^\s'\"(]){re.escape(str(self.project.root))}"
        message = re.sub(rf"{root}(?![\w-])", "the project", re.sub(rf"{root}[/\\]", "", message))
        message = re.sub(re.escape(str(Path.home() / "_")[:-1]), "/", message)  # It may hold a space.
        return _ABSOLUTE_PATH.sub(_HIDDEN, message)

    def warned(self, warnings: Iterable[str]) -> list[str]:
        # Recall's notice is about the host's notes.
        return super().warned(warning for warning in warnings if warning != PAUSED)


def unpaused_notes(caller: Caller) -> Notes:
    notes = caller.notes()
    if notes.is_paused:
        raise MemError(PAUSED, "Nothing was changed. Only the user can end the pause.")
    return notes
