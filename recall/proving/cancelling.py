"""Cancelling a check from another thread."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar


class CancelledError(BaseException):
    """Like Ctrl-C it is no `Exception`, so code that survives one failed check does not go on to the next."""


class Cancellation:
    """One thread works inside `watching()`. Any other may call `cancel()`, which ends that thread's checks only."""

    def __init__(self, follow: Callable[[bytearray], None] = lambda output: None) -> None:
        self.follow = follow  # As each check starts, it is given the buffer that the end of its output is kept in.
        self._lock = threading.Lock()
        self._is_cancelled = False
        self._endings: list[Callable[[], None]] = []

    def cancel(self) -> None:
        with self._lock:
            self._is_cancelled = True
            for end in self._endings:
                end()

    @contextmanager
    def watching(self) -> Iterator[None]:
        previous = _current.set(self)
        try:
            yield
        finally:
            _current.reset(previous)

    def raise_if_cancelled(self) -> None:
        if self._is_cancelled:
            raise CancelledError

    @contextmanager
    def ending_with(self, end: Callable[[], None]) -> Iterator[None]:
        with self._lock:
            self.raise_if_cancelled()
            self._endings.append(end)
        try:
            yield
        finally:
            with self._lock:
                self._endings.remove(end)
        self.raise_if_cancelled()


_current: ContextVar[Cancellation | None] = ContextVar("cancellation", default=None)


def current_cancellation() -> Cancellation:
    return _current.get() or Cancellation()
