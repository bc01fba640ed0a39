"""Damage to each cache file. The answer must be the one that was given before."""

import os
import shutil
import time
from collections.abc import Callable, Collection
from functools import partial
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from benchmarks.faults.children import in_child
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import World
from recall import Memory
from recall.cli.json_form import camel_cased
from recall.hooks.answer import Hook
from recall.hooks.payload import Payload

_EXAMPLE = Path(__file__).parents[2] / "fixtures/bmad-plus/project"
# Damage within a clock tick of a write leaves the file's times as they were, and tantivy may still be opening it.
_PAUSE = 0.03
_QUERY = "harbour crane lifts containers, cache keys and refunds"
_TYPES = "lesson,decision,pattern"  # Events fade, so their scores change from one moment to the next.
_LESSONS = """\
### The harbour crane lifts containers slowly
A swinging container damages the harbour crane.

### The harbour crane needs its winches
Each winch lifts containers.

### The harbour crane had a brake
See yard/brake.py for it.
"""


class Cache(NamedTuple):
    pattern: str
    search: str = "lexical"
    command: tuple[str, ...] = ()  # What reads it, if a plain recall does not.


CACHES = {
    "lexical": Cache("projects/*/lexical/memory/**/*"),
    "vectors": Cache("projects/*/vectors/*", "hybrid"),
    "evidence": Cache("projects/*/records"),
    "hashes": Cache("projects/*/hashes"),
    "symbols": Cache("projects/*/symbols/*"),
    "holders": Cache("projects/*/holders"),
    "paths": Cache("projects/*/paths"),
    "nexus": Cache("projects/*/nexus/*"),
    "nexus receipts": Cache("projects/*/nexus-receipts"),
    "conversations": Cache("projects/*/conversations/*/*"),
    "kept": Cache("projects/*/kept"),
    "settings": Cache("projects/*/toml/*"),
    "handoffs": Cache("projects/*/handoffs", command=("handoff",)),
    "history": Cache("projects/*/history", command=("learn",)),
    "scan": Cache("scans/*", command=("scan", "../code")),
}


def _overwrite_part(noise: Callable[[Random, int], bytes], file: Path, random: Random) -> None:
    """In place, and with the old size and time."""
    status = file.stat()
    length = min(status.st_size, max(status.st_size // 16, 8))
    with open(file, "r+b") as opened:
        opened.seek(random.randint(0, status.st_size - length))
        opened.write(noise(random, length))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


DAMAGES: dict[str, Callable[[Path, Random], object]] = {
    "deleted": lambda file, _: file.unlink(),
    "emptied": lambda file, _: os.truncate(file, 0),
    "truncated": lambda file, random: os.truncate(file, random.randrange(file.stat().st_size or 1)),
    "overwritten": lambda file, random: file.write_bytes(random.randbytes(file.stat().st_size or 64)),
    "partly overwritten": partial(_overwrite_part, Random.randbytes),
    "partly zeroed": partial(_overwrite_part, lambda _, length: bytes(length)),
}


def damage_caches(trial: Trial, names: Collection[str], rounds: int, most_files: int | None) -> None:
    with trial.world() as world:
        in_child(partial(_furnish, world, "vectors" in names))
        for name in names:
            count, faults = in_child(partial(_damage, world, name, trial.random, rounds, most_files))
            trial.counts[name] += count
            trial.faults += faults


def _furnish(world: World, with_vectors: bool) -> None:
    """A project that uses every cache: one receipt's code has moved, one is stale, and a lesson names a lost file."""
    shutil.copytree(_EXAMPLE, world.project, dirs_exist_ok=True)
    world.put(".agents/memory/yard/lessons.md", _LESSONS)
    world.put("yard/crane.py", "def lift():\n    return 1\n")
    world.put("yard/brake.py", "HOLDS = True\n")
    for number in range(50):
        world.put(f"winches/w{number}.txt", f"{number}\n")
    world.put("../code/yard/package.json", '{"name": "yard", "dependencies": {"react": "19"}}')
    world.put(".agents/memory/config.toml", 'version = 1\nlayout = "logs"\n')
    world.mem("handoff", "Winches", "--next", "Oil them")
    world.git("add", "-A")
    world.git("commit", "-qm", "Start")
    world.git("rm", "-q", "yard/brake.py")
    world.git("commit", "-qm", "Remove the brake")
    for entry, scope in (("lifts containers slowly", "yard/crane.py::lift"), ("needs its winches", "winches")):
        world.mem("prove", f"The harbour crane {entry}", "--scope", scope, command=("true",))
    world.put("winches/w7.txt", "worn\n")
    (world.project / "yard/crane.py").rename(world.project / "yard/hoist.py")
    if with_vectors:
        world.mem("index", "--vectors")
    time.sleep(0.1)  # What has only just changed is not cached.


def _askers(world: World, name: str) -> dict[str, Callable[[], Any]]:
    if command := CACHES[name].command:
        return {"a command": lambda: world.mem(*command)}
    if name == "conversations":
        payload = Payload({"session_id": "one", "prompt": "Why does the harbour crane lift containers slowly?"})

        def after_a_reset() -> object:  # Whatever is left of the conversation, it is told again.
            Hook("reset", payload, str(world.project)).answer()
            return Hook("prompt", payload, str(world.project)).answer()

        return {"a hook": after_a_reset}
    memory, search = Memory(world.project), CACHES[name].search
    flags = "--ranking", "evidence", "--search", search, "--type", _TYPES, "--limit", "50"
    return {
        "a command": lambda: world.mem("recall", _QUERY, *flags),
        "a long-lived Memory": lambda: camel_cased(
            memory.recall(_QUERY, ranking="evidence", search=search, type=_TYPES, limit=50)
        ),
    }


def _damage(world: World, name: str, random: Random, rounds: int, most_files: int | None) -> tuple[int, list[str]]:
    def files() -> list[Path]:
        found = [file for file in world.cache.glob(CACHES[name].pattern) if file.is_file()]
        return sorted(found, key=lambda file: (file.suffix, file.name))

    world.enter()
    count, faults = 0, []
    for asker, ask in _askers(world, name).items():
        right = ask()
        if not right or not files():
            return count, [f"{name}: the question does not use this cache"]
        for how, damage in [*DAMAGES.items()] * rounds:
            total = len(files())
            for position in random.sample(range(total), min(total, most_files or total)):
                present = files()  # A rebuild gives the index's files new names.
                file = present[position % len(present)]
                time.sleep(_PAUSE)
                damage(file, random)
                answer = ask()
                if name == "vectors" and "mem index --vectors" in str(answer["warnings"]):
                    if not answer["results"]:
                        faults.append(f"{name}: no answer while passages wait")
                    world.mem("index", "--vectors")  # A recall embeds only a few passages, and says so.
                    answer = ask()
                count += 1
                if answer != right:
                    faults.append(f"{name}: {file.name} was {how}, and {asker} answered differently")
                    file.unlink(missing_ok=True)
                    ask()
    return count, faults
