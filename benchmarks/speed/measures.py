"""The measurements. Each checks its answers, so that a fast wrong one cannot count."""

import json
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.processes import Bench, Cost, side_by_side

WORKER = Path(__file__).with_name("worker.py")


class Row(NamedTuple):
    measure: str
    cost: Cost
    yardstick: str
    yardstick_seconds: float
    target: float | None  # The most that the ratio may be.

    @property
    def ratio(self) -> float:
        return self.cost.seconds / self.yardstick_seconds


class Scale(NamedTuple):
    entries: int
    files: int
    build: Cost
    cold: Cost
    edit: Cost


class Subject:
    """A generated project."""

    def __init__(self, bench: Bench, name: str, entries: int, files: int, dialogue: Path | None = None) -> None:
        self.bench, self.root = bench, bench.scratch / name
        self.queries: list[str] = self.work("write", entries, files, dialogue or "")

    def work(self, job: str, *words: object) -> Any:
        return json.loads(self.bench.run(self.bench.python, WORKER, job, self.root, *words).output)

    def mem(self, command: str, *words: object, stdin: str = "") -> Cost:
        return self.bench.run(self.bench.mem, command, *words, "-d", self.root, stdin=stdin)

    def query(self, turn: int) -> str:
        return self.queries[turn % len(self.queries)]

    def cold(self, turn: int, *flags: str, expect: str = '"sourceFile"') -> Cost:
        cost = self.mem("recall", self.query(turn), "--json", *flags)
        if expect not in cost.output:
            raise SystemExit(f"The answer lacks {expect}: {cost.output[:1000]}")
        return cost

    def evidence(self, turn: int) -> Cost:
        return self.cold(turn, "--ranking", "evidence", expect="accepted-current")

    def try_hook(self, event: str, turn: int) -> Cost:
        """The prompt is an entry's title, so that the hook has to speak."""
        title = (self.root / f".agents/memory/area-{turn + 1:05}.md").read_text(encoding="utf-8").split("\n")[2]
        payload = {"session_id": f"{event}-{turn}", "prompt": title.partition("—")[2]}
        return self.mem("hook", event, stdin=json.dumps(payload))

    def hook(self, event: str, turn: int) -> Cost:
        cost = self.try_hook(event, turn)
        if "<project-memory>" not in cost.output:
            raise SystemExit(f"The hook said nothing: {cost.output}")
        return cost

    def after_edit(self, turn: int, *, at_top: bool = False) -> Cost:
        file = min((self.root / ".agents/memory").glob("*.md"))
        head, mark, rest = file.read_text(encoding="utf-8").partition("\n### ")
        word = f"edited{'top' if at_top else 'end'}{'x' * turn}"
        entry = f"\n### 2026-12-01 — {word} {self.query(turn)}\n- **Lesson**: a line that was added by hand.\n"
        file.write_text(head + entry + mark + rest if at_top else head + mark + rest + entry, encoding="utf-8")
        return self._recall_new(word, turn)

    def after_remember(self, turn: int) -> Cost:
        word = f"remembered{'x' * turn}"
        self.mem("remember", "lesson", f"{word} {self.query(turn)}")
        return self._recall_new(word, turn)

    def settled(self, turn: int) -> Cost:
        """A cold recall that has nothing left to index."""
        self.cold(turn)
        return self.cold(turn)

    def _recall_new(self, word: str, turn: int) -> Cost:
        cost = self.mem("recall", word, self.query(turn), "--json")
        if f"— {word}" not in cost.output:
            raise SystemExit(f"The edit did not show: {cost.output[:1000]}")
        return cost


