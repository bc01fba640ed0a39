"""Fresh views for many threads, at the price of few index updates."""

from collections.abc import Callable
from threading import Lock

from recall.entries.view import View


class SharedViews:
    """Calls that wait at the same time share one update. Each still sees every write made before it asked."""

    def __init__(self, open_view: Callable[[], View]) -> None:
        self._open = open_view
        self._lock = Lock()
        self._begun = 0
        self._latest: tuple[int, View] | None = None

    def current(self) -> View:
        too_early = self._begun  # An update that is under way may have listed the files already.
        with self._lock:
            if self._latest is None or self._latest[0] <= too_early:
                self._begun += 1
                self._latest = self._begun, self._open()
            return self._latest[1]
