"""What `mem learn` makes of a real repository: its first fixes, how many end `proved`, and how long that takes.

    python -m benchmarks.learning REPOSITORY -- python -m pytest -q {guards}

It works in a fresh clone, with a cache of its own. Without a command it only lists.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

from recall import Memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository")
    parser.add_argument("command", nargs="*")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(MEM_CACHE_DIR=f"{folder}/cache", XDG_STATE_HOME=f"{folder}/state")
        clone = Path(folder, "clone")
        subprocess.run(["git", "clone", "-q", options.repository, clone], check=True)
        _measure(Memory(clone), options.command)


def _measure(memory: Memory, command: list[str]) -> None:
    started = time.perf_counter()
    fixes = memory.candidates()
    for fix in fixes:
        print(fix.commit[:10], fix.title)
    if not command:
        return
    rows = memory.learn(fixes, command)
    for row in rows:
        if row.result != "proved":
            print(row.commit[:10], row.result, row.reason)
    proved, processor = sum(row.result == "proved" for row in rows), sum(os.times()[:4])
    print(f"{proved} of {len(rows)} proved in {time.perf_counter() - started:.0f} s, {processor:.0f} s of CPU time")


if __name__ == "__main__":
    main()
