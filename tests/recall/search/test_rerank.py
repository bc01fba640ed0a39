"""What reranking does with a model's scores. The real model is tested in `tests/recall/vectors/`."""

import re
import sys
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall import MemError, Memory
from recall.mcp.callers import Caller
from recall.mcp.members import Members
from recall.mcp.tools import call
from recall.memory.guest import SharedEntries
from recall.project.root import Project
from recall.search.rerank import DEPTH
from tests.recall.past_fix import PATH, SUBJECT, commit_a_fix
from tests.support import PASS, Sandbox


class Scripted:
    """It gives a text the log-odds that the text names, as in `odds=-3`."""

    def __init__(self):
        self.read = []

    def log_odds(self, query, texts):
        self.read += texts
        return [float(match[1]) if (match := re.search(r"odds=(-?\d+)", text)) else -11.0 for text in texts]


@pytest.fixture
def model(monkeypatch):
    scripted = Scripted()
    monkeypatch.setattr("recall.search.rerank.reranker_for", lambda project: scripted)
    return scripted


def write(project, *odds):
    """Lessons whose words fit the query `cache` equally well."""
    project.write_lessons("".join(f"### Finding {n}\ncache odds={own}\n\n" for n, own in enumerate(odds)))


def test_the_model_reorders_the_hits_and_its_part_is_explained(project, model):
    write(project, -9, -2, -5)
    found = project.recall("cache", rerank=True, explain=True)
    assert (found.reranked, [hit.ref for hit in found.results]) == (True, ["Finding 1", "Finding 2", "Finding 0"])
    assert [hit.score for hit in found.results] == pytest.approx([1, 0.8875, 0.7375])
    assert [hit.explain["parts"]["rerank"] for hit in found.results] == pytest.approx([0.75, 0.6375, 0.4875])
    assert [sum(hit.explain["parts"].values()) for hit in found.results] == [hit.score for hit in found.results]


def test_the_model_is_not_asked_unless_there_are_words_and_hits(project, model):
    write(project, 1)
    project.write("cache.py", "")
    assert project.recall("cache").reranked is None
    assert project.recall("", path="cache.py", rerank=True).reranked is False
    assert project.titles("violin", rerank=True) == model.read == []


def test_hits_that_the_model_did_not_read_follow_those_that_it_did(project, model):
    write(project, *[-99] * (DEPTH - 1), -1, *[9] * 70)
    found = project.recall("cache", rerank=True, limit=200).results
    assert (len(found), len(model.read), found[0].ref) == (DEPTH + 70, DEPTH, f"Finding {DEPTH - 1}")
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)
    assert found[-1].score > 0


def test_the_model_reads_fewer_hits_when_they_are_long(project, model):
    project.write_lessons("".join(f"### Finding {n}\n{'cache ' * 200}\n\n" for n in range(20)))
    assert (project.recall("cache", rerank=True, limit=50).count, len(model.read)) == (20, 10)


def test_of_a_long_entry_the_model_reads_the_best_passage_and_has_less_say(project, model):
    filler = "Workers drain their jobs in order.\n\n" * 80
    project.write_lessons(f"### Queues\n{filler}Poison is parked.\n\n{filler}")
    (hit,) = project.recall("poison", rerank=True, explain=True).results
    assert hit.explain["parts"]["rerank"] == pytest.approx(0.75 / 5)  # It read one passage of five.
    (text,) = model.read
    assert text.startswith("Queues\n")
    assert "Poison is parked." in text
    assert len(text) < 1500


