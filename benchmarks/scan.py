"""`mem scan` against `find`, over a generated tree of projects."""

import argparse
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.processes import Bench, Cost, side_by_side

_TARGET = 5
_YEAR = 365 * 86_400
# A manifest's name, its text with a place for the dependencies, one dependency, a framework, and a source ending.
_STACKS = (
    ("package.json", '{{"name": "app", "dependencies": {{\n{}\n"last": "1"}}}}\n', '"{}": "^1.2.0",', "react", "js"),
    ("pyproject.toml", '[project]\nname = "app"\ndependencies = [\n{}\n]\n', '"{}>=1.2",', "fastapi", "py"),
    ("Cargo.toml", '[package]\nname = "app"\n[dependencies]\n{}\n', '{} = "1.2"', "axum", "rs"),
    ("go.mod", "module app\nrequire (\n{}\n)\n", "\tgithub.com/{} v1.2.0", "gin-gonic/gin", "go"),
    ("composer.json", '{{"require": {{\n{}\n"php": "^8"}}}}\n', '"{}": "^1.2",', "laravel/framework", "php"),
    ("Gemfile", "{}\n", 'gem "{}", "~> 1.2"', "rails", "rb"),
    ("mix.exs", "defp deps do\n[\n{}\n]\nend\n", '{{:{}, "~> 1.2"}},', "phoenix", "ex"),
    ("App.csproj", "<Project>\n{}\n</Project>\n", '<PackageReference Include="{}" />', "Microsoft.AspNetCore", "cs"),
)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.scan")
    parser.add_argument("--python", default=sys.executable, help="of an environment with the wheel installed")
    parser.add_argument("--projects", type=int, default=1000)
    parser.add_argument("--files", type=int, default=200, help="in each project")
    parser.add_argument("--without-git", type=float, default=0.1, metavar="SHARE", help="of the projects")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--keep", type=Path, metavar="DIR", help="make the tree here, or use the one that is here")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tree = (arguments.keep or Path(scratch, "tree")).resolve()
        if not tree.exists():
            make_tree(tree, Path(scratch), arguments.projects, arguments.files, arguments.without_git)
        bench = Bench(arguments.python, Path(scratch))
        rows = json.loads(bench.run(bench.mem, "scan", tree, "--json").output)["results"]
        if len(rows) != arguments.projects or not all(row["frameworks"] for row in rows):
            raise SystemExit("The scan missed a project or a framework.")
        folders, files = (bench.run("find", tree, "-type", kind).output.count("\n") for kind in "df")
        costs = measure(bench, tree, arguments.rounds)
    print(f"{len(rows):,} projects, {files:,} files, {folders:,} folders. Target: {_TARGET}× `find`.\n")
    print("| Run | Time | Against `find` |\n|---|---|---|")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds * 1000:.0f} ms | {cost.seconds / costs['`find`'].seconds:.1f}× |")


def measure(bench: Bench, tree: Path, rounds: int) -> dict[str, Cost]:
    def scan(*flags: str, afresh: bool = False) -> Cost:
        for name in ("cache", "brain") if afresh else ():
            # Moved, not deleted: ext4 is slow to create files just after many were deleted.
            if (bench.scratch / name).exists():
                (bench.scratch / name).rename(tempfile.mkdtemp(dir=bench.scratch))
        return bench.run(bench.mem, "scan", tree, *flags)

    rivals = {
        "`find`": lambda _: bench.run("find", tree),
        "First scan, listing": lambda _: scan(afresh=True),
        "Rescan, listing": lambda _: scan(),
        "First scan, `--yes`": lambda _: scan("--yes", afresh=True),
        "Rescan, `--yes`": lambda _: scan("--yes"),
    }
    return side_by_side(rivals, rounds)


def make_tree(tree: Path, scratch: Path, projects: int, files: int, without_git: float) -> None:
    """Nothing is in a dependency folder, so the scanner has to list every file."""
    chance = random.Random(1)
    repositories = [_repository(scratch / name, packed=name == "packed") for name in ("loose", "packed")]
    long_ago = time.time() - _YEAR
    for number in range(projects):
        root = tree / f"group{number % 20}" / f"project{number}"
        manifest, frame, line, framework, ending = chance.choice(_STACKS)
        needs = [framework, *(f"library{name}" for name in chance.sample(range(2000), 15))]
        texts = {
            manifest: frame.format("\n".join(map(line.format, needs))),
            "README.md": f"# Project {number}\n\nKeeps the orders of shop {number}.\n" + "\n## Use\n\nRun it.\n" * 50,
        }
        for file in range(files - len(texts)):
            texts[f"src/part{file // 15}/module{chance.randrange(100)}_{file}.{ending}"] = ""
        for folder in {(root / name).parent for name in texts}:
            folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (root / name).write_text(text)
            os.utime(root / name, (long_ago, long_ago))  # Old files make the scanner look at each one's time.
        if chance.random() >= without_git:
            shutil.copytree(chance.choice(repositories), root / ".git")
    os.sync()


def _repository(folder: Path, *, packed: bool) -> Path:
    folder.mkdir()
    git = ["git", "-C", str(folder), "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run([*git, "init", "-q", "--template=", "-b", "main"], check=True)
    subprocess.run([*git, "commit", "-q", "--allow-empty", "--no-gpg-sign", "-m", "Start"], check=True)
    if packed:
        subprocess.run([*git, "gc", "-q"], check=True)
    return folder / ".git"


if __name__ == "__main__":
    main()
