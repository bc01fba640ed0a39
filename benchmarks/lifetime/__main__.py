"""Replay local git clones of Python projects, and see how long the receipts of their fixes last."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import asdict
from functools import partial
from pathlib import Path

from benchmarks.lifetime.replay import replay
from benchmarks.lifetime.report import misjudged, tables
from benchmarks.lifetime.results import Fix, History
from benchmarks.running import check_plot, exit_status
from indexer.base.errors import MemError


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lifetime", description=__doc__)
    parser.add_argument("clones", metavar="CLONE", nargs="+", type=Path, help="its tests are run, in a scratch copy")
    parser.add_argument("--python", default=sys.executable, help="with pytest and what the clones' tests need")
    parser.add_argument(
        "--fixes", type=_positive, default=50, help="how many of each clone, for each measure (default: 50)"
    )
    parser.add_argument("--horizon", type=_positive, default=30, help="commits to follow a fix for (default: 30)")
    parser.add_argument(
        "--in-depth",
        type=_positive,
        metavar="N",
        help="weaken tests and use an editable install for only N fixes of each",
    )
    parser.add_argument("--jobs", type=_positive, default=1, help="clones to replay side by side (default: 1)")
    parser.add_argument("--json", type=Path, metavar="FILE", help="write what became of each receipt")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the result, as .png or .svg")
    return exit_status(lambda: _run(parser.parse_args(words)))


def _run(arguments: argparse.Namespace) -> int:
    python = os.path.abspath(shutil.which(arguments.python) or arguments.python)
    if not shutil.which(python) or subprocess.run([python, "-c", "import pytest"], capture_output=True).returncode:
        raise MemError(f"{arguments.python} cannot run pytest.", "Give one that can with --python.")
    check_plot(arguments.plot)
    if arguments.json and not arguments.json.parent.is_dir():
        raise MemError(f"There is no folder for {arguments.json}.", "Make it first.")

    replay_one = partial(
        replay,
        python=python,
        wanted=arguments.fixes,
        in_depth=arguments.in_depth or arguments.fixes,
        horizon=arguments.horizon,
        announce=_announce,
    )
    with ProcessPoolExecutor(arguments.jobs) as pool:
        each = pool.map if arguments.jobs > 1 else map
        histories = [history for replayed in each(replay_one, arguments.clones) for history in replayed]
    print(*tables(histories, arguments.horizon), sep="\n")
    if not any(history.fixes for history in histories):
        raise MemError("No commit qualifies as a fix.", "Give a longer history, or a smaller --horizon.")
    if arguments.json:
        details = {"version": 3, "horizon": arguments.horizon, "histories": list(map(asdict, histories))}
        arguments.json.write_text(json.dumps(details, indent=1) + "\n", encoding="utf-8")
    if arguments.plot:
        from benchmarks.lifetime.plot import draw

        draw(histories, arguments.horizon, arguments.plot)
    faults = list(dict.fromkeys(misjudged(histories)))
    for fault in faults:
        print(fault, file=sys.stderr)
    return int(bool(faults))


def _announce(history: History, fix: Fix) -> None:
    outcome = f"{fix.proof.grade:7} {fix.proof.seconds:4.1f} s  {fix.recheck or 'current':12} tests {fix.tests:8}"
    print(f"{history.measure:7} {fix.commit} {outcome} {fix.subject[:60]}", file=sys.stderr)


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("give a whole number, 1 or more")
    return int(text)


if __name__ == "__main__":
    sys.exit(main())
