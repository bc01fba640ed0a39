"""What every trial has: scratch worlds, seeded chance, and a tally."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random

from benchmarks.faults.children import ChildError, in_child
from benchmarks.faults.world import World
from benchmarks.faults.writers import History, Writer


class Trial:
    def __init__(self, scratch: Path, seed: str) -> None:
        self.scratch = scratch
        self.random = Random(seed)
        self.counts: Counter[str] = Counter()
        self.faults: list[str] = []

    @contextmanager
    def world(self, writer: Writer | None = None, under: Path | None = None) -> Iterator[World]:
        """A child that fails is a fault, and ends this world alone."""
        folder = Path(tempfile.mkdtemp(dir=under or self.scratch))
        try:
            world = World(folder, self.scratch / "models")
            if writer:
                in_child(lambda: writer.prepare(world))
            yield world
        except ChildError as error:
            self.faults.append(str(error))
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def recover(self, world: World, writer: Writer, history: History, number: int) -> None:
        """After a fault: all that was acknowledged is there, and the next write works and leaves nothing over."""

        def check() -> list[str]:
            faults = list(writer.audit(world, history))
            write_one(world, writer, history, number)
            return [*faults, *writer.audit(world, history), *(f"left over: {path}" for path in world.leftovers())]

        self.faults += in_child(check)
        history.acknowledged.append(number)


def write_one(world: World, writer: Writer, history: History, number: int) -> None:
    writer.stage(world, number)
    writer.write(world, number)
    history.acknowledged.append(number)
