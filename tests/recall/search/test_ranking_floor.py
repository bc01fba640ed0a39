"""Lexical search must stay as good as it is, and the floor must be high enough to notice if it does not."""

import pytest

from tests.recall.ranking_set import ANSWERS, ndcg, open_memory, undated

FLOOR = 0.785
BREAKAGES = {
    "titles are plain text": {"TITLE_WEIGHT": 0, "TITLE_REPEATS": 0},
    "phrases earn nothing": {"PAIR_WEIGHT": 0},
    "passages earn nothing": {"PASSAGE_WEIGHT": 0, "OPENING_WEIGHT": 0},
    "all words weigh the same": {"RARITY_POWER": 0},
    "length is ignored": {"B": 0},
}


def test_every_answer_is_an_entry(project):
    titles = {undated(entry.ref) for entry in open_memory(project).entries()}
    assert {title for answers in ANSWERS.values() for title in answers} <= titles


@pytest.mark.parametrize("no_index", [False, True])
def test_lexical_search_reaches_the_floor(project, no_index):
    assert ndcg(open_memory(project), no_index=no_index) >= FLOOR


@pytest.mark.parametrize("breakage", BREAKAGES)
def test_a_broken_formula_falls_below_it(project, monkeypatch, breakage):
    for name, value in BREAKAGES[breakage].items():
        monkeypatch.setattr(f"indexer.scoring.{name}", value)
    assert ndcg(open_memory(project)) < FLOOR
