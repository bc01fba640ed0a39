"""One run of `mem`: the flags that every command takes, the memory that they choose, and the person at the terminal."""

import sys
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from recall.cli.progress import ProgressBar
from recall.cli.reply import tell
from recall.memory.listener import Listener

if TYPE_CHECKING:
    from recall.memory.core import Memory
    from recall.memory.reading import Reading
    from recall.project.root import Project
    from recall.upkeep.learn.run import Learnt

    _Memory = TypeVar("_Memory", bound=Reading)


class Session(Listener):
    def __init__(self, *, as_json: bool) -> None:
        self.as_json = as_json
        self.directory: str | None = None
        self._notices: list[str] = []

    @cached_property
    def memory(self) -> "Memory":
        from recall.memory.core import Memory

        return self._opened(Memory)

    @cached_property
    def reader(self) -> "Reading":
        """Only the part of `Memory` that a recall needs, which loads sooner."""
        from recall.memory.reading import Reading

        return self._opened(Reading)

    def _opened(self, kind: "type[_Memory]") -> "_Memory":
        memory = kind.around(listener=self) if self.directory is None else kind(self.directory, listener=self)
        self._notices = memory.notices
        return memory

    @cached_property
    def project(self) -> "Project":
        """For the commands that call another entrance in place of `Memory`."""
        from recall.project.root import Project

        project = Project.around(Path.cwd()) if self.directory is None else Project(self.directory)
        self._notices = list(project.notices)
        return project

    def take_notices(self) -> list[str]:
        """What is still to be said of how the project was chosen."""
        notices, self._notices = self._notices, []
        return notices

    @property
    def can_ask(self) -> bool:
        return bool(sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()) and not self.as_json

    def confirm(self, question: str) -> bool:
        """False without a terminal."""
        from recall.cli.prompts import ask

        return self.can_ask and ask(f"{question} [y/N]").lower() in ("y", "yes")

    def progress(self, label: str) -> ProgressBar:
        return ProgressBar(label)

    def running(self, command: Sequence[str], purpose: str = "") -> None:
        from indexer.base.words import join_words

        if not self.as_json:
            tell((f"[{purpose}] " if purpose else "running: ", "dim"), join_words(command))

    def learnt(self, row: "Learnt", done: int, total: int) -> None:
        if not self.as_json:
            tell((f"[{done}/{total}] ", "dim"), f"{row.commit[:10]} {row.result}")
