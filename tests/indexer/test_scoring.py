"""What each part of the lexical score rewards."""

import math

import pytest

from indexer.analysis import analyse
from indexer.entries import markdown_entries
from indexer.scoring import Query
from indexer.unindexed import UnindexedCorpus

FILLER = "Workers drain their jobs in order and report progress.\n\n" * 30


def search(query, **bodies_by_title):
    text = "".join(f"### {title}\n{body}\n" for title, body in bodies_by_title.items())
    corpus = UnindexedCorpus(markdown_entries("lessons.md", text, "lesson", h3_entries=True))
    return Query(query, [corpus]).search(corpus, 40)


def titles(query, **bodies_by_title):
    return [scored.entry.title for scored in search(query, **bodies_by_title)]


def test_the_parts_follow_the_documented_formula():
    (scored,) = search("cache keys", Cache="Cache keys expire.")
    weight = math.log(1 + 0.5 / 1.5) ** 0.75
    parts = {name: part / weight for name, part in scored.parts.items()}
    assert parts == pytest.approx({"entry": 1.5 + 0.5, "passage": 1, "opening": 0.5, "title": 1.5, "pairs": 0.75})


def test_a_word_in_the_title_beats_the_same_word_in_the_body():
    assert titles("cache", Deploys="Warm the cache.", Cache="Warm it for deploys.") == ["Cache", "Deploys"]


def test_a_word_counts_for_more_in_a_short_title():
    assert (
        titles("cache", **{"Cache warming for deploys": "Do it.", "Cache": "Warm it for deploys, always."})[0]
        == "Cache"
    )


def test_two_of_the_words_beat_one_said_three_times():
    found = titles("cache expiry", One="Cache, cache, cache.", Both="Expiry empties caches.", Other="Expiry.")
    assert found == ["Both", "One", "Other"]


def test_words_that_follow_each_other_as_in_the_query_come_first():
    found = titles("connection pool", Apart="Pool each idle connection.", Phrase="Idle connection pool.")
    assert found == ["Phrase", "Apart"]


def test_words_in_one_passage_beat_words_far_apart():
    apart, near = f"{FILLER}Poison.\n\n{FILLER}Parked.", f"{FILLER}{FILLER}Parked poison."
    assert titles("poison parked", Apart=apart, Near=near) == ["Near", "Apart"]


def test_a_long_entry_that_opens_with_the_word_comes_first():
    assert titles("poison", Late=f"{FILLER}Poison.", Early=f"Poison. {FILLER}") == ["Early", "Late"]


def test_of_passages_with_the_same_words_the_one_with_most_matches_is_best():
    (scored,) = search("poison", Queue=f"Poison.\n\n{FILLER}{FILLER}Poison breeds poison.")
    assert scored.passage == 2


def test_a_word_repeated_in_the_query_counts_at_most_twice():
    once, twice, often = (search("cache " * times, Cache="")[0].score for times in (1, 2, 50))
    assert twice == often == pytest.approx(2 * once)


def test_irregular_forms_meet_their_base_unless_they_have_another_sense():
    assert analyse("Built, wrote, frozen indices") == analyse("building, writes, freeze index")
    assert analyse("left bit") == "left bit"
