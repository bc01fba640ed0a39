"""The memory as `mem ui` shows it: the project's own files, and no command that is not yet trusted."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from indexer.base.errors import MemError
from indexer.sources import is_inside
from recall.brain.location import brain_folder
from recall.entries.catalog import memory_files
from recall.entries.shared_views import SharedViews
from recall.entries.view import View
from recall.evidence.kept import kept_view_of
from recall.evidence.versions import require_unchanged, versions
from recall.memory import arguments
from recall.memory.browsing import Browsing
from recall.memory.core import Memory
from recall.memory.listener import Listener
from recall.memory.overview import Overview
from recall.memory.served import ServedMemory
from recall.project.root import Project
from recall.project.wording import counted

if TYPE_CHECKING:
    from recall.entries.retire import Retired
    from recall.proving.checks import Check
    from recall.upkeep.forget import Forgotten


class PageMemory(ServedMemory):
    def heard_by(self, listener: Listener) -> Self:
        """The same memory, for one piece of work that `listener` follows."""
        heard = copy(self)
        heard._listener, heard._views = listener, self._views
        return heard

    @cached_property
    def browsing(self) -> Browsing:
        return Browsing(self._view)

    def versions(self, entries: Iterable[str]) -> dict[str, str]:
        """By id, a word that changes when the entry, its evidence or the code of its receipts does."""
        return versions(self._view(), entries)

    def require_unchanged(self, seen: Mapping[str, str]) -> None:
        """Refuse, with the reason, if any of these entries no longer has the version that a person saw."""
        require_unchanged(self._view(), seen)

    @cached_property
    def overview(self) -> Overview:
        """The inbox, the code map and the rooms' logs."""
        return Overview(self, self._project, self._view)

    def retire(self, entries: arguments.OneOrMore, *, replaced_by: str | None = None, **options: Any) -> "Retired":
        """Each name is looked up here first, or it could reach an entry of the brain."""
        view = self._view()
        own = [view.entry(name).id for name in arguments.texts("entries", entries)]
        return super().retire(own, replaced_by=view.entry(replaced_by).id if replaced_by else None, **options)

    def forget(self, entry: str, *, confirm: "bool | Callable[[Forgotten], bool]" = False) -> "Forgotten":
        """Through the whole memory, since all of its caches have to be cleared."""
        return Memory(self.root).forget(self._view().entry(entry).id, confirm=confirm)

    @cached_property
    def _views(self) -> SharedViews:
        return SharedViews(self._open_own_files)

    @cached_property
    def _narrowed_project(self) -> Project:
        return self._project.with_own_cache("page")

    def _open_own_files(self) -> View:
        warnings: list[str] = []
        files = memory_files(self._project, warnings)
        # The brain may lie in the project, where a registered source can cover it.
        root, brain = str(self.root), brain_folder(self._project)
        private = str(brain) if self.root in brain.parents else None
        own = [f for f in files if is_inside(f.path, root) and not (private and is_inside(f.path, private))]
        if len(own) == len(files):
            return kept_view_of(self._project, files, warnings)
        left_out = counted(len(files) - len(own), "file")
        warnings.append(f"Only the project's own files are shown, which leaves out {left_out}. To see all: mem list")
        return kept_view_of(self._narrowed_project, own, warnings)

    def _check(self, words: list[str], name: str | None, timeout: float | None) -> "Check":
        if words:  # Giving a command is what makes it trusted.
            raise MemError("The page runs only commands that are already trusted.", "Run it in a terminal.")
        return super()._check(words, name, timeout)