@settings(max_examples=12)
@given(
    entries=st.lists(st.tuples(st.integers(-12, 9), st.sampled_from([None, "kept", "edited"])), min_size=1, max_size=5),
    limit=st.integers(1, 3),
)
def test_evidence_boosts_within_its_bound_and_withholds_whatever_the_model_says(tmp_path, model, entries, limit):
    project = Sandbox(tempfile.mkdtemp(dir=tmp_path))
    write(project, *(odds for odds, _ in entries))
    files = {f"Finding {n}": file for n, (_, file) in enumerate(entries)}
    for title, file in files.items():
        if file:
            project.write(file, "one\n")
            Memory(project.root).prove(title, PASS, scope=[file])
    project.write("edited", "two\n")

    plain = project.recall("cache", rerank=True).results
    boosted = [hit.score * (1.1 if files[hit.ref] else 1) for hit in plain if files[hit.ref] != "edited"]
    found = project.recall("cache", rerank=True, ranking="evidence", limit=limit)
    assert [hit.score for hit in found.results] == pytest.approx(sorted(boosted, reverse=True)[:limit])
    assert all(hit.score >= hit.lexical_score > 0 for hit in found.results)
    withheld = project.recall("cache", rerank=True, ranking="evidence").withheld
    assert {entry.ref for entry in withheld} == {title for title, file in files.items() if file == "edited"}


def test_a_path_still_boosts_and_a_type_still_filters(project, model):
    project.write("cache.py", "")
    project.write_lessons("### Far\nodds=-2\n\n### Near\nodds=-4 in `cache.py`\n")
    project.remember("Chosen", "cache odds=9", type="decision")
    assert project.titles("odds", rerank=True, type="lesson") == ["Far", "Near"]
    near, far = project.recall("odds", rerank=True, type="lesson", path="cache.py", explain=True).results
    assert (near.ref, far.ref) == ("Near", "Far")
    assert near.score == pytest.approx(sum(near.explain["parts"].values()) * (1 + near.explain["path"]))


def test_the_portfolio_is_reranked_with_the_project(project, model):
    project.write_lessons("### Ours\ncache cache odds=-8\n")
    project.run("remember", "lesson", "Global", "--body", "cache odds=3", "--global")
    assert project.titles("cache", scope="portfolio")[0] == "Ours"
    assert project.titles("cache", scope="portfolio", rerank=True)[1] == "Ours"


def test_past_fixes_are_reranked_among_themselves(project, model):
    commit_a_fix(project)
    project.replace(PATH, "return None", "return ''")
    project.write("tests/test_db.py", project.read("tests/test_db.py") + "\n\ndef test_empty():\n    assert 1\n")
    project.commit("Fix an empty tokenizer, odds=5")
    assert project.titles("tokenizer quoting", history=True)[0] == SUBJECT
    assert project.titles("tokenizer quoting", history=True, rerank=True) == ["Fix an empty tokenizer, odds=5", SUBJECT]


def test_a_model_that_fails_leaves_the_first_order(project, model):
    def fail(query, texts):
        raise MemError("It broke.", "Mend it.")

    model.log_odds = fail
    write(project, -9, 1)
    found = project.recall("cache", rerank=True)
    assert (found.reranked, found.results) == (False, project.recall("cache").results)
    assert found.warnings == ["It broke. The hits were not reranked. Mend it."]


def test_without_the_extra_the_words_answer_and_the_notice_names_what_to_install(project, monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    write(project, 1)
    found = project.recall("cache", rerank=True)
    assert (found.reranked, found.count) == (False, 1)
    assert found.warnings[0].endswith('"sentence-transformers>=6" and then: mem index --rerank')
    with pytest.raises(MemError, match="needs the extra `transformers`"):
        Memory(project.root).index(rerank=True)


def test_an_agent_reranks_but_a_member_cannot_start_a_model_that_the_host_did_not_choose(project, model):
    write(project, -9, 1)
    host, arguments = Project(project.root), {"query": "cache", "rerank": True, "limit": 1}
    member = Caller.guest(SharedEntries(host), Members(host).add("laptop")[0])
    assert "The server's host must first run: mem index --rerank" in call(member, "recall", arguments).text
    assert model.read == []
    assert "Finding 1" in call(Caller.owner(host), "recall", arguments).text
