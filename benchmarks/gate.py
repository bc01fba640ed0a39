"""How often the prompt hook's gate speaks for another set's queries, and how many right answers it keeps."""

import argparse
import os
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from benchmarks.quality import RetrievalSet, read_set, write_project
from recall.entries.view import open_view
from recall.memory.hurried import CONSIDERED, MAX_ENTRIES
from recall.project.root import Project
from recall.search.gate import Gate


def measure(memory: RetrievalSet, sets: list[RetrievalSet], root: Path) -> tuple[list[bool], dict[str, list[bool]]]:
    """Whether each right answer in the top three was kept; and by group, whether it spoke for each other query."""
    places = write_project(memory, root)
    corpus = open_view(Project(root)).corpus
    kept = []
    for question in memory.questions:
        gate = Gate(corpus, question.text)
        ids = [(places.get((hit.entry.file, hit.entry.line)), hit) for hit in gate.hits()]
        top = [pair for pair in ids if pair[0] not in question.exclude][:MAX_ENTRIES]
        kept += [gate.passes(hit) for found, hit in top if found in question.relevant]
    spoke = defaultdict(list)
    for other in (other for other in sets if other is not memory):
        for gate in (Gate(corpus, question.text) for question in other.questions):
            spoke[other.group].append(any(map(gate.passes, gate.hits()[:CONSIDERED])))
    return kept, spoke


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.gate", description=__doc__)
    parser.add_argument("folder", type=Path, help="holds a folder for each set")
    sets = [read_set(path) for path in sorted(parser.parse_args().folder.iterdir()) if path.is_dir()]
    kept: dict[str, list[bool]] = defaultdict(list)
    spoke: dict[tuple[str, str], list[bool]] = defaultdict(list)
    with TemporaryDirectory() as scratch:
        os.environ.update(MEM_CACHE_DIR=f"{scratch}/cache", XDG_STATE_HOME=f"{scratch}/state")
        for memory in sets:
            own, others = measure(memory, sets, Path(scratch, memory.name))
            kept[memory.group] += own
            for group, answers in others.items():
                spoke[memory.group, group] += answers
    print("| Memory | Right answers kept | " + " | ".join(f"Speaks for {group}" for group in kept) + " |")
    print("|---" * (len(kept) + 2) + "|")
    for group, answers in kept.items():
        rates = [f"{fmean(spoke[group, other]):.1%}" if spoke.get((group, other)) else "" for other in kept]
        print(f"| {group} | {fmean(answers):.0%} | {' | '.join(rates)} |")
    everything_kept, everything_spoken = ([x for listed in found.values() for x in listed] for found in (kept, spoke))
    print(f"\nAll together: keeps {fmean(everything_kept):.0%}, and speaks for {fmean(everything_spoken):.1%}.")


if __name__ == "__main__":
    main()
