"""The memory as a server keeps it: open for long, and called from many threads."""

from functools import cached_property
from typing import Self

from recall.entries.shared_views import SharedViews
from recall.entries.view import View
from recall.memory.core import Memory
from recall.project.root import Project


class ServedMemory(Memory):
    """For the user of this machine. Calls that arrive together share one update of the index."""

    @classmethod
    def of(cls, project: Project) -> Self:
        memory = cls(project.root)
        memory._project = project
        return memory

    @property
    def is_guest(self) -> bool:
        return not self._is_owner

    def redact(self, message: str) -> str:
        """An error or a warning, as this caller may see it."""
        return message

    @cached_property
    def _views(self) -> SharedViews:
        return SharedViews(self._lasting_view.current)

    def _view(self, *, no_index: bool = False, rebuild: bool = False) -> View:
        return super()._view(no_index=no_index, rebuild=rebuild) if no_index or rebuild else self._views.current()
