"""What every part of `Memory` stands on: a project, and a fresh view of its entries."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from recall.entries.view import View
from recall.evidence.kept import open_kept_view
from recall.evidence.lasting_view import LastingView
from recall.memory import arguments
from recall.memory.listener import Listener
from recall.project.root import Project

if TYPE_CHECKING:
    from recall.brain.notes import Notes
    from recall.code.history import FixHistory


class MemoryBase:
    _is_owner = True  # Whether the caller is the user of this machine, whose preferences the brief may tell.

    def __init__(self, directory: arguments.Path | None = None, *, listener: Listener | None = None) -> None:
        if directory is None:
            self._project = Project.around(Path.cwd())
            self._project.here = "."  # Paths and commands are taken from the root, wherever the program runs.
        else:
            self._project = Project(arguments.path("directory", directory))
        self._listener = listener or Listener()

    @classmethod
    def around(cls, folder: arguments.Path = ".", *, listener: Listener | None = None) -> Self:
        """The memory as a person standing in `folder` meets it: their paths start there, and checks run there."""
        project = Project.around(Path(arguments.path("folder", folder)))
        memory = cls(project.root, listener=listener)
        memory._project = project
        return memory

    @property
    def root(self) -> Path:
        """The project's folder."""
        return self._project.root

    @property
    def notices(self) -> list[str]:
        """What a person should know of how the project was chosen."""
        return list(self._project.notices)

    def _view(self, *, no_index: bool = False, rebuild: bool = False) -> View:
        with self._listener.progress("Indexing") as progress:
            if no_index or rebuild:
                return open_kept_view(self._project, no_index=no_index, rebuild=rebuild, progress=progress)
            return self._lasting_view.current(progress)

    @cached_property
    def _lasting_view(self) -> LastingView:
        return LastingView(self._project)

    def _fix_history(self) -> "FixHistory":
        from recall.code.history import FixHistory

        with self._listener.progress("Reading the history") as progress:
            return FixHistory(self._project, progress=progress)

    def _note_store(self) -> "Notes":
        from recall.brain.notes import Notes

        return Notes.of_user(self._project)
