"""`mem review` of a wide change."""

import json
from collections.abc import Iterator

from benchmarks.processes import Bench, Cost, side_by_side
from benchmarks.speed.measures import Row, Subject

_FILES = 100


def review(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    """Each file has ten proved functions, and the change edits one of them."""
    subject = Subject(bench, "review", entries // 10, 200)
    subject.work("receipts", 10 * _FILES)
    git = ("git", "-C", subject.root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    for words in (["init", "-q"], ["add", "src", "tests", "pytest.ini", ".agents"], ["commit", "-qm", "Start"]):
        bench.run(*git, *words)

    def reviewed(_: int) -> Cost:
        cost = subject.mem("review", "--json")
        if [hit["state"] for hit in json.loads(cost.output)["results"]] != ["unchecked"] * _FILES:
            raise SystemExit(f"The review is wrong: {cost.output[:1000]}")
        return cost

    def after_new_change(turn: int) -> Cost:
        for file, text in committed.items():
            file.write_text(text.replace("return ", f"return {turn + 1} + ", 1))
        return reviewed(turn)

    def after_staging(turn: int) -> Cost:
        bench.run(*git, "add", "src")
        return after_new_change(rounds + 1 + turn)

    committed = {file: file.read_text() for file in (subject.root / "src").glob("*.py")}
    reviews = {"First": after_new_change, "Repeated": reviewed, "After `git add`, the first": after_staging}
    costs = side_by_side({"pass": lambda _: bench.run(bench.python, "-c", "pass"), **reviews}, rounds)
    for name in reviews:
        measure = f"{name} `mem review` of {_FILES} files, {entries // 10:,} entries, 1,000 receipts"
        yield Row(measure, costs[name], "`python -c pass`", costs["pass"].seconds, 25)
