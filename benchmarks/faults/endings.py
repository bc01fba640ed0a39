"""Ctrl-C, and output that has nowhere to go. These are whole processes, since Python's exit is part of the matter."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from functools import partial
from typing import Any

from benchmarks.faults.children import in_child
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import World

# As the installed command, but it says when Python's own start-up is over.
_LAUNCHER = "import os, sys; from recall.cli import main; os.close(int(sys.argv.pop(1))); sys.exit(main())"
_ENTRIES = 1000
LONG_COMMANDS = (("index", "--rebuild"), ("recheck", "--all"), ("scan", "../code", "--yes"), ("list", "--json"))
WITH_VECTORS = ("index", "--vectors", "--rebuild")


def end_commands(trial: Trial, commands: Sequence[Sequence[str]], interrupts: int) -> None:
    with trial.world() as world:
        in_child(partial(_furnish, world))
        for words in commands:
            started = time.perf_counter()
            _expect(trial, words, "undisturbed", _start(world, words), {0})
            seconds = time.perf_counter() - started
            for _ in range(interrupts):
                process = _start(world, words)
                time.sleep(trial.random.uniform(0.002, seconds * 0.8))
                os.killpg(process.pid, signal.SIGINT)  # As a terminal does. The group is this process's own.
                _expect(trial, words, "Ctrl-C", process, {0, 130, -signal.SIGINT})
            if words != WITH_VECTORS:
                _lose_output(trial, world, words)
            trial.faults += [f"mem {words[0]} left over: {path}" for path in world.leftovers()]
        _lose_output(trial, world, ("recall", "--help"))
        if in_child(lambda: world.mem("index", "--no-vectors"))["entries"] != _ENTRIES:
            trial.faults.append("The index is wrong afterwards.")


def _furnish(world: World) -> None:
    world.put(".agents/memory/lessons.md", "".join(f"### Step {n}\nLift it.\n\n" for n in range(_ENTRIES)))
    world.put("crane.py", "LOAD = 1\n")
    for number in range(2):
        world.mem("prove", f"Step {number}", "--scope", "crane.py", command=("sleep", f"0.0{number + 2}"))
    for number in range(100):
        world.put(f"../code/p{number}/package.json", "{}")


def _lose_output(trial: Trial, world: World, words: Sequence[str]) -> None:
    reading, writing = os.pipe()
    os.close(reading)
    _expect(trial, words, "closed pipe", _start(world, words, stdout=writing), {0})
    _expect(trial, words, "closed pipe", _start(world, words, stdout=writing, stderr=writing), {0})
    os.close(writing)
    if os.path.exists("/dev/full"):
        with open("/dev/full", "wb") as full:
            _expect(trial, words, "full output", _start(world, words, stdout=full), {1}, "mem: Cannot write the output")


def _start(world: World, words: Sequence[str], **streams: Any) -> "subprocess.Popen[bytes]":
    reading, writing = os.pipe()
    environment = {name: value for name, value in world.environment.items() if name != "PYTHONUNBUFFERED"}
    process = subprocess.Popen(
        [sys.executable, "-c", _LAUNCHER, str(writing), *words],
        cwd=world.project,
        env=environment,
        pass_fds=[writing],
        start_new_session=True,
        # A shell starts background jobs with Ctrl-C ignored, and children would inherit that.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        **{"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **streams},
    )
    os.close(writing)
    os.read(reading, 1)
    os.close(reading)
    return process


def _expect(
    trial: Trial, words: Sequence[str], how: str, process: "subprocess.Popen[bytes]", statuses: set[int], says: str = ""
) -> None:
    printed = (process.communicate(timeout=300)[1] or b"").decode()
    lines = [line for line in printed.splitlines() if not line.startswith(("running: ", "["))]  # Those are progress.
    is_quiet = len(lines) == 2 and lines[0].startswith(says) if says else not lines
    if process.returncode not in statuses or not is_quiet:
        trial.faults.append(f"mem {' '.join(words)}, {how}: status {process.returncode}, and {printed[-600:]!r}")
    trial.counts[how] += 1
