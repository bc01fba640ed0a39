import argparse
from pathlib import Path

from benchmarks.replay.history import replay


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.replay")
    parser.add_argument("clones", nargs="+", type=Path, metavar="CLONE", help="of a Python project; it is not changed")
    parser.add_argument("--commits", type=int, default=120, help="how many of the latest to replay")
    parser.add_argument("--horizon", type=int, default=10, help="how many commits later a fix is undone")
    arguments = parser.parse_args()
    print("| History | Lessons | Speaks for edits | For commits | Lessons each time | Undone fixes named |")
    print("|---|---|---|---|---|---|")
    missed = []
    for clone in arguments.clones:
        found = replay(clone, commits=arguments.commits, horizon=arguments.horizon)
        cells = [
            clone.resolve().name,
            str(found.lessons),
            _share(found.edits_spoken_for, found.edits),
            _share(found.commits_spoken_for, found.commits),
            f"{found.lessons_given / max(found.edits_spoken_for, 1):.1f}",
            _share(found.undone - len(found.missed), found.undone),
        ]
        print(f"| {' | '.join(cells)} |", flush=True)
        missed += [f"{cells[0]} {commit}" for commit in found.missed]
    if missed:
        print(f"\nNot named: {', '.join(missed)}")


def _share(part: int, whole: int) -> str:
    return f"{part} of {whole} ({part / whole:.0%})" if whole else "none"


if __name__ == "__main__":
    main()
