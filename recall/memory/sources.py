"""`Memory.sources`."""

import builtins  # A method below is called `list`.
from collections.abc import Callable
from posixpath import normpath

from recall.entries.sources import Source, add_source, list_sources, remove_source
from recall.entries.unread import unread_in_sources
from recall.entries.view import View
from recall.memory import arguments
from recall.memory.values import AddedSource
from recall.project.root import Project, is_under


class Sources:
    def __init__(self, project: Project, view: Callable[[], View]) -> None:
        self._project = project
        self._view = view

    def add(
        self,
        path: arguments.Path,
        *,
        external: bool = False,
        exclude: arguments.Paths = None,
        shape: str | None = None,
    ) -> AddedSource:
        """Search this file or folder too. It is only read. One outside the project must be `external`.

        `exclude` takes globs. `shape` says that each file is one "document", or a "log"; "auto" leaves it to `mem`.
        """
        source = add_source(
            self._project,
            arguments.path("path", path),
            external=external,
            exclude=arguments.paths("exclude", exclude),
            shape=arguments.optional_text("shape", shape),
        )
        view, label = self._view(), normpath(source.path.replace("\\", "/"))
        count = sum(is_under(entry.file, label) for entry in view.corpus.entries())
        notes = [note for unread in unread_in_sources(self._project, label) for note in unread.notes()]
        return AddedSource(source.path, source.external, count, view.warnings + notes)

    def remove(self, path: arguments.Path) -> Source:
        """Stop searching a source. Its files stay."""
        return remove_source(self._project, arguments.path("path", path))

    def list(self) -> builtins.list[Source]:
        """The project's sources, then this user's external ones."""
        return list_sources(self._project)
