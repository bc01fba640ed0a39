"""What the index of past fixes costs: python -m benchmarks.history.speed REPOSITORY... [--rounds N]"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from statistics import median

COMMITS = 1000
# The product's own limit is higher, and both sides must read the same commits.
_MEM = (
    "import runpy, sys\n"
    "if '--history' in sys.argv:\n"
    f"    import recall.code.history.index as index; index.MAX_COMMITS = {COMMITS}\n"
    "runpy.run_module('recall', run_name='__main__')"
)


def cost(command: list[str], folder: Path, environment: dict[str, str]) -> tuple[float, float]:
    """Seconds of processor time, with those of its children, and the largest process in MB."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"This failed in {folder}: {command}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def measure(repository: Path, scratch: Path, rounds: int) -> str:
    clone = scratch / "clone"
    subprocess.run(["git", "clone", "-q", "--shared", str(repository), str(clone)], check=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(scratch), "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    git = ["git", "-c", "user.name=mem", "-c", "user.email=mem@example.com"]
    mem = [sys.executable, "-c", _MEM]
    for words in (["remember", "lesson", "An option has a default"], ["recall", "option", "--history"]):
        cost([*mem, *words], clone, environment)
    runs = defaultdict(list)
    for number in range(rounds):
        environment["MEM_CACHE_DIR"] = str(scratch / f"cache{number}")
        cost([*mem, "recall", "option"], clone, environment)  # Indexes the entries, and no history.
        runs["log"].append(cost([*git, "log", "-p", f"-n{COMMITS}"], clone, environment))
        runs["first"].append(cost([*mem, "recall", "option", "--history"], clone, environment))
        (clone / "added.py").write_text(f"def added():\n    return {number}\n")
        (clone / "test_added.py").write_text(f"def test_added():\n    assert added() == {number}\n")
        for words in (["add", "added.py", "test_added.py"], ["commit", "-qm", "Fix the number"]):
            cost([*git, *words], clone, environment)
        runs["next"].append(cost([*mem, "recall", "option", "--history"], clone, environment))
        runs["plain"].append(cost([*mem, "recall", "option"], clone, environment))
        runs["none"].append(cost([*mem, "recall", "zyzzyva"], clone, environment))
    cells = [f"{median(seconds for seconds, _ in costs):.2f} s" for costs in runs.values()]
    cells[1] += f", {max(size for _, size in runs['first']):.0f} MB"
    return f"| {repository.name} | {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    print("| Project | `git log -p` | First index | After one new fix | Plain recall | Plain, with no hits |")
    print("|---" * 6 + "|")
    for repository in options.repositories:
        with tempfile.TemporaryDirectory() as scratch:
            print(measure(repository.resolve(), Path(scratch), options.rounds), flush=True)


if __name__ == "__main__":
    main()
