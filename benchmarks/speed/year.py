"""A year of use: thousands of receipts, each renewed ten times."""

import json
import re
import shutil
import time
from collections.abc import Iterator

from benchmarks.processes import Bench, Cost, side_by_side
from benchmarks.speed.measures import Row, Subject

_RENEWALS = 10
_STALE = 30
_SECONDS_TO_BUILD = 120


def year_of_use(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    count = min(3000, entries)
    subject = Subject(bench, "year", count, 30)
    subject.work("receipts", count, _RENEWALS)
    subject.mem("index")
    rivals = {
        "cold": subject.cold,
        "evidence": subject.evidence,
        "outcomes": lambda _: _outcomes(subject, count),
        "recheck": lambda turn: _recheck(subject, turn),
        "after": subject.cold,  # It indexes the recheck's record, which the next round must not pay for.
        "pytest": lambda _: _tests_alone(subject),
    }
    costs = side_by_side(rivals, max(rounds // 4, 1))
    cold, name = costs["cold"].seconds, f"{count:,} receipts renewed ten times"
    yield Row(f"Cold evidence recall, {name}", costs["evidence"], "cold recall", cold, 1.2)
    yield Row(f"`mem outcomes`, {name}", costs["outcomes"], "cold recall", cold, None)
    direct = costs["pytest"].seconds
    yield Row(f"`mem recheck` of {_STALE} among those", costs["recheck"], "their tests", direct, 2 + 1 / direct)
    yield Row("The first recall after that", costs["after"], "cold recall", cold, None)
    first, until_answer = _hook_without_caches(subject)
    yield Row("The first `mem hook prompt` in a new clone of those", first, "cold recall", cold, None)
    yield Row("From then until a hook answers", until_answer, "cold recall", cold, None)


def _outcomes(subject: Subject, count: int) -> Cost:
    cost = subject.mem("outcomes", "--json")
    if sum(row["eligible"] for row in json.loads(cost.output)["results"]) != count:
        raise SystemExit(f"Not every receipt is eligible: {cost.output[:1000]}")
    return cost


def _recheck(subject: Subject, turn: int) -> Cost:
    """One function in each of several files is edited, and still returns the same."""
    for number in range(_STALE):
        file = subject.root / f"src/m{number}.py"
        file.write_text(re.sub(r"return (\d+).*", rf"return \1 + {turn} - {turn}", file.read_text(), count=1))
    cost = subject.mem("recheck", "--json")
    if [row["result"] for row in json.loads(cost.output)["results"]] != ["renewed"] * _STALE:
        raise SystemExit(f"The stale receipts were not renewed: {cost.output[:1000]}")
    return cost


def _tests_alone(subject: Subject) -> Cost:
    tests = (f"{subject.root}/tests/test_m{number}.py::test_f0" for number in range(_STALE))
    return subject.bench.run(subject.bench.python, "-m", "pytest", "-q", *tests)


def _hook_without_caches(subject: Subject) -> tuple[Cost, Cost]:
    shutil.rmtree(subject.bench.scratch / "cache")
    started = time.perf_counter()
    first = latest = subject.try_hook("prompt", 0)
    while "[" not in latest.output:  # Until an entry is shown with its label.
        if time.perf_counter() - started > _SECONDS_TO_BUILD:
            raise SystemExit("The hook never answered.")
        time.sleep(0.5)
        latest = subject.try_hook("prompt", 0)
    return first, Cost(time.perf_counter() - started, 0)
