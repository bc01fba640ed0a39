"""Search by meaning, with the real default model."""

import json
import subprocess
import sys
import time

import pytest

from recall import MemError, Memory
from recall.project.times import timestamp
from tests.support import PASS

MONEY = "Store money as integer cents"
ROUNDING = "currency rounding errors"  # It shares no word with any entry.
NONSENSE = ["xyzzy plugh", "florp wuggle", "asdfghjkl", "zxqv blorft", "purple elephant banana", "?!", "the"]


def test_indexing_makes_hybrid_the_default_until_it_is_turned_off(written):
    assert written.titles(ROUNDING) == []
    assert written.json("index", "--vectors") == {
        "entries": 4,
        "search": "hybrid",
        "model": "Xenova/all-MiniLM-L6-v2",
        "embedded": 4,
        "warnings": [],
    }
    found = written.json("recall", ROUNDING)
    assert (found["search"], [hit["ref"] for hit in found["results"]], found["warnings"]) == ("hybrid", [MONEY], [])
    assert written.titles(ROUNDING, search="lexical") == []

    assert "is lexical" in written.run("index", "--no-vectors").stdout
    assert written.recall(ROUNDING).search == "lexical"
    assert written.titles(ROUNDING, search="vector") == [MONEY]


def test_a_clone_chooses_neither_search_nor_model(embedded):
    embedded.write(".agents/memory/config.toml", 'version = 1\nsearch = "hybrid"\nmodel = "./planted"\n')
    embedded.commit()
    clone = embedded.clone("clone")
    assert clone.recall(ROUNDING).search == "lexical"
    assert Memory(clone.root).index(vectors=True).model == "Xenova/all-MiniLM-L6-v2"


@pytest.mark.parametrize("search", ["vector", "hybrid"])
def test_nonsense_finds_nothing_even_among_two_entries(embedded, search):
    assert [query for query in NONSENSE if embedded.titles(query, search=search)] == []
    embedded.write_lessons(f"### {MONEY}\n")
    assert [query for query in NONSENSE if embedded.titles(query, search=search)] == []
    assert embedded.titles(ROUNDING, search=search) == [MONEY]


def test_a_rare_word_is_still_found_by_its_letters(embedded):
    embedded.remember("Keep the orchard watered", "The valve is called zxqv.")
    assert [title[-7:] for title in embedded.titles("zxqv")] == ["watered"]


def test_the_parts_add_up(embedded):
    hit = embedded.recall("money", explain=True).results[0]
    assert hit.explain["parts"] == pytest.approx({"words": 0.6, "meaning": 0.4})
    assert hit.score == hit.lexical_score == pytest.approx(1)
    assert "score 1.00 = (meaning 1.00)" in embedded.run("recall", "money", "--search", "vector", "--explain").stdout


def test_a_word_that_most_entries_hold_counts_for_little_in_the_meaning(embedded):
    chatter = ["says hello", "likes it", "is back", "agrees", "has a question", "is on holiday", "waves"]
    embedded.write_lessons("".join(f"### Caroline {words}\n" for words in chatter) + f"### {MONEY}\n")
    assert embedded.titles(f"Caroline {ROUNDING}", search="vector", limit=1) == [MONEY]


@pytest.mark.parametrize(("day", "is_lifted"), [("05", True), ("06", False)])
def test_an_entry_written_beside_a_better_match_is_lifted_but_stays_behind_it(embedded, day, is_lifted):
    embedded.write_lessons(f"### 2026-01-05 {MONEY}\n\n### 2026-01-{day} The ledger keeps integer ids\n")
    best, beside = embedded.recall("money as integer cents", explain=True).results
    lift = beside.explain["parts"].get("context", 0)
    assert lift == pytest.approx(0.4 * (best.score - (beside.score - lift)) if is_lifted else 0)
    assert "context" not in best.explain["parts"]


