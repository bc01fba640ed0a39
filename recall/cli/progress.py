"""A progress bar that appears only in a terminal, and only once the work turns out to be long."""

import sys
import time
from types import TracebackType
from typing import Any, Self

_PATIENCE = 0.4


class ProgressBar:
    def __init__(self, label: str) -> None:
        self._label = label
        self._started = time.monotonic()
        self._bar: Any = None

    def __enter__(self) -> Self:
        return self

    def __call__(self, done: int, total: int) -> None:
        if self._bar is None and time.monotonic() - self._started > _PATIENCE and sys.stderr and sys.stderr.isatty():
            from rich.console import Console
            from rich.progress import Progress

            self._bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
            self._bar.add_task(self._label, total=total or None)
            self._bar.start()
        if self._bar is not None:
            self._bar.update(0, completed=done, total=total or None)

    def __exit__(self, kind: object, error: object, trace: TracebackType | None) -> None:
        if self._bar is not None:
            self._bar.stop()
