"""Running a check: no shell, no input, a time limit that ends its children, and bounded output."""

import os
import re
import signal
import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO, NamedTuple

from indexer.base.errors import describe
from recall.evidence.kinds import RunStatus
from recall.project.git import own_environment
from recall.proving.cancelling import current_cancellation
from recall.proving.processes import ProcessTree

_KEPT_BYTES = 64 * 1024
MAX_TRANSCRIPT_BYTES = 256 * 1024 * 1024
_NO_SUCH_RUNNER = re.compile(r".{0,500}python[\w.]*: No module named [\w.]+")  # As after `python -m pytest`.
_running: set[ProcessTree] = set()


class Run(NamedTuple):
    status: RunStatus
    exit_code: int | None
    output: str  # The end of it, as printed.
    milliseconds: int


def run_command(
    command: Sequence[str],
    folder: Path,
    timeout: float,
    variables: Mapping[str, str] | None = None,
    transcript: Path | None = None,
) -> Run:
    """`transcript` is a file for the whole of the output."""
    current_cancellation().raise_if_cancelled()
    with _termination_as_interrupt(), closing(ProcessTree()) as tree:
        return _run(command, folder, timeout, variables, transcript, tree)


def last_of(output: bytes) -> str:
    """As much as a run keeps."""
    text = output[-_KEPT_BYTES:].decode(errors="replace")
    if len(output) >= _KEPT_BYTES:  # The first line is cut short, and half a credential would escape masking.
        return text.partition("\n")[2] or text.partition(" ")[2]
    return text


def stop_signals() -> list[int]:
    """How a process is told to stop. SIGHUP is the terminal closing; under `nohup` it is ignored, and stays so."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    return [number for number in numbers if signal.getsignal(number) != signal.SIG_IGN]


def end_running_checks() -> None:
    """For a process that is about to end while other threads wait for checks."""
    for tree in list(_running):
        tree.end()


def _run(
    command: Sequence[str],
    folder: Path,
    timeout: float,
    variables: Mapping[str, str] | None,
    transcript: Path | None,
    tree: ProcessTree,
) -> Run:
    started = time.monotonic()
    try:
        process = tree.start(command, folder, {**own_environment(), **(variables or {})})
    except (OSError, ValueError) as error:
        return Run(RunStatus.NOT_STARTED, None, f"{command[0]}: {describe(error)}", 0)
    tail = bytearray()
    try:
        _running.add(tree)
        reader = threading.Thread(target=_keep_tail, args=(process.stdout, tail, transcript), daemon=True)
        reader.start()
        current_cancellation().follow(tail)
        with current_cancellation().ending_with(tree.end):
            exit_code = process.wait(timeout)
        status = _status(exit_code)
    except subprocess.TimeoutExpired:
        exit_code, status = None, RunStatus.TIMED_OUT
    finally:
        tree.end()
        _running.discard(tree)
        process.wait()
    reader.join(2)
    output = last_of(bytes(tail))
    if status == RunStatus.FAILED and _NO_SUCH_RUNNER.fullmatch(output.strip()):
        status = RunStatus.NOT_STARTED
    return Run(status, exit_code, output, round((time.monotonic() - started) * 1000))


def _status(exit_code: int) -> RunStatus:
    # 126 and 127 are how a shell or `env` says that the real command could not be started.
    if exit_code in (126, 127):
        return RunStatus.NOT_STARTED
    return RunStatus.FAILED if exit_code else RunStatus.PASSED


def _keep_tail(stream: IO[bytes], tail: bytearray, transcript: Path | None) -> None:
    with stream, open(transcript or os.devnull, "wb", buffering=0) as whole:
        while chunk := stream.read(_KEPT_BYTES):
            tail += chunk
            del tail[:-_KEPT_BYTES]
            with suppress(OSError):  # On a full disk the report is cut short, but the check must not block.
                if transcript and whole.tell() <= MAX_TRANSCRIPT_BYTES:
                    whole.write(chunk)


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    """The check has a session of its own, so it would outlive a `mem` that is told to stop."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    previous = {number: signal.signal(number, signal.default_int_handler) for number in stop_signals()}
    try:
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
