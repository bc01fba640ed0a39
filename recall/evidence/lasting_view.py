"""A view that lasts for as long as nothing changes, for a `Memory` that is asked more than once."""

from typing import TYPE_CHECKING

from indexer.corpus import Progress
from indexer.lexical.snapshot import Snapshot
from recall.entries.view import View
from recall.evidence.kept import open_kept_view
from recall.project.root import Project

if TYPE_CHECKING:
    from recall.entries.stamps import Stamps

_VIEWS_BEFORE_KEEPING = 2  # Most commands ask once or twice, and should not pay for the stamps.


class LastingView:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._opened = 0
        self._kept: tuple[Stamps, View] | None = None

    def current(self, progress: Progress | None = None) -> View:
        if kept := self._kept:
            stamps_then, view = kept
            if stamps_then.hold() and self._project.index(view.name).is_intact(view.corpus):
                return _copy(view)
        stamps = self._take_stamps()
        view = open_kept_view(self._project, progress=progress)
        self._kept = (stamps, _copy(view)) if stamps and _is_complete(view) else None
        return view

    def _take_stamps(self) -> "Stamps | None":
        self._opened += 1
        if self._opened <= _VIEWS_BEFORE_KEEPING:
            return None
        from recall.entries.stamps import Stamps

        return Stamps.take(self._project)


def _is_complete(view: View) -> bool:
    """Whether it is indexed, with no file that the index means to read again."""
    return isinstance(view.corpus, Snapshot) and not view.corpus.manifest.changed(view.files)


def _copy(view: View) -> View:
    return view._replace(warnings=list(view.warnings))
