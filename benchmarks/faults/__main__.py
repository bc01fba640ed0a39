"""python -m benchmarks.faults [--kills 1000] [--seed N] [--short]. Exits 1 if anything went wrong."""

import argparse
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.faults import keeping
from benchmarks.faults import writers as storing
from benchmarks.faults.caches import CACHES, damage_caches
from benchmarks.faults.children import import_everything, in_child
from benchmarks.faults.crowd import crowd
from benchmarks.faults.endings import LONG_COMMANDS, WITH_VECTORS, end_commands
from benchmarks.faults.kills import kill_writer
from benchmarks.faults.learning import Learning
from benchmarks.faults.refusals import fill_disk, forbid_writing, small_disk
from benchmarks.faults.trial import Trial
from benchmarks.faults.world import RefusedError
from benchmarks.faults.writers import VectorIndex, Writer

PARTS = ("kills", "learning", "full-disk", "read-only", "crowd", "caches", "endings")


class Form(NamedTuple):
    kills: int
    free_pages: tuple[int, ...]
    crowd: int
    damage_rounds: int
    files_a_cache: int | None
    interrupts: int


FULL = Form(1000, (0, 1, 2, 3, 4, 6, 8, 12, 16, 32), 50, 3, None, 20)
SHORT = Form(68, (0, 2), 6, 1, 1, 1)


def all_writers(without: Collection[str] = ()) -> list[Writer]:
    kinds = [storing.Entries, keeping.EntryFiles, keeping.Retirements, keeping.Undoings, keeping.Forgetting]
    kinds += [storing.Receipts, keeping.Rechecks, keeping.Pruning, storing.Journal, storing.Scores, storing.Rooms]
    kinds += [storing.Facts, storing.Notes, storing.Cards, storing.ClientSettings, storing.LexicalIndex, VectorIndex]
    return [kind() for kind in kinds if kind.name not in without]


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
        writers = all_writers(without=[] if has_vectors else [VectorIndex.name])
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
    print(f"{faults} faults with seed {options.seed}, in {time.monotonic() - started:.0f} s.")
    return int(faults > 0)


def _trials(
    part: str, form: Form, writers: list[Writer], scratch: Path, has_vectors: bool, may_mount: bool
) -> Iterator[tuple[str, Callable[[Trial], None]]]:
    if part == "kills":
        for position, writer in enumerate(writers):
            yield writer.name, partial(kill_writer, writer=writer, kills=len(range(position, form.kills, len(writers))))
    elif part == "learning":
        yield Learning.name, partial(kill_writer, writer=Learning(), kills=max(form.kills // 25, 2))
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
