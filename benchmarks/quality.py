"""Search labelled retrieval sets through the public API, and compare with rank-bm25 in the same run."""

import argparse
import json
import math
import os
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from rank_bm25 import BM25Okapi

from benchmarks.running import check_plot, exit_status
from indexer.base.errors import MemError
from indexer.base.storage import write_atomic
from indexer.base.text import one_line
from indexer.markdown import inert_body
from recall import Memory
from recall.project.root import MEMORY
from recall.project.settings import SETTINGS, VERSION

DEPTH = 10
BASELINE = "rank-bm25"
SEARCHES = ("lexical", "vector", "hybrid", "reranked")  # The last is hybrid search with `rerank`.
CONVERSATIONS = "locomo"  # Sets whose names start so hold turns, and are reported as one. The rest hold records.
CONVERSATION_TARGETS = {"lexical": 1.30, "hybrid": 1.40, "reranked": 1.48}
RECORD_MEAN_TARGET = 1.10
RECORD_LOWEST_TARGET = 1.00


class Document(NamedTuple):
    id: str
    title: str
    text: str


class Question(NamedTuple):
    text: str
    relevant: frozenset[str]
    exclude: frozenset[str]


class RetrievalSet(NamedTuple):
    name: str
    documents: list[Document]
    questions: list[Question]

    @property
    def group(self) -> str:
        return CONVERSATIONS if self.name.startswith(CONVERSATIONS) else self.name


class Marks(NamedTuple):
    ndcg: float
    recall: float


Ranker = Callable[[str, int], list[str]]  # The ids of at most so many documents for a query, best first.
Results = dict[str, dict[str, list[Marks]]]  # By group, then method: the marks of each question.


def read_set(folder: Path) -> RetrievalSet:
    def rows(name: str) -> list[Any]:
        return [json.loads(line) for line in (folder / name).read_bytes().splitlines() if line.strip()]

    try:
        documents = [Document(row["id"], row["title"], row["text"]) for row in rows("corpus.jsonl")]
        questions = [
            Question(row["text"], frozenset(row["relevant"]), frozenset(row.get("exclude", ())))
            for row in rows("queries.jsonl")
        ]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise MemError(f"Cannot read the set {folder}: {error!r}", "See its format in docs/quality.md.") from error
    if not (documents and questions and all(question.relevant for question in questions)):
        raise MemError(f"The set {folder} lacks documents, queries or labels.", "See its format in docs/quality.md.")
    return RetrievalSet(folder.name, documents, questions)


def write_project(retrieval_set: RetrievalSet, root: Path) -> dict[tuple[str, int], str]:
    """Lay a set out as a project's memory. Returns each document's id by its file and first line."""
    files: dict[str, str] = {}
    places: dict[tuple[str, int], str] = {}
    if retrieval_set.group == CONVERSATIONS:
        name, line, sections = f"{MEMORY}/lessons.md", 1, []
        for document in retrieval_set.documents:
            places[name, line] = document.id
            sections.append(f"### {one_line(document.title)}\n{inert_body(document.text)}\n\n")
            line += sections[-1].count("\n")
        files[name] = "".join(sections)
    else:
        files[SETTINGS] = f'version = {VERSION}\nsources = ["records"]\n'
        for document in retrieval_set.documents:
            name = f"records/{re.sub(r'[^A-Za-z0-9-]', '_', document.id)}.md"
            files[name], places[name, 1] = document.text, document.id
    for name, text in files.items():
        file = root / name
        if not file.exists() or file.read_bytes() != text.encode():  # An untouched file keeps its index current.
            file.parent.mkdir(parents=True, exist_ok=True)
            write_atomic(file, text.encode())
    return places


def memory_ranker(root: Path, places: dict[tuple[str, int], str], method: str) -> Ranker:
    memory = Memory(root)
    rerank = method == "reranked"
    search = "hybrid" if rerank else method
    if search != "lexical":
        memory.index(vectors=True, rerank=rerank)

    def rank(query: str, limit: int) -> list[str]:
        found = memory.recall(query, limit=limit, search=search, rerank=rerank)
        if found.search != search or (rerank and not found.reranked):
            raise MemError(f"Recall fell back from {method} to {found.search} search.", " ".join(found.warnings))
        # A record may be cut into several entries. Each takes up a rank, and only the first can earn.
        return [places.get((hit.source_file, hit.line)) or places[hit.source_file, 1] for hit in found.results]

    return rank


