import argparse
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.processes import Bench, Cost
from benchmarks.speed import measures
from benchmarks.speed.growth import growth
from benchmarks.speed.pages import pages
from benchmarks.speed.review import review
from benchmarks.speed.tool_hook import tool_hook
from benchmarks.speed.year import year_of_use

_ON_ANY_TEXT = {
    "lexical": measures.lexical,
    "million": measures.million,
    "evidence": measures.evidence,
    "big-file": measures.big_file,
}
_ON_GENERATED_WORDS = {
    "nexus": measures.nexus,
    "hooks": measures.hooks,
    "review": review,
    "tool-hook": tool_hook,
    "pages": pages,
    "records": year_of_use,
    "hybrid": measures.hybrid,
    "upkeep": measures.upkeep,
}
_PARTS = [*_ON_ANY_TEXT, *_ON_GENERATED_WORDS, "scale", "growth"]
_SHAPES = ((1000, 2), (10_000, 20), (100_000, 200), (1_000_000, 2000), (10_000, 10_000), (10_000, 1))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed")
    parser.add_argument("--python", default=sys.executable, help="of an environment with the wheel installed")
    parser.add_argument("--only", nargs="+", choices=_PARTS)
    parser.add_argument(
        "--dialogue", type=Path, metavar="FOLDER", help="of retrieval sets: use LoCoMo's turns and questions"
    )
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=20)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the generated projects in this new folder")
    parser.add_argument("--plot", type=Path, metavar="FILE")
    arguments = parser.parse_args()
    dialogue = arguments.dialogue and arguments.dialogue.resolve()
    possible = [*_ON_ANY_TEXT, "scale"] if dialogue else _PARTS
    parts = arguments.only or possible
    if not set(parts) <= set(possible):
        parser.error(f"--dialogue goes only with these parts: {', '.join(possible)}")
    measure = {name: partial(part, dialogue=dialogue) for name, part in _ON_ANY_TEXT.items()} | _ON_GENERATED_WORDS
    scales = []
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.keep:
            arguments.keep.mkdir(parents=True)
        bench = Bench(arguments.python, (arguments.keep or Path(scratch)).resolve())
        print("| Measure | `mem` | Yardstick | Ratio | Target |\n|---|---|---|---|---|")
        for name in (name for name in measure if name in parts):
            for row in measure[name](bench, arguments.entries, arguments.rounds):
                verdict = f"{row.target:g}×, {'met' if row.ratio <= row.target else 'missed'}" if row.target else ""
                yardstick = f"{row.yardstick}: {_shown(Cost(row.yardstick_seconds, 0))}"
                print(f"| {row.measure} | {_shown(row.cost)} | {yardstick} | {row.ratio:.3g}× | {verdict} |")
        if "scale" in parts:
            print("\n| Entries | Files | Full build | Cold recall | After an append |\n|---|---|---|---|---|")
            for entries, files in (shape for shape in _SHAPES if shape[0] <= 10 * arguments.entries):
                scales.append(measures.scale(bench, entries, files, arguments.rounds, dialogue))
                print(f"| {entries:,} | {files:,} | {' | '.join(map(_shown, scales[-1][2:]))} |")
        if "growth" in parts:
            print("\n| Input | Size | Cost | At ten times the size |\n|---|---|---|---|")
            for shape, small, large in growth(bench):
                print(f"| {shape.name} | {shape.size:,} | {_shown(small)} | {_shown(large)} |")
    if arguments.plot:
        from benchmarks.speed.plot import draw

        draw(scales, arguments.plot)


def _shown(cost: Cost) -> str:
    time = f"{cost.seconds:.3g} s" if cost.seconds >= 1 else f"{cost.seconds * 1000:.3g} ms"
    return f"{time}, {cost.megabytes:.0f} MB" if cost.megabytes else time


if __name__ == "__main__":
    main()
