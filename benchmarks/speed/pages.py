"""The pages of `mem ui`, asked of a running server over HTTP."""

import json
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

from benchmarks.processes import Bench, Cost
from benchmarks.speed import corpus
from benchmarks.speed.measures import Row, Subject

_ENTRIES, _RECEIPTS, _EDITED_FILES = 10_000, 1000, 30
_LIMIT_SECONDS = 0.2
_WARMING_ROUNDS = 2
_ROOM = '[[workflow.party_groups]]\nid = "crew"\nmemory = true\n'


def pages(bench: Bench, entries: int, rounds: int) -> Iterator[Row]:
    entries = min(entries, _ENTRIES)
    subject = Subject(bench, "pages", entries, 200)
    subject.work("receipts", min(entries, _RECEIPTS))
    git = ("git", "-C", subject.root, "-c", "user.name=bench", "-c", "user.email=bench@example.invalid")
    for words in (["init", "-q"], ["add", "src", "tests", "pytest.ini", ".agents"], ["commit", "-qm", "Start"]):
        bench.run(*git, *words)
    for file in sorted((subject.root / "src").glob("*.py"))[:_EDITED_FILES]:
        file.write_text(file.read_text().replace("return ", "return 1 + ", 1))
    (subject.root / "_bmad/custom").mkdir(parents=True)
    (subject.root / "_bmad/custom/bmad-party-mode.toml").write_text(_ROOM)
    subject.mem("room", "log", "crew", "Started.", "--by", "bench")
    for name, seconds in subject.work("pages", rounds).items():
        yield Row(f"`mem ui`, {name}, {entries:,} entries", Cost(seconds, 0), "the limit", _LIMIT_SECONDS, 1)


def time_pages(root: Path, rounds: int) -> dict[str, float]:
    """Each page's median. It runs in the worker, whose environment has the scratch folders."""
    from recall import Memory

    proved, queries = Memory(root).outcomes()[0].entry_id, corpus.queries(rounds + _WARMING_ROUNDS)
    asked = {  # Each with its path, and a text that the right answer holds.
        "the inbox": ("/", "Stale receipts"),
        "the entries": ("/entries", "row-title"),
        "a search": ("/entries?q={query}", "row-title"),
        "a filter by state": ("/entries?state=stale", "code changed"),
        "a filter by path": ("/entries?path=src/m1.py", "row-title"),
        "an entry": (f"/entries/{proved}", "Receipts"),
        "the code map": ("/map", "src"),
        "the rooms": ("/rooms", "crew"),
        "the projects": ("/projects", "Projects"),
    }
    times: dict[str, list[float]] = {name: [] for name in asked}
    browser = build_opener(ProxyHandler({}), HTTPCookieProcessor())
    command = [sys.executable, "-m", "recall", "ui", "--no-open", "--json", "-d", str(root)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            browser.open(url).read()
            for query in queries:
                for name, (path, expected) in asked.items():
                    started = time.perf_counter()
                    html = browser.open(url.partition("/?")[0] + path.format(query=quote(query))).read().decode()
                    times[name].append(time.perf_counter() - started)
                    if expected not in html:
                        raise SystemExit(f"{path} lacks {expected!r}.")
        finally:
            server.terminate()
    return {name: statistics.median(seconds[_WARMING_ROUNDS:]) for name, seconds in times.items()}
