"""Work that needs the installed package or a rival, in a process of its own. It prints JSON."""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).parents[2]))  # Last, so that `recall` is the installed one.

from benchmarks.speed import corpus

_COLD_QUERIES, _WARM_QUERIES = 40, 300
_SLOW_RIVAL_QUERIES = 5


def write(root: Path, entries: str, files: str, dialogue: str = "") -> list[str]:
    folder = Path(dialogue) if dialogue else None
    corpus.write_memory(root, int(entries), int(files), folder)
    (root / "queries.json").write_text(json.dumps(corpus.queries(_WARM_QUERIES, folder)))
    return _queries(root)[:_COLD_QUERIES]


def shape(root: Path, number: str, size: str) -> None:
    from benchmarks.speed.growth import write_shape

    write_shape(root, int(number), int(size))


def receipts(root: Path, count: str, renewals: str = "0") -> None:
    from benchmarks.speed.receipts import add_receipts

    add_receipts(root, int(count), _queries(root)[:_COLD_QUERIES], int(renewals))


def pages(root: Path, rounds: str) -> dict[str, float]:
    from benchmarks.speed.pages import time_pages

    return time_pages(root, int(rounds))


def nexus(root: Path, count: str) -> None:
    from benchmarks.speed.receipts import add_nexus_receipts

    (only,) = corpus.write_memory(root, int(count), 1)
    only.rename(only.with_name("lessons.md"))
    add_nexus_receipts(root, ".agents/memory/lessons.md")


def build_bm25s(root: Path) -> None:
    """From the files to an index on disk, which is what `mem index` does."""
    _bm25s(_texts(root))[0].save(str(root.parent / "bm25s"))


def warm(root: Path) -> dict[str, float]:
    from rank_bm25 import BM25Okapi

    from recall import Memory

    texts, queries = _texts(root), _queries(root)
    memory = Memory(root)
    retriever, tokenize = _bm25s(texts)
    times: dict[str, list[float]] = {"mem": [], "bm25s": []}
    for query in queries:
        times["mem"].append(_timed(memory.recall, query))
        times["bm25s"].append(_timed(lambda q: retriever.retrieve(tokenize([q]), k=8, show_progress=False), query))
    slow = BM25Okapi([text.lower().split() for text in texts])
    times["rank-bm25"] = [
        _timed(lambda q: slow.get_top_n(q.split(), texts, 8), q) for q in queries[:_SLOW_RIVAL_QUERIES]
    ]
    return {name: statistics.median(seconds) for name, seconds in times.items()}


def _queries(root: Path) -> list[str]:
    return list(json.loads((root / "queries.json").read_text()))


def _texts(root: Path) -> list[str]:
    files = (root / ".agents/memory").glob("*.md")
    sections = (section for file in files for section in file.read_text(encoding="utf-8").split("\n### ")[1:])
    return [section.partition("<!--")[0] for section in sections]


def _bm25s(texts: list[str]) -> tuple[Any, Callable[[list[str]], Any]]:
    import bm25s
    import Stemmer

    stemmer = Stemmer.Stemmer("english")

    def tokenize(batch: list[str]) -> Any:
        return bm25s.tokenize(batch, stopwords="en", stemmer=stemmer, show_progress=False)

    retriever = bm25s.BM25()
    retriever.index(tokenize(texts), show_progress=False)
    return retriever, tokenize


def _timed(answer: Callable[[str], object], query: str) -> float:
    started = time.perf_counter()
    answer(query)
    return time.perf_counter() - started


if __name__ == "__main__":
    job, root, *rest = sys.argv[1:]
    print(json.dumps(globals()[job](Path(root), *rest)))
