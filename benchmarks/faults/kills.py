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
    """Only a kill that lands inside the writer's own command counts."""
    with trial.world(writer) as world:
        first_steps, *later_steps = in_child(partial(_count_steps, world, writer))
        while trial.counts["kills"] < kills and len(trial.faults) < kills:
            with trial.world(writer) as world:
                history, number = History(), 0
                for _ in range(min(_KILLS_A_WORLD, kills - trial.counts["kills"])):
                    steps = max(later_steps) if number else first_steps
                    # A timed kill goes by the length of the write before it, which a world's first one lacks.
                    is_timed = number > 0 and trial.counts["timed"] * 2 < trial.counts["kills"]
                    step = 0 if is_timed else trial.random.randint(1, steps)
                    number = _kill_one(trial, world, writer, history, number, step)
                trial.recover(world, writer, history, number)


def _count_steps(world: World, writer: Writer) -> list[int]:
    """Of a world's first writes."""
    counters = [_Steps() for _ in range(4)]
    for number, steps in enumerate(counters):
        writer.stage(world, number)
        _write_counting(world, writer, number, steps)
    return [steps.taken for steps in counters]


def _write_counting(world: World, writer: Writer, number: int, steps: _Steps | None) -> None:
    sys.setprofile(steps)
    try:
        writer.write(world, number)
    finally:
        sys.setprofile(None)


def _kill_one(trial: Trial, world: World, writer: Writer, history: History, first: int, step: int) -> int:
    """One process checks what the last kill left, writes once in peace, and is then killed. Returns the next number."""

    def recover_and_write(send: Send) -> None:
        seconds = 0.0
        if first:
            faults = list(writer.audit(world, history))
            writer.stage(world, first)
            started = time.perf_counter()
            writer.write(world, first)
            seconds = time.perf_counter() - started
            send(["faults", faults + [f"left over: {path}" for path in world.leftovers()]])
            send(["done", first])
        steps = _Steps(step) if step else None
        for number in count(first + 1 if first else 0):
            writer.stage(world, number)
            send(["begun", [number, seconds]])
            _write_counting(world, writer, number, steps)
            send(["done", number])
            if not step:
                signal.pause()

    child, under_way, last = Child(recover_and_write), None, first
    for event, value in child.messages():
        if event == "faults":
            trial.faults += value
        elif event == "done":
            history.acknowledged.append(value)
            trial.counts["acknowledged writes"] += 1
            under_way = None
        else:
            under_way = last = value[0]
            if not step:
                time.sleep(trial.random.random() * value[1])
                child.kill()
    if child.status != -signal.SIGKILL:
        raise ChildError(f"A writer ended by itself, with status {child.status}.")
    if under_way is None:
        trial.counts["too late"] += 1
    else:
        history.uncertain.append(under_way)
        trial.counts.update({"kills": 1, "timed": not step, "left a file": bool(world.seen_by_git())})
    return last + 2  # The same way round, for a writer that takes turns: a user repeats what was cut off.
