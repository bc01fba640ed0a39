"""What evidence does to a score, and what it leaves alone."""

import sys
import tempfile
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall import Memory
from tests.support import PASS, Sandbox

WORDS = st.lists(st.sampled_from(["cache", "retry", "queue", "tenant"]), min_size=1, max_size=5).map(" ".join)
# Each entry's body, and for each of its receipts the file that it is about.
ENTRIES = st.lists(
    st.tuples(WORDS, st.lists(st.sampled_from(["kept.txt", "edited.txt"]), max_size=3)),
    min_size=1,
    max_size=5,
)


def prove(project, entry, scope="cache.txt"):
    return Memory(project.root).prove(entry, PASS, scope=[scope])


@settings(max_examples=20)
@given(entries=ENTRIES, query=WORDS, limit=st.integers(1, 5), no_index=st.booleans())
def test_the_boost_is_bounded_and_lexical_ranking_ignores_receipts(tmp_path, entries, query, limit, no_index):
    project = Sandbox(tempfile.mkdtemp(dir=tmp_path))
    project.write("kept.txt", "one\n")
    project.write("edited.txt", "one\n")
    project.write_lessons("".join(f"### Finding {n}\n{body}\n\n" for n, (body, _) in enumerate(entries)))
    scopes = {f"Finding {n}": files for n, (_, files) in enumerate(entries)}
    before = project.recall(query, no_index=no_index)
    for title, files in scopes.items():
        for file in files:
            prove(project, title, file)
    project.write("edited.txt", "two\n")

    after = project.recall(query, no_index=no_index)
    assert [replace(hit, standing="unverified", grade=None, caution=None) for hit in after.results] == before.results
    assert after.withheld == []

    expected = {
        hit.ref: hit.score * (1.1 if scopes[hit.ref] else 1)
        for hit in before.results
        if set(scopes[hit.ref]) != {"edited.txt"}
    }
    found = project.recall(query, ranking="evidence", no_index=no_index)
    assert {hit.ref: hit.score for hit in found.results} == pytest.approx(expected)
    assert {item.ref for item in found.withheld} == {hit.ref for hit in before.results} - expected.keys()
    best = project.recall(query, ranking="evidence", limit=limit, no_index=no_index).results
    assert [hit.score for hit in best] == pytest.approx(sorted(expected.values(), reverse=True)[:limit])


def test_a_proved_entry_overtakes_its_equals_from_beyond_the_limit(project):
    project.write("cache.txt", "one\n")
    project.write_lessons("".join(f"### Finding {n}\nCopy cached values.\n\n" for n in range(10, 20)))
    prove(project, "Finding 19")

    assert project.titles("cached", limit=2) == ["Finding 10", "Finding 11"]
    assert project.titles("cached", limit=2, ranking="evidence") == ["Finding 19", "Finding 10"]


def test_the_grade_sets_the_boost_and_the_label(project):
    project.write("price.py", "CENTS = 0\n")
    project.write_lessons("".join(f"### Finding {n}\nRound prices.\n\n" for n in range(10, 14)))
    project.commit()
    project.write("price.py", "CENTS = 2\n")
    project.write("test_price.py", "import price\n\n\ndef test_cents():\n    assert price.CENTS == 2\n")
    memory, tests = Memory(project.root), [sys.executable, "-m", "pytest", "{guards}"]
    memory.add_receipt("Finding 11", PASS, undo=False)
    memory.add_receipt("Finding 12", tests, undo=False)
    memory.add_receipt("Finding 13", PASS, undo=False)
    memory.add_receipt("Finding 13", tests)

    hits = project.recall("prices", ranking="evidence").results
    assert [(hit.ref, hit.grade, hit.evidence.grade, round(hit.score / hit.lexical_score, 2)) for hit in hits] == [
        ("Finding 13", "proved", "proved", 1.25),
        ("Finding 12", "tested", "tested", 1.2),
        ("Finding 11", "checked", "checked", 1.1),
        ("Finding 10", None, None, 1),
    ]
    assert "1 proved, 1 tested, 1 checked, 1 unverified" in project.run("health").stdout


def test_a_proved_entry_does_not_overtake_a_far_better_match(project):
    project.write("cache.txt", "one\n")
    project.write_lessons("### Copy cached values\nAlways.\n\n### Log slow reads\nEven cached ones.\n")
    prove(project, "Log slow reads")

    assert project.titles("copy cached", ranking="evidence") == ["Copy cached values", "Log slow reads"]


def test_a_withheld_entry_does_not_use_up_the_limit(project):
    project.write("cache.txt", "one\n")
    project.write_lessons("### Copy cached values\nAlways.\n\n### Log slow reads\nEven cached ones.\n")
    prove(project, "Copy cached values")
    project.write("cache.txt", "two\n")

    found = project.recall("copy cached", ranking="evidence", limit=1)
    assert [hit.ref for hit in found.results] == ["Log slow reads"]
    assert [item.ref for item in found.withheld] == ["Copy cached values"]


def test_the_json_says_what_backs_a_hit(project):
    project.write("cache.txt", "one\n")
    receipt = prove(project, project.remember("Copy cached values"))

    (hit,) = project.json("recall", "cached", "--ranking", "evidence")["results"]
    assert hit["score"] == pytest.approx(hit["lexicalScore"] * 1.1)
    assert hit["evidence"] == {
        "status": "accepted-current",
        "receiptIds": [receipt],
        "grade": "checked",
        "boost": 0.1,
        "reward": 1,
        "lessonCausality": "unmeasured",
    }
