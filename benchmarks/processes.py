"""Timing whole processes of an installed `mem`, in scratch folders."""

import os
import re
import resource
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # 0 if it is not known.
    output: str = ""


class Bench:
    def __init__(self, python: str, scratch: Path) -> None:
        self.python = os.path.abspath(python)
        self.mem = str(Path(self.python).with_name("mem"))
        self.scratch = scratch
        self._environment = os.environ | {
            "MEM_CACHE_DIR": str(scratch / "cache"),
            "MEM_HOME": str(scratch / "brain"),
            "XDG_STATE_HOME": str(scratch / "state"),
        }

    def run(self, *words: object, stdin: str = "") -> Cost:
        with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as output:
            given.write(stdin.encode())
            given.seek(0)
            started = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, words)), stdin=given, stdout=output, cwd=self.scratch, env=self._environment
            )
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(status)
            output.seek(0)
            text = output.read().decode()
        if process.returncode:
            raise SystemExit(f"{words} ended with status {process.returncode}: {text}")
        # Linux starts a child's peak at its parent's, so one that is no higher says nothing of the child.
        is_own_peak = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        return Cost(seconds, usage.ru_maxrss / 1024 if is_own_peak else 0, text)

    def summed_megabytes(self, *words: object) -> float:
        """The peaks of a command and of every process below it, added up. Watching costs time, so it is not timed."""
        peaks: dict[int, int] = {}
        command = list(map(str, words))
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=self.scratch, env=self._environment) as process:
            while process.poll() is None:
                peaks |= _peak_kilobytes(process.pid)
                time.sleep(0.005)
        if process.returncode or not peaks:
            raise SystemExit(f"{words} ended with status {process.returncode}, or this system has no /proc.")
        return sum(peaks.values()) / 1024


def _peak_kilobytes(pid: int) -> dict[int, int]:
    """Of a process and its descendants, as Linux has recorded them so far."""
    peaks = {}
    with suppress(OSError):  # It may end at any moment.
        if peak := re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text()):
            peaks[pid] = int(peak[1])
        for listing in Path(f"/proc/{pid}/task").glob("*/children"):
            for child in listing.read_text().split():
                peaks |= _peak_kilobytes(int(child))
    return peaks


def side_by_side(rivals: Mapping[str, Callable[[int], Cost]], rounds: int) -> dict[str, Cost]:
    """Median time and peak memory. The rivals take turns, so that a busy moment slows them alike."""
    costs: dict[str, list[Cost]] = {name: [] for name in rivals}
    for turn in range(rounds + 1):
        for name, rival in rivals.items():
            costs[name].append(rival(turn))
    return {name: _summary(runs[1:]) for name, runs in costs.items()}  # The first round warms the disk cache.


def _summary(runs: Sequence[Cost]) -> Cost:
    return Cost(statistics.median(run.seconds for run in runs), max(run.megabytes for run in runs))
