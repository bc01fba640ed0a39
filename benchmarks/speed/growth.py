"""Awkward input at two sizes, one ten times the other. Each command starts with no cache."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.processes import Bench, Cost
from benchmarks.speed.corpus import Writer
from benchmarks.speed.measures import WORKER

_LESSONS = ".agents/memory/lessons.md"
_ROOM = "_bmad-output/party-mode/memories/installed/.memlog.md"
_RECALL = ("recall", "cache", "--ranking", "evidence")


class Shape(NamedTuple):
    name: str
    size: int  # The smaller one.
    files: Callable[[Writer, int], dict[str, str]]
    command: tuple[str, ...] = _RECALL
    expect: str = '"sourceFile"'


def _nested_list(writer: Writer, size: int) -> str:
    """Each item lies inside the one before, so `size` bytes reach a depth of about its square root."""
    return "".join(f"{'  ' * depth}- cache {writer.words(3)}\n" for depth in range(int(size**0.5)))


def _event(writer: Writer, number: int) -> str:
    return (
        json.dumps({"ts": "2026-01-01T00:00:00Z", "id": f"{number:012x}", "task": f"cache {writer.words(12)}"}) + "\n"
    )


def _sources(writer: Writer, count: int) -> dict[str, str]:
    body = "".join(f"def f{n}(table):\n    return table.get('{writer.words(8)}')\n\n\n" for n in range(100))
    return {f"src/p{n // 100}/m{n}.py": f"{body}N = {n}\n" for n in range(count)} | {"a.py": "def get():\n    pass\n"}


def _verify(scope: str) -> tuple[str, ...]:
    return "verify", "task", "--scope", scope, "--", sys.executable, "-c", "pass"


_SHAPES = (
    Shape("Bytes on one line", 500_000, lambda w, n: {_LESSONS: f"### Cache\n{w.words(n // 7)}\n"}),
    Shape("Bytes in one word", 500_000, lambda w, n: {_LESSONS: f"### Cache\n{w.words(n // 6).replace(' ', '')}\n"}),
    Shape("Bytes in one nested list", 500_000, lambda w, n: {_LESSONS: _nested_list(w, n)}),
    Shape(
        "Rows in a table",
        5000,
        lambda w, n: {
            _LESSONS: "| Lesson | Why |\n|---|---|\n" + "".join(f"| cache | {w.words(12)} |\n" for _ in range(n))
        },
    ),
    Shape(
        "Journal events", 5000, lambda w, n: {".bmad/memory/journal.ndjson": "".join(_event(w, i) for i in range(n))}
    ),
    Shape(
        "Posts in a room, for `room join`",
        10_000,
        lambda w, n: {
            _ROOM: "---\nupdated: 2026-01-01T00:00\n---\n\n" + "".join(f"- {w.words(12)}\n" for _ in range(n))
        },
        ("room", "join", "installed"),
        "Left out",
    ),
    Shape("Files in a scope, for `verify`", 2000, _sources, _verify("src"), '"passed"'),
    Shape("Source files around a symbol, for `verify`", 2000, _sources, _verify("a.py::get"), '"passed"'),
)


def growth(bench: Bench) -> Iterator[tuple[Shape, Cost, Cost]]:
    for number, shape in enumerate(_SHAPES):
        yield shape, _cost(bench, number, shape.size), _cost(bench, number, 10 * shape.size)


def write_shape(root: Path, number: int, size: int) -> None:
    for name, text in _SHAPES[number].files(Writer(), size).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def _cost(bench: Bench, number: int, size: int) -> Cost:
    shape, root = _SHAPES[number], bench.scratch / f"growth-{number}-{size}"
    # In a process of its own, since a child's peak memory starts at its parent's.
    bench.run(bench.python, WORKER, "shape", root, number, size)
    at = shape.command.index("--") if "--" in shape.command else len(shape.command)
    cost = bench.run(bench.mem, *shape.command[:at], "--json", "-d", root, *shape.command[at:])
    if shape.expect not in cost.output:
        raise SystemExit(f"{shape.name}: the answer lacks {shape.expect}: {cost.output[:1000]}")
    return cost
