"""How well `mem review` names the past fixes that a change undoes, with `git blame` as the judge.

Usage: python -m benchmarks.undone CLONE... [--commits N] [--verbose]
"""

import argparse
import os
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from recall import Memory
from recall.code.history import FixHistory, PastFix
from recall.code.lost_lines import telling_keys
from recall.code.targets import split_target
from recall.project.root import Project

_HEADING = (
    "| History | Commits that it speaks for | Fixes named | Blame agrees | Blame names besides | Undone fixes named |"
)


def git(root: Path, *words: str, given: str = "") -> str:
    command = ["git", "-C", str(root), *words]
    return subprocess.run(
        command, input=given, capture_output=True, encoding="utf-8", errors="replace", check=True
    ).stdout


def named(root: Path, ref: str | None = None) -> set[str]:
    return {fix.commit for fix in Memory(root).review(ref).fixes}


def blamed(root: Path, commit: str) -> set[str]:
    """The commits that wrote the telling source lines which this one takes away."""
    found = set()
    patch = git(root, "diff", "-U0", "-w", "-M", f"{commit}^", commit, "--", "*.py", ":!tests")
    for part in patch.split("\n--- a/")[1:]:
        spans = [f"-L{start},+{size or 1}" for start, size in re.findall(r"(?m)^@@ -(\d+),?(\d*)", part) if size != "0"]
        if spans:
            rows = git(
                root, "blame", "-w", "-M", "--line-porcelain", *spans, f"{commit}^", "--", part.partition("\n")[0]
            )
            lines = re.findall(r"(?ms)^([0-9a-f]{40}) .*?^\t([^\n]*)", rows)
            found |= {author for author, line in lines if telling_keys([line])}
    return found


def undo(root: Path, fix: PastFix) -> bool:
    """False if later changes keep its source from being undone."""
    paths = {split_target(target)[0] for target in fix.scope}
    patch = git(root, "diff", fix.parent, fix.commit, "--", *paths) if paths else ""
    try:
        git(root, "apply", "--reverse", given=patch)
    except subprocess.CalledProcessError:
        return False
    return True


def measure(root: Path, commits: int, *, verbose: bool) -> str:
    fixes = [fix for fix in FixHistory(Project(root)).fixes if not fix.is_reverted]
    fix_of = {one: fix.commit for fix in fixes for one in git(root, "rev-list", f"{fix.parent}..{fix.commit}").split()}
    count: Counter[str] = Counter()
    for fix in fixes[:commits]:
        if undo(root, fix):
            is_named = fix.commit in named(root)
            count.update(undone=1, caught=is_named)
            if verbose and not is_named:
                print(f"undone, not named: {fix.commit[:10]}")
            git(root, "reset", "-q", "--hard")
            git(root, "clean", "-qfd")
    for commit in git(root, "rev-list", "--first-parent", f"-n{commits}", "--min-parents=1", "HEAD").split():
        git(root, "checkout", "-q", commit)
        ours, theirs = named(root, f"{commit}^"), {fix_of[one] for one in blamed(root, commit) if one in fix_of}
        count.update(commits=1, spoken=bool(ours), named=len(ours), agreed=len(ours & theirs), more=len(theirs - ours))
        for fix_commit in ours ^ theirs if verbose else ():
            print(f"{commit[:10]}: only {'mem' if fix_commit in ours else 'blame'} names {fix_commit[:10]}")
    return "{spoken} of {commits} | {named} | {agreed} | {more} | {caught} of {undone}".format_map(count)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument(
        "--commits", type=int, default=40, help="how many of the latest commits, and of the latest fixes"
    )
    parser.add_argument("--verbose", action="store_true", help="list each disagreement")
    given = parser.parse_args()
    print(_HEADING, "|---" * 6 + "|", sep="\n")
    for clone in given.clones:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["MEM_CACHE_DIR"] = f"{scratch}/cache"
            git(Path(scratch), "clone", "-q", str(clone.resolve()), "project")
            row = measure(Path(scratch, "project"), given.commits, verbose=given.verbose)
            print(f"| {clone.resolve().name} | {row} |", flush=True)


if __name__ == "__main__":
    main()
