"""A second process that cuts and analyses some of the files of a large build.

It only reads, and it ends as soon as nobody listens. If it cannot start or it fails, the build does the work itself.
It is a plain child process: a fork is unsafe beside threads, and `multiprocessing` would import the caller's script.
"""

import gc
import marshal
import os
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from queue import Queue
from threading import Thread
from typing import IO

from indexer.base.storage import size_of
from indexer.entries import Entry
from indexer.lexical.documents import fingerprint
from indexer.lexical.files import read_whole
from indexer.lexical.manifest import INDEX_VERSION, FileState
from indexer.passages import Analysed, analyse_entry
from indexer.sources import SourceFile

_LARGEST_FILE = 4_000_000  # A file's results are held whole, and a build that is killed is noticed between files.
_ONE_LEFT_IN = 3  # The build also writes every entry, so it cuts fewer files.
_FILES_AHEAD = 4
_GREETING = f"{INDEX_VERSION} {sys.hexversion}\n".encode()  # An upgrade may have replaced a running server's code.
_SIZE_BYTES = 8

Prepared = tuple[FileState, list[tuple[Analysed, int]]]  # Each entry comes with its fingerprint.


class Helper:
    """The build's end of the pipe."""

    def __init__(self, output: IO[bytes], files: Sequence[SourceFile]) -> None:
        self._output, self._labels = output, {file.label for file in files}
        self._has_greeted = False

    def take(self, file: SourceFile) -> Prepared | None:
        """None if the caller has to read this file itself. Ask for the files in their order."""
        if file.label not in self._labels:
            return None
        if not (data := self._receive()):
            self._labels.clear()
            return None
        state, rows = marshal.loads(data)
        return state, [(Analysed(Entry._make(entry), *terms), mark) for entry, terms, mark in rows]

    def _receive(self) -> bytes:
        if not self._has_greeted and self._output.readline(len(_GREETING)) != _GREETING:
            return b""
        self._has_greeted = True
        size = int.from_bytes(self._output.read(_SIZE_BYTES), "little")
        data = self._output.read(size)
        return data if len(data) == size else b""


@contextmanager
def started(files: Sequence[SourceFile]) -> Iterator[Helper | None]:
    """A helper for most of `files`, if there is a core for one. It has ended when the block has."""
    share = [file for at, file in enumerate(files) if at % _ONE_LEFT_IN and size_of(file.signature) <= _LARGEST_FILE]
    with ExitStack() as stack:
        helper = None
        # In a program that embeds Python, `sys.executable` is that program.
        if share and _cores() > 1 and Path(sys.executable or "").name.lower().startswith("python"):
            with suppress(OSError, pickle.PicklingError, AttributeError, TypeError):  # Not every reader can be sent.
                process = stack.enter_context(_start(share))
                stack.callback(process.kill)
                helper = Helper(process.stdout, share) if process.stdout else None
        yield helper


def _cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start(files: Sequence[SourceFile]) -> "subprocess.Popen[bytes]":
    with tempfile.TemporaryFile() as job:
        pickle.dump(files, job)
        job.seek(0)
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # Without -P, a module in the current folder could be run.
            stdin=job,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )


def _help() -> None:
    gc.set_threshold(200_000)
    messages: Queue[bytes] = Queue(_FILES_AHEAD)  # A pipe alone holds less than one file's results.
    Thread(target=_send, args=(messages,), daemon=True).start()
    messages.put(_GREETING)
    for file in pickle.load(sys.stdin.buffer):
        state, entries = read_whole(file)
        data = marshal.dumps((state, [(tuple(e), analyse_entry(e)[1:], fingerprint(e)) for e in entries]))
        messages.put(len(data).to_bytes(_SIZE_BYTES, "little") + data)
    messages.join()


def _send(messages: "Queue[bytes]") -> None:
    try:
        with open(sys.stdout.fileno(), "wb", closefd=False) as output:
            while True:
                output.write(messages.get())
                output.flush()
                messages.task_done()
    finally:
        os._exit(1)  # The build has gone.


if __name__ == "__main__":
    _help()
