"""How many right answers the prompt hook's gate keeps, and how often it speaks for prompts about something else."""

import argparse
import json
import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.quality import CONVERSATIONS, RetrievalSet, read_set, write_project
from indexer.scoring import Query
from recall.entries.view import open_view
from recall.memory.hurried import CONSIDERED, MAX_ENTRIES
from recall.project.root import Project
from recall.search.gate import Gate

TALK = Path(__file__).with_name("gate_talk.txt")
HALVES = {"tuning": slice(0, None, 2), "held-out": slice(1, None, 2)}
KEPT, ANSWERED, OTHERS = "Right answers kept", "Queries answered", "Other sets' queries"
POOL = 20
PAIRS_FROM_A_SET = 4

Outcomes = dict[str, list[bool]]  # By column.


def measure(memory: RetrievalSet, unrelated: dict[str, list[str]], root: Path) -> Outcomes:
    places = write_project(memory, root)
    corpus = open_view(Project(root)).corpus
    outcomes: Outcomes = defaultdict(list)
    for question in memory.questions:
        gate = Gate(corpus, question.text)
        # Not `gate.hits()`, so that a right answer counts as lost where the gate does not even search.
        hits = Query(question.text, [corpus]).search(corpus, POOL)
        # Each entry that is cut from a document stands for it.
        found = [(places.get((hit.entry.file, hit.entry.line)) or places[hit.entry.file, 1], hit) for hit in hits]
        found = [(name, hit) for name, hit in found if name not in question.exclude]
        outcomes[KEPT] += [gate.passes(hit) for name, hit in found[:MAX_ENTRIES] if name in question.relevant]
        given = [name for name, hit in found[:CONSIDERED] if gate.passes(hit)][:MAX_ENTRIES]
        outcomes[ANSWERED].append(not question.relevant.isdisjoint(given))
    for column, prompts in unrelated.items():
        gates = (Gate(corpus, prompt) for prompt in prompts)
        outcomes[column] = [any(map(gate.passes, gate.hits()[:CONSIDERED])) for gate in gates]
    return outcomes


def read_sets(folder: Path, half: slice) -> list[RetrievalSet]:
    sets = [read_set(path) for path in sorted(folder.iterdir()) if path.is_dir()]
    return [each._replace(questions=each.questions[half]) for each in sets]


def pairs_of(lessons: RetrievalSet) -> Iterator[RetrievalSet]:
    """Small memories: the lessons that answer the set's first queries, two at a time."""
    answers = list(dict.fromkeys(min(question.relevant) for question in lessons.questions))
    for number in range(min(len(answers) // 2, PAIRS_FROM_A_SET)):
        pair = set(answers[2 * number : 2 * number + 2])
        yield RetrievalSet(
            f"{lessons.name}-{number}",
            [document for document in lessons.documents if document.id in pair],
            [question for question in lessons.questions if question.relevant & pair],
        )


def memories(
    lessons: list[RetrievalSet], retrieval: list[RetrievalSet]
) -> Iterator[tuple[str, RetrievalSet, list[str]]]:
    """Each memory, with its row of the table and the queries of the other sets of its kind."""

    def others(own: RetrievalSet, sets: list[RetrievalSet]) -> list[str]:
        return [question.text for other in sets if other is not own for question in other.questions]

    for each in lessons:
        for pair in pairs_of(each):
            yield "Two lessons", pair, others(each, lessons)
    for each in lessons:
        yield "One project's lessons", each, others(each, lessons)
    sets = [each for each in lessons + retrieval if each.group != CONVERSATIONS]
    documents = [document for each in sets for document in each.documents]
    questions = [question for each in lessons for question in each.questions]
    yield "All lessons and records", RetrievalSet("everything", documents, questions), []
    for each in retrieval:
        yield each.group, each, others(each, retrieval)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("retrieval", type=Path, help="holds a folder for each retrieval set")
    parser.add_argument("real", type=Path, help="holds reports.jsonl, and lessons/ with a folder for each project")
    parser.add_argument("--half", choices=HALVES, default="held-out")
    arguments = parser.parse_args()
    half = HALVES[arguments.half]
    reports = [json.loads(line) for line in (arguments.real / "reports.jsonl").read_bytes().splitlines()][half]
    unrelated = {
        "Talk": [line for line in TALK.read_text("utf-8").splitlines() if not line.startswith("#")][half],
        "Bug reports": [f"{report['title']}\n{report['body']}" for report in reports],
        "Their titles": [report["title"] for report in reports],
    }
    lessons, retrieval = read_sets(arguments.real / "lessons", half), read_sets(arguments.retrieval, half)
    rows: dict[str, Outcomes] = defaultdict(lambda: defaultdict(list))
    with TemporaryDirectory() as scratch:
        os.environ.update(MEM_CACHE_DIR=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        for row, memory, others in memories(lessons, retrieval):
            for column, outcomes in measure(memory, unrelated | {OTHERS: others}, Path(scratch, memory.name)).items():
                rows[row][column] += outcomes
    columns = [KEPT, ANSWERED, *unrelated, OTHERS]
    print(f"| Memory | {' | '.join(columns)} |\n{'|---' * (len(columns) + 1)}|")
    for row, found in rows.items():
        rates = [f"{fmean(found[column]):.1%}" if found[column] else "" for column in columns]
        print(f"| {row} | {' | '.join(rates)} |")


if __name__ == "__main__":
    main()