def baseline_ranker(documents: Sequence[Document]) -> Ranker:
    def words(text: str) -> list[str]:
        return re.findall(r"\w+", text.lower())

    bm25 = BM25Okapi([words(f"{document.title} {document.text}") for document in documents])

    def rank(query: str, limit: int) -> list[str]:
        return [documents[at].id for at in (-bm25.get_scores(words(query))).argsort(kind="stable")[:limit]]

    return rank


def mark(ranking: Sequence[str], relevant: Collection[str]) -> Marks:
    """nDCG and recall of the first `DEPTH` ids, with a gain of 1 for each relevant one."""
    top = list(ranking[:DEPTH])
    ranks = [top.index(wanted) for wanted in relevant if wanted in top]
    ideal = sum(1 / math.log2(rank + 2) for rank in range(min(len(relevant), DEPTH)))
    return Marks(sum(1 / math.log2(rank + 2) for rank in sorted(ranks)) / ideal, len(ranks) / len(relevant))


def ask(rank: Ranker, question: Question) -> Marks:
    ranking = rank(question.text, DEPTH + len(question.exclude))
    return mark([found for found in ranking if found not in question.exclude], question.relevant)


def measure(sets: Sequence[RetrievalSet], searches: Sequence[str], work: Path) -> Results:
    results: Results = {}
    for retrieval_set in sets:
        print(f"{retrieval_set.name}: {len(retrieval_set.questions)} queries", file=sys.stderr)
        root = work / "projects" / retrieval_set.name
        places = write_project(retrieval_set, root)
        rankers = {BASELINE: baseline_ranker(retrieval_set.documents)}
        rankers |= {search: memory_ranker(root, places, search) for search in searches}
        for method, rank in rankers.items():
            marks = results.setdefault(retrieval_set.group, {}).setdefault(method, [])
            marks += [ask(rank, question) for question in retrieval_set.questions]
    return results


def mean(marks: Sequence[Marks]) -> Marks:
    return Marks(*map(fmean, zip(*marks, strict=True)))


def ratio(methods: dict[str, list[Marks]], method: str) -> float:
    baseline = mean(methods[BASELINE]).ndcg
    return mean(methods[method]).ndcg / baseline if baseline else math.nan


def figures(results: Results) -> Iterator[str]:
    yield f"| Set | Queries | Search | nDCG@{DEPTH} | Over {BASELINE} | Recall@{DEPTH} |"
    yield "|---|---|---|---|---|---|"
    for group, methods in results.items():
        for method, marks in methods.items():
            ndcg, recall = mean(marks)
            yield f"| {group} | {len(marks)} | {method} | {ndcg:.3f} | {ratio(methods, method):.2f} | {recall:.3f} |"


def targets(results: Results, searches: Collection[str]) -> Iterator[tuple[str, float, str, bool]]:
    """For each target that the run bears on: its name, the ratio, what is wanted, and whether that is met."""

    def at_least(name: str, reached: float, wanted: float) -> tuple[str, float, str, bool]:
        return name, reached, f"at least {wanted:.2f}", reached >= wanted

    for search, wanted in CONVERSATION_TARGETS.items():
        if search in searches and CONVERSATIONS in results:
            yield at_least(f"{CONVERSATIONS}, {search}", ratio(results[CONVERSATIONS], search), wanted)
    records = [methods for group, methods in results.items() if group != CONVERSATIONS]
    if records and "lexical" in searches:
        lexical = [ratio(methods, "lexical") for methods in records]
        yield at_least("records, lexical, mean", fmean(lexical), RECORD_MEAN_TARGET)
        yield at_least("records, lexical, lowest", min(lexical), RECORD_LOWEST_TARGET)
        for search in ("hybrid", "reranked"):
            if search in searches:
                reached = fmean(ratio(methods, search) for methods in records)
                yield f"records, {search}, mean", reached, "above lexical", reached > fmean(lexical)