def test_a_type_is_found_behind_many_nearer_entries(embedded):
    embedded.write_lessons("".join(f"### Deploy {n} went out\n" for n in range(200)))
    Memory(embedded.root).index()
    assert embedded.titles("when do we deploy", type="decision") == ["Releases ship on Tuesdays"]
    assert embedded.titles("when do we deploy", type="absent") == []
    assert len(embedded.titles("deploy", search="vector", limit=5000)) == 201


def test_a_long_entry_is_found_once_and_shows_its_nearest_passage(embedded):
    filler = "The orchard needs water in a dry summer, and pruning in winter. " * 12 + "\n\n"
    point = "Invoices are totalled in integer cents, since floats lose precision in money sums. " * 9 + "\n\n"
    embedded.write_lessons(f"### Notes\n{filler * 4}{point}{filler * 3}")
    (hit,) = embedded.recall(ROUNDING).results
    assert hit.text == point.strip()


def test_evidence_boosts_and_withholds_what_only_meaning_found(embedded):
    embedded.write("money.py", "CENTS = 100\n")
    Memory(embedded.root).prove(MONEY, PASS, scope=["money.py"])
    (hit,) = embedded.recall(ROUNDING, ranking="evidence").results
    assert (hit.lexical_score, hit.score) == pytest.approx((0.4, 0.44))
    embedded.write("money.py", "CENTS = 10\n")
    assert embedded.standing(ROUNDING) == {hit.id: "stale-outcome-source"}


def test_events_fade(embedded):
    def event(days):
        at = timestamp(time.time() - days * 86400)
        return json.dumps({"ts": at, "agent": "dev", "task": "Store money as integer cents", "outcome": "success"})

    embedded.write(".bmad/memory/journal.ndjson", f"{event(0)}\n{event(60)}\n")
    new, old = embedded.recall(ROUNDING, type="event").results
    assert old.score / new.score == pytest.approx(0.25, abs=0.02)


def test_the_portfolio_is_scored_by_its_words_on_the_same_scale(embedded, tmp_path):
    (tmp_path / "other/memory").mkdir(parents=True)
    (tmp_path / "other/memory/lessons.md").write_text("### Check currency codes\n")
    found = embedded.recall(ROUNDING, scope="portfolio", portfolio=tmp_path / "other")
    assert [(hit.ref, round(hit.score, 2)) for hit in found.results] == [("Check currency codes", 1), (MONEY, 0.4)]


def test_without_vectors_the_words_answer_with_a_notice(written):
    found = written.recall("money", search="hybrid")
    assert (found.search, found.count) == ("lexical", 1)
    assert found.warnings == ["This project has no vectors yet. Only the words were searched. Run: mem index --vectors"]


def test_without_an_index_the_words_answer_with_a_notice(embedded):
    found = embedded.recall("money", no_index=True)
    assert (found.search, found.count) == ("lexical", 1)
    assert found.warnings == ["Vectors are part of the index, which is not in use. Only the words were searched."]


def test_vectors_can_be_turned_on_before_there_is_an_entry(project):
    assert Memory(project.root).index(vectors=True).embedded == 0
    assert project.titles(ROUNDING) == []
    project.write_lessons(f"### {MONEY}\n")
    assert project.titles(ROUNDING) == [MONEY]


def test_wrong_choices_are_refused(written):
    with pytest.raises(MemError, match="no search called 'fuzzy'"):
        written.recall("money", search="fuzzy")
    assert "contradicts" in written.run("index", "--vectors", "--no-vectors", status=2).stderr
    assert "no model folder './absent'" in written.refusal("index", "--model", "./absent")


@pytest.mark.parametrize(
    ("search", "loaded"), [("lexical", ["lexical"]), ("hybrid", ["hybrid", "apsw", "numpy", "onnxruntime"])]
)
def test_recall_imports_only_what_it_needs(embedded, search, loaded):
    probe = (
        "import sys, recall\n"
        f"print(recall.Memory().recall('money', search={search!r}).search)\n"
        "print(*(name for name in ('apsw', 'huggingface_hub', 'numpy', 'onnxruntime', 'torch') if name in sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", probe], cwd=embedded.root, text=True).split() == loaded
