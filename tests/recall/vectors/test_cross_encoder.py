"""The real reranking model. `make test-transformers` runs these."""

import os
import shutil

import pytest

from indexer.vectors.rerankers import DEFAULT_RERANKER, fetch_reranker
from recall import MemError, Memory
from recall.mcp.callers import Caller
from recall.mcp.members import Members
from recall.mcp.tools import call
from recall.memory.guest import SharedEntries
from recall.project.root import Project
from tests.recall.vectors.extras import needs_transformers

pytestmark = needs_transformers

QUERY = "when do we ship releases"
ANSWER, DECOY = "Releases ship on Tuesday mornings", "Ship release notes"


@pytest.fixture
def releases(project):
    project.write_lessons(f"### {DECOY}\nWrite them in Markdown.\n\n### {ANSWER}\n")
    return project


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(fetch_reranker(DEFAULT_RERANKER).model.folder, tmp_path / "model")


def test_the_model_finds_the_answer_that_the_words_put_second(releases):
    assert Memory(releases.root).index(rerank=True).rerank_model == DEFAULT_RERANKER
    assert releases.titles(QUERY) == [DECOY, ANSWER]
    done = releases.run("recall", QUERY, "--rerank", "--explain")
    assert (done.stdout.splitlines()[0], done.stderr) == (f"[unverified] {ANSWER}", "")
    assert "+ rerank 0.75)" in done.stdout


@pytest.mark.parametrize("search", ["vector", "hybrid"])
def test_it_works_on_top_of_vectors(embedded, search):
    Memory(embedded.root).index(rerank=True)
    found = embedded.recall("currency rounding errors", search=search, rerank=True, explain=True)
    assert (found.search, found.reranked, found.results[0].ref) == (search, True, "Store money as integer cents")
    assert {"meaning", "rerank"} <= found.results[0].explain["parts"].keys()


def test_a_recall_never_downloads(releases, tmp_path):
    found = releases.json("recall", QUERY, "--rerank", env={**os.environ, "HF_HOME": str(tmp_path / "hub")})
    assert (found["reranked"], found["count"]) == (False, 2)
    assert found["warnings"][0].endswith("The hits were not reranked. Run: mem index --rerank")
    assert not (tmp_path / "hub").exists()


def test_a_chosen_model_is_kept_stays_loaded_and_serves_members(releases, folder):
    memory, host = Memory(releases.root), Project(releases.root)
    memory.index(rerank_model=folder)
    assert memory.index(rerank=True).rerank_model == str(folder)
    assert memory.recall(QUERY, rerank=True).reranked
    folder.rename(folder.with_name("moved"))
    member = Caller.guest(SharedEntries(host), Members(host).add("laptop")[0])
    for caller in (Caller.owner(host), member):
        assert ANSWER in call(caller, "recall", {"query": QUERY, "rerank": True, "limit": 1}).text


def test_a_damaged_model_leaves_the_first_order(releases, folder):
    Memory(releases.root).index(rerank_model=folder)
    os.truncate(folder / "model.safetensors", 1000)
    found = releases.recall(QUERY, rerank=True)
    assert (found.reranked, found.results[0].ref) == (False, DECOY)
    assert "is missing or damaged" in found.warnings[0]


def test_what_is_no_cross_encoder_is_refused(releases, home):
    with pytest.raises(MemError, match="is not a cross-encoder"):
        Memory(releases.root).index(rerank_model="sentence-transformers/all-MiniLM-L6-v2")
    with pytest.raises(MemError, match="Check that the folder holds a cross-encoder"):
        Memory(releases.root).index(rerank_model=home)


def test_a_clone_cannot_put_its_own_model_in_the_defaults_place(releases, monkeypatch):
    fetch_reranker(DEFAULT_RERANKER)
    releases.write(f"{DEFAULT_RERANKER}/config.json", "{}")
    monkeypatch.chdir(releases.root)
    assert releases.titles(QUERY, rerank=True) == [ANSWER, DECOY]
    with pytest.raises(MemError, match="both a model's name and a path here"):
        Memory(releases.root).index(rerank_model=DEFAULT_RERANKER)


def test_the_longest_query_and_odd_characters_are_read(releases):
    Memory(releases.root).index(rerank=True)
    assert releases.recall("release \0 \ud800 缓存 " * 5000, rerank=True).reranked