def draw(results: Results, file: Path) -> None:
    from matplotlib.figure import Figure

    colours = dict(zip((BASELINE, *SEARCHES), ("#999999", "#0072b2", "#e69f00", "#007a58", "#cc79a7"), strict=True))
    methods = list(next(iter(results.values())))
    height = 0.8 / len(methods)
    figure = Figure(figsize=(9, 1.2 + 0.3 * len(results) * len(methods)), dpi=120, layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for column, (axes, title) in enumerate(zip(panels, ("nDCG", "Recall"), strict=True)):
        for at, method in enumerate(methods):
            rows = [row - 0.4 + (at + 0.5) * height for row in range(len(results))]
            values = [mean(by_method[method])[column] for by_method in results.values()]
            axes.bar_label(axes.barh(rows, values, height, color=colours[method]), fmt="%.3f", padding=3, fontsize=9)
        axes.set_title(f"{title}@{DEPTH}", loc="left")
        axes.set_xlim(0, 1.1)
        axes.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(results)), list(results))
    panels[0].invert_yaxis()
    figure.legend(panels[0].containers, methods, loc="outside lower center", ncols=len(methods), frameon=False)
    figure.savefig(file)


@contextmanager
def isolated(kept: Path | None) -> Iterator[Path]:
    """A folder for projects, with its own cache, state and brain. Downloaded models stay shared."""
    with TemporaryDirectory(prefix="mem-quality-") as name:
        work = (kept or Path(name)).resolve()
        environment = {key: value for key, value in os.environ.items() if not key.startswith("MEM_")}
        for variable, folder in (("MEM_CACHE_DIR", "cache"), ("XDG_STATE_HOME", "state"), ("MEM_HOME", "brain")):
            environment[variable] = str(work / folder)
        with patch.dict(os.environ, environment, clear=True):
            yield work


def main(words: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.quality", description=__doc__)
    parser.add_argument("folder", metavar="FOLDER", type=Path, help="holds a folder for each set")
    parser.add_argument("--search", nargs="+", choices=SEARCHES, default=["lexical"], help="(default: lexical)")
    parser.add_argument("--sets", nargs="+", metavar="NAME", default=[""], help="only sets whose names start so")
    parser.add_argument("--every", type=int, metavar="N", default=1, help="ask only every Nth query of each set")
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the projects and their indexes here")
    parser.add_argument("--plot", type=Path, metavar="FILE", help="draw the result, as .png or .svg")
    return exit_status(lambda: _run(parser.parse_args(words)))


def _run(arguments: argparse.Namespace) -> int:
    folders = sorted(file.parent for file in arguments.folder.glob("*/corpus.jsonl"))
    for start in arguments.sets:
        if not any(folder.name.startswith(start) for folder in folders):
            raise MemError(f"There is no {start}*/corpus.jsonl in {arguments.folder}.", "See docs/quality.md.")
    check_plot(arguments.plot)
    if arguments.work and arguments.work.is_file():
        raise MemError(f"{arguments.work} is a file.", "Give --work a folder.")

    sets = [read_set(folder) for folder in folders if folder.name.startswith(tuple(arguments.sets))]
    if not 1 <= arguments.every <= min(len(each.questions) for each in sets):
        raise MemError(f"--every {arguments.every} would leave a set without queries.", "Give a small number, from 1.")
    sets = [each._replace(questions=each.questions[arguments.every - 1 :: arguments.every]) for each in sets]
    sets.sort(key=lambda retrieval_set: retrieval_set.group != CONVERSATIONS)
    with isolated(arguments.work) as work:
        results = measure(sets, arguments.search, work)
    verdicts = list(targets(results, arguments.search))
    print(*figures(results), "", f"| Target | Over {BASELINE} | Wanted | Met |", "|---|---|---|---|", sep="\n")
    for name, reached, wanted, is_met in verdicts:
        print(f"| {name} | {reached:.2f} | {wanted} | {'yes' if is_met else 'NO'} |")
    if arguments.plot:
        draw(results, arguments.plot)
    return int(not all(is_met for *_, is_met in verdicts))


if __name__ == "__main__":
    sys.exit(main())
