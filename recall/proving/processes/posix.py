"""On Linux and macOS a check is a process group, which a watchdog ends if `mem` cannot."""

import os
import shutil
import signal
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen

assert sys.platform != "win32"

# It reads a process group's id, and kills the group when its input ends: that is, when `mem` is gone.
_WATCHDOG = ["/bin/sh", "-c", 'read group || exit; read _; kill -s KILL -- "-$group"']


class ProcessTree:
    def __init__(self) -> None:
        self._group: int | None = None
        self._watchdog = Popen(_WATCHDOG, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, bufsize=0, start_new_session=True)

    def start(self, command: Sequence[str], folder: Path, environment: Mapping[str, str]) -> "Popen[bytes]":
        name = command[0]
        program = str(folder / name) if os.path.dirname(name) else shutil.which(name) or name
        process = Popen(
            [program, *command[1:]],
            cwd=folder,
            env=environment,
            stdin=DEVNULL,
            stdout=PIPE,
            stderr=STDOUT,
            bufsize=0,
            start_new_session=True,
        )
        self._group = process.pid
        assert self._watchdog.stdin
        self._watchdog.stdin.write(b"%d\n" % process.pid)
        return process

    def end(self) -> None:
        if (group := self._group) is not None:
            self._group = None  # Its number may soon be another's.
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)

    def close(self) -> None:
        self.end()
        with self._watchdog:
            self._watchdog.kill()
