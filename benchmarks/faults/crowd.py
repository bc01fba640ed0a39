"""Many writers at once, beside readers."""

import os
import select
from functools import partial

from benchmarks.faults.children import Child, ChildError, Send, in_child
from benchmarks.faults.trial import Trial, write_one
from benchmarks.faults.writers import History, Writer

_READERS = 3


def crowd(trial: Trial, writer: Writer, size: int) -> None:
    with trial.world(writer) as world:
        in_child(lambda: write_one(world, writer, History(), 0))
        numbers = list(range(1, size + 1))
        # Closing a pipe tells all who wait on it at the same moment.
        start, starter = os.pipe()
        stop, stopper = os.pipe()

        def await_start() -> None:
            os.close(starter)
            os.close(stopper)
            os.read(start, 1)

        def write(number: int, send: Send) -> None:
            await_start()
            write_one(world, writer, History(), number)
            send(number)

        def read(send: Send) -> None:
            await_start()
            reads, faults = 0, set()
            while not reads or not select.select([stop], [], [], 0.02)[0]:
                faults |= set(writer.audit(world, History([0], numbers, is_calm=False)))
                reads += 1
            send([reads, sorted(faults)])

        writers = [Child(partial(write, number)) for number in numbers]
        readers = [Child(read) for _ in range(_READERS)]
        os.close(starter)
        done = [number for child in writers for number in _heard(trial, child)]
        for descriptor in (stopper, start, stop):
            os.close(descriptor)
        for reads, faults in (message for child in readers for message in _heard(trial, child)):
            trial.counts["reads"] += reads
            trial.faults += faults
        trial.counts["acknowledged writes"] += len(done)
        # Their order is unknown, so one more write settles which is the last.
        history = History([0, *done])
        in_child(lambda: write_one(world, writer, history, size + 1))
        history.acknowledged.append(size + 1)
        trial.recover(world, writer, history, size + 2)


def _heard(trial: Trial, child: Child) -> list:
    try:
        return child.finish()
    except ChildError as error:
        trial.faults.append(str(error))
        return []
