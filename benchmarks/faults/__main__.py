"""python -m benchmarks.faults [--kills 1000] [--seed N] [--short]. Exits 1 if anything went wrong."""

import argparse
import os
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults import choosing, closing, keeping
from benchmarks.faults import writers as storing
from benchmarks.faults.caches import CACHES, damage_caches
from benchmarks.faults.children import import_everything, in_child
from benchmarks.faults.crowd import crowd
from benchmarks.faults.endings import LONG_COMMANDS, WITH_VECTORS, end_commands
from benchmarks.faults.indexing import IndexAppends, LexicalIndex, ParallelIndex, VectorIndex
from benchmarks.faults.kills import kill_writer
from benchmarks.faults.learning import Learning
from benchmarks.faults.refusals import fill_disk, forbid_writing, small_disk
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import RefusedError
from benchmarks.faults.writers import Writer

PARTS = ("kills", "full-disk", "read-only", "crowd", "caches", "endings")


class Form(NamedTuple):
    kills: int
    free_pages: tuple[int, ...]
    crowd: int
    damage_rounds: int
    files_a_cache: int | None
    interrupts: int


FULL = Form(1000, (0, 1, 2, 3, 4, 6, 8, 12, 16, 32), 50, 3, None, 20)
SHORT = Form(105, (0, 2), 6, 1, 1, 1)


def all_writers() -> list[Writer]:
    kinds = [storing.Entries, keeping.EntryFiles, storing.GlobalEntries, storing.PromotedEntries]
    kinds += [keeping.Retirements, keeping.Undoings, keeping.Merges, keeping.Forgetting, Learning]
    kinds += [storing.Receipts, storing.Observations, keeping.Rechecks, keeping.Reaffirmations, keeping.Pruning]
    kinds += [storing.Handoffs, closing.ClosedHandoffs, storing.Journal, storing.Scores, choosing.PromotionDecisions]
    kinds += [storing.Rooms, choosing.RoomSettings, choosing.Roster, closing.Wipes, storing.Facts]
    kinds += [choosing.FactDecisions, storing.Notes, storing.Cards, choosing.SetUp, storing.ClientSettings]
    kinds += [choosing.Sources, choosing.ExternalSources, choosing.Trust, choosing.Members, closing.Tokens]
    kinds += [VectorIndex, LexicalIndex, IndexAppends, ParallelIndex]
    return [kind() for kind in kinds]


def kills_by_writer(kills: int) -> Counter[str]:
    """Dealt out among all writers, so that one which runs alone gets as many as in a whole run."""
    writers = all_writers()
    turns = [writer.name for turn in range(Writer.share) for writer in writers if writer.share > turn]
    return Counter(islice(cycle(turns), kills))


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=__doc__)
    parser.add_argument("--kills", type=int, help="in all, shared among the writers (default: 1000)")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the form that the tests run")
    parser.add_argument("--part", action="append", choices=PARTS, help="only this part; can be repeated")
    parser.add_argument("--writer", action="append", choices=[w.name for w in all_writers()], help="only this writer")
    parser.add_argument("--no-mount", action="store_true", help="limit the size of files instead of filling a tmpfs")
    options = parser.parse_args()
    form = SHORT if options.short else FULL
    form = form if options.kills is None else form._replace(kills=options.kills)
    import_everything()
    started, faults = time.monotonic(), 0
    with tempfile.TemporaryDirectory(prefix="mem-faults-") as folder:
        scratch = Path(folder).resolve()
        scratch.chmod(0o755)  # An unprivileged child must reach its world.
        has_vectors = _fetch_model(scratch)
        writers = [writer for writer in all_writers() if has_vectors or writer.name != VectorIndex.name]
        writers = [writer for writer in writers if writer.name in (options.writer or [writer.name])]
        for part in options.part or PARTS:
            total: Counter[str] = Counter()
            for name, run in _trials(part, form, writers, scratch, has_vectors, not options.no_mount):
                trial = Trial(scratch, f"{options.seed}/{part}/{name}")
                run(trial)
                total += trial.counts
                faults += len(trial.faults)
                print(f"{part:<10} {name:<16} {len(trial.faults)} faults; {_listed(trial.counts)}", flush=True)
                for fault in list(dict.fromkeys(trial.faults))[:5]:
                    print(f"    {fault}", flush=True)
            print(f"{part:<10} {'in all':<16} {_listed(total)}", flush=True)
    seconds, processor = time.monotonic() - started, sum(os.times()[:4])
    print(f"{faults} faults with seed {options.seed}, in {seconds:.0f} s, with {processor:.0f} s of processor time.")
    return int(faults > 0)


def _trials(
    part: str, form: Form, writers: list[Writer], scratch: Path, has_vectors: bool, may_mount: bool
) -> Iterator[tuple[str, Callable[[Trial], None]]]:
    if part == "kills":
        kills = kills_by_writer(form.kills)
        yield from ((writer.name, partial(kill_writer, writer=writer, kills=kills[writer.name])) for writer in writers)
    elif part == "full-disk":
        with small_disk(scratch) if may_mount else nullcontext() as disk:
            print(f"The full disk is {'a tmpfs' if disk else 'a limit on the size of files (RLIMIT_FSIZE)'}.")
            for writer in writers:
                yield writer.name, partial(fill_disk, writer=writer, disk=disk, free_pages=form.free_pages)
    elif part == "read-only":
        yield from ((writer.name, partial(forbid_writing, writer=writer)) for writer in writers)
    elif part == "crowd":
        yield from ((writer.name, partial(crowd, writer=writer, size=form.crowd)) for writer in writers)
    elif part == "caches":
        names = [name for name in CACHES if has_vectors or name != "vectors"]
        yield "", partial(damage_caches, names=names, rounds=form.damage_rounds, most_files=form.files_a_cache)
    else:
        commands = [*LONG_COMMANDS, *[WITH_VECTORS] * (has_vectors and form.interrupts > 1)]
        yield "", partial(end_commands, commands=commands, interrupts=form.interrupts)


def _fetch_model(scratch: Path) -> bool:
    """One copy for all worlds."""
    (scratch / "models").mkdir()
    trial = Trial(scratch, "")
    with trial.world() as world:

        def fetch() -> str:
            try:
                world.mem("index", "--vectors")
            except RefusedError as error:
                return str(error)
            return ""

        trial.faults += filter(None, [in_child(fetch)])
    for fault in trial.faults:
        print(f"Vectors are left out. {fault}")
    return not trial.faults


def _listed(counts: Counter[str]) -> str:
    return ", ".join(f"{name}: {count:,}" for name, count in counts.items())


if __name__ == "__main__":
    sys.exit(main())
