"""SIGKILL. Half the kills come after a random time, and half just after a random step of writing."""

import os
import signal
import sys
import time
from functools import partial
from itertools import count
from typing import Any

from benchmarks.faults.children import Child, ChildError, Send, in_child
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import World
from benchmarks.faults.writers import History, Writer

_KILLS_A_WORLD = 10  # Few, so that first writes, which make the folders, are hit too.
_WRITES_A_WORKER = 3
_STEPS = {"write", "flush", "fsync", "link", "replace", "unlink", "rmdir", "mkdir", "flock"}
_STEPS |= {"commit", "wait_merging_threads", "executemany", "execute"}


class _Steps:
    """Counts the calls that change something on disk, and ends the process after the chosen one."""

    def __init__(self, fatal: int = 0) -> None:
        self.taken, self._fatal = 0, fatal

    def __call__(self, frame: object, event: str, function: Any) -> None:
        if event == "c_return" and function.__name__ in _STEPS and not _is_in_memory(function):
            self.taken += 1
            if self.taken == self._fatal:
                os.kill(os.getpid(), signal.SIGKILL)


def _is_in_memory(function: Any) -> bool:
    return type(function.__self__).__name__ in ("str", "bytes", "datetime", "StringIO")


def kill_writer(trial: Trial, writer: Writer, kills: int) -> None:
    with trial.world(writer) as world:
        seconds, steps = in_child(partial(_measure, world, writer))
        for done in range(0, kills, _KILLS_A_WORLD):
            with trial.world(writer) as world:
                history, number = History(), 0
                for turn in range(done, min(done + _KILLS_A_WORLD, kills)):
                    reach = trial.random.random() * _WRITES_A_WORKER
                    moment = (reach * seconds, 0) if turn % 2 else (0, 1 + int(reach * steps))
                    number = _kill_one(trial, world, writer, history, number, *moment)
                    trial.recover(world, writer, history, number)
                    number += 1


def _measure(world: World, writer: Writer) -> tuple[float, int]:
    """How long a write takes, and how many steps it has."""
    for number in (0, 1):
        writer.stage(world, number)
        started = time.perf_counter()
        writer.write(world, number)
    seconds, steps = time.perf_counter() - started, _Steps()
    writer.stage(world, 2)
    _write_counting(world, writer, 2, steps)
    return seconds, steps.taken


def _write_counting(world: World, writer: Writer, number: int, steps: _Steps | None) -> None:
    sys.setprofile(steps)
    try:
        writer.write(world, number)
    finally:
        sys.setprofile(None)


def _kill_one(trial: Trial, world: World, writer: Writer, history: History, first: int, wait: float, step: int) -> int:
    """Returns the number for the next write."""

    def write_for_ever(send: Send) -> None:
        steps = _Steps(step) if step else None
        for number in count(first):
            send(["begun", number])
            writer.stage(world, number)
            _write_counting(world, writer, number, steps)
            send(["done", number])

    child = Child(write_for_ever)
    messages = child.messages()
    heard = [next(messages)]
    if not step:
        time.sleep(wait)
        child.kill()
    heard += messages
    if child.status != -signal.SIGKILL:
        raise ChildError(f"A writer ended by itself, with status {child.status}.")
    done = [number for event, number in heard if event == "done"]
    history.acknowledged += done
    event, last = heard[-1]
    if event == "begun":
        history.uncertain.append(last)
    trial.counts.update(
        {
            "kills": 1,
            "inside a command": event == "begun",
            "acknowledged writes": len(done) + 1,
            "left a file until the next write": bool(world.seen_by_git()),
        }
    )
    return int(last) + 2  # The same way round, for a writer that takes turns: a user repeats what was cut off.