def lexical(bench: Bench, entries: int, rounds: int, dialogue: Path | None) -> Iterator[Row]:
    subject = Subject(bench, "lexical", entries, 200, dialogue)
    builds = {
        "mem": lambda _: subject.mem("index", "--rebuild"),
        "bm25s": lambda _: bench.run(bench.python, WORKER, "build_bm25s", subject.root),
    }
    built = side_by_side(builds, 3)
    megabytes = bench.summed_megabytes(bench.mem, "index", "--rebuild", "-d", subject.root)
    yield Row("Full build", Cost(built["mem"].seconds, megabytes), "bm25s", built["bm25s"].seconds, 1.5)
    warm = subject.work("warm")
    yield Row("Warm `Memory.recall`", Cost(warm["mem"], 0), "bm25s", warm["bm25s"], 0.5)
    yield Row("Warm `Memory.recall`", Cost(warm["mem"], 0), "rank-bm25", warm["rank-bm25"], None)
    yield _beside_start_up("Cold recall", subject, rounds, 4.5)
    rivals = {"end": subject.after_edit, "top": lambda turn: subject.after_edit(turn, at_top=True)}
    costs = side_by_side({"cold": subject.settled, **rivals}, rounds // 2)
    yield Row("First recall after an append", costs["end"], "cold recall", costs["cold"].seconds, 3)
    yield Row("First recall after an edit at a file's top", costs["top"], "cold recall", costs["cold"].seconds, 3)


def million(bench: Bench, entries: int, rounds: int, dialogue: Path | None) -> Iterator[Row]:
    subject = Subject(bench, "million", 10 * entries, 2000, dialogue)
    subject.mem("index")
    yield _beside_start_up(f"Cold recall, {10 * entries:,} entries", subject, rounds, 6)


def _beside_start_up(measure: str, subject: Subject, rounds: int, target: float) -> Row:
    bench = subject.bench
    costs = side_by_side({"pass": lambda _: bench.run(bench.python, "-c", "pass"), "cold": subject.cold}, rounds)
    return Row(measure, costs["cold"], "`python -c pass`", costs["pass"].seconds, target)


def evidence(bench: Bench, entries: int, rounds: int, dialogue: Path | None) -> Iterator[Row]:
    subject, count = Subject(bench, "evidence", entries, 200, dialogue), entries // 10
    subject.work("receipts", count)
    costs = side_by_side({"cold": subject.cold, "evidence": subject.evidence}, rounds)
    yield Row(f"Cold evidence recall, {count:,} receipts", costs["evidence"], "cold recall", costs["cold"].seconds, 1.2)


def big_file(bench: Bench, entries: int, rounds: int, dialogue: Path | None) -> Iterator[Row]:
    subject = Subject(bench, "big-file", entries // 10, 1, dialogue)
    (subject.root / ".agents/memory/area-00000.md").rename(subject.root / ".agents/memory/lessons.md")
    rivals = {
        "an append to": subject.after_edit,
        "`mem remember` into": subject.after_remember,
        "an edit at the top of": lambda turn: subject.after_edit(turn, at_top=True),
    }
    costs = side_by_side({"cold": subject.settled, **rivals}, rounds)
    for name in rivals:
        measure = f"First recall after {name} a file of {entries // 10:,} entries"
        yield Row(measure, costs[name], "cold recall", costs["cold"].seconds, None if "top" in name else 3)


def hooks(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    subject = Subject(bench, "hooks", entries, 200)
    subject.work("receipts", 100)
    git = ("git", "-C", subject.root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    for words in (["init", "-q"], ["add", "src", "tests", ".agents"], ["commit", "-qm", "Start"]):
        bench.run(*git, *words)
    (subject.root / "src/m1.py").write_text("")
    rivals = {event: partial(subject.hook, event) for event in ("prompt", "session-start")}
    costs = side_by_side({"cold": subject.cold, **rivals}, rounds)
    for event in rivals:
        yield Row(f"`mem hook {event}`", costs[event], "cold recall", costs["cold"].seconds, 1.2)


def upkeep(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    small, large = (Subject(bench, f"upkeep-{size}", size, 200) for size in (entries // 10, entries))
    for command in ("consolidate", "health"):
        for subject in (small, large):
            subject.mem("index")
        tenth, whole = small.mem(command), large.mem(command)
        yield Row(f"`mem {command}`", whole, "a tenth of the entries", tenth.seconds, None)


def nexus(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    subject = Subject(bench, "nexus", 100, 1)
    subject.work("nexus", 100)
    subject.queries = [f"lesson {query}" for query in subject.queries]
    costs = side_by_side({"cold": subject.cold, "evidence": subject.evidence}, rounds)
    yield Row("Cold evidence recall, 100 Nexus receipts", costs["evidence"], "cold recall", costs["cold"].seconds, 1.5)


def hybrid(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    subject = Subject(bench, "hybrid", entries // 10, 200)
    subject.mem("index", "--vectors")
    rivals = {
        "cold": lambda turn: subject.cold(turn, "--search", "lexical"),
        "hybrid": lambda turn: subject.cold(turn, "--search", "hybrid", expect='"search": "hybrid"'),
    }
    costs = side_by_side(rivals, rounds)
    yield Row(
        f"Cold hybrid recall, {entries // 10:,} entries", costs["hybrid"], "cold recall", costs["cold"].seconds, 6
    )


def scale(bench: Bench, entries: int, files: int, rounds: int, dialogue: Path | None) -> Scale:
    subject = Subject(bench, f"scale-{entries}-{files}", entries, files, dialogue)
    build = subject.mem("index")
    cold = side_by_side({"cold": subject.cold}, rounds)["cold"]
    return Scale(entries, files, build, cold, side_by_side({"edit": subject.after_edit}, rounds // 3)["edit"])
