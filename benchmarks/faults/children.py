"""Forked processes that report over a pipe. The parent only imports, so it has no thread that a fork would break."""

import gc
import json
import os
import pkgutil
import signal
import traceback
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any

Send = Callable[[Any], None]
_PATIENCE = 300
_LIBRARIES = ("charset_normalizer", "concurrent.futures.thread", "encodings.utf_16_le", "encodings.utf_8_sig")
_LIBRARIES += ("getpass", "rank_bm25", "shutil", "tomli", "tomlkit", "tomllib", "tree_sitter_python", "yaml")
_NOT_NEEDED = ("__main__", "torch_model", "http", "stdio", "protocol", "mcp", "serve", "windows")


class ChildError(Exception):
    """A child raised, crashed or hung."""


def import_everything() -> None:
    """So that no kill is spent on an import, and a child that gives up root needs no file of Python's."""
    names = list(_LIBRARIES)
    for package in ("indexer", "recall", "scanner"):
        names += [module.name for module in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")]
    for name in names:
        if name.rpartition(".")[2] not in _NOT_NEEDED:
            with suppress(ImportError):  # The extras may be absent.
                import_module(name)
    gc.freeze()  # Else each child's first collection would copy every page.


class Child:
    def __init__(self, work: Callable[[Send], None]) -> None:
        reading, writing = os.pipe()
        self._pid = os.fork()
        if not self._pid:
            os.close(reading)
            _live(work, writing)
        os.close(writing)
        self._pipe = os.fdopen(reading)
        self.status: int | None = None

    def messages(self) -> Iterator[Any]:
        """Until the child ends."""
        for line in self._pipe:
            message, failure = json.loads(line)
            if failure:
                self._reap()
                raise ChildError(message)
            yield message
        self._reap()

    def kill(self) -> None:
        if self.status is None:  # Until it is reaped, the id cannot be another process's.
            os.kill(self._pid, signal.SIGKILL)

    def finish(self) -> list[Any]:
        messages = list(self.messages())
        if self.status:
            raise ChildError(f"A process ended with status {self.status}.")
        return messages

    def _reap(self) -> None:
        self._pipe.close()
        self.status = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])


def in_child(work: Callable[[], Any]) -> Any:
    return Child(lambda send: send(work())).finish()[0]


def _live(work: Callable[[Send], None], pipe: int) -> None:
    def send(message: Any, failure: bool = False) -> None:
        os.write(pipe, json.dumps([message, failure]).encode() + b"\n")

    try:
        signal.alarm(_PATIENCE)
        work(send)
    except BaseException:
        send(traceback.format_exc(-6), True)
    finally:
        os._exit(0)
