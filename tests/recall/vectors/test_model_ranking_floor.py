"""Floors for the searches that need a model. `tests/recall/search/test_ranking_floor.py` has the lexical one."""

import pytest

from tests.recall.ranking_set import ndcg, open_memory
from tests.recall.vectors.extras import needs_transformers

# A quantised model's numbers differ a little from one processor to another.
HYBRID_FLOOR = 0.85
RERANKED_FLOORS = {"lexical": 0.83, "hybrid": 0.86}


@pytest.fixture
def memory(project):
    memory = open_memory(project)
    memory.index(vectors=True)
    return memory


def test_hybrid_search_reaches_its_floor_and_does_not_without_meaning(memory, monkeypatch):
    assert ndcg(memory, search="hybrid") >= HYBRID_FLOOR
    monkeypatch.setattr("recall.search.hybrid.MEANING_WEIGHT", 0)
    assert ndcg(memory, search="hybrid") < HYBRID_FLOOR


@needs_transformers
@pytest.mark.parametrize("search", RERANKED_FLOORS)
def test_reranking_reaches_its_floor(memory, search):
    memory.index(rerank=True)
    assert ndcg(memory, search=search, rerank=True) >= RERANKED_FLOORS[search]


def test_without_reranking_the_words_fall_below_that_floor(project):
    assert ndcg(open_memory(project)) < RERANKED_FLOORS["lexical"]
