"""A made-up shipping service's memory, in `fixtures/ranking/`. Its queries are model-written and model-labelled."""

import json
import shutil
from statistics import fmean

from benchmarks.quality import DEPTH, mark
from recall import Memory
from tests.support import REPOSITORY

FOLDER = REPOSITORY / "fixtures/ranking"
ANSWERS = json.loads((FOLDER / "queries.json").read_bytes())  # For each query, the titles that answer it.


def open_memory(project):
    shutil.copytree(FOLDER, project.root, dirs_exist_ok=True)
    return Memory(project.root)


def undated(title):
    return title.rpartition(" — ")[2]


def ndcg(memory, **options):
    def titles(query):
        return [undated(hit.ref) for hit in memory.recall(query, limit=DEPTH, **options).results]

    return fmean(mark(titles(query), answers).ndcg for query, answers in ANSWERS.items())
