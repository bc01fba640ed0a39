"""Real sentence-transformers models. `make test-transformers` runs these."""

import pytest

from indexer.vectors.models import DEFAULT_MODEL, fetch_model
from recall import MemError, Memory
from recall.project.root import Project
from tests.recall.vectors.extras import needs_transformers

pytestmark = needs_transformers

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MONEY = "Store money as integer cents"
QUERIES = ["currency rounding errors", "when do we deploy", "brute force login protection", "florp wuggle"]
ANSWERS = [[MONEY], ["Releases ship on Tuesdays"], ["Lock an account after five wrong passwords"], []]


def answers(project):
    return [project.titles(query, search="vector", limit=1) for query in QUERIES]


def save_minilm(folder, **options):
    from sentence_transformers import SentenceTransformer

    SentenceTransformer(MINILM, **options).save(str(folder), create_model_card=False)
    return str(folder)


def test_both_back_ends_agree(embedded, tmp_path):
    texts = [MONEY, "Straße, 缓存 and café", "The cache expires. " * 50 + "Violins need new strings. " * 100]
    light, heavy = (fetch_model(name, tmp_path).passages(texts) for name in (DEFAULT_MODEL, MINILM))
    assert (light * heavy).sum(axis=1).min() > 0.97

    assert answers(embedded) == ANSWERS
    assert Memory(embedded.root).index(model=MINILM).embedded == 4
    assert answers(embedded) == ANSWERS
    assert Memory(embedded.root).index(vectors=True).model == MINILM


def test_a_model_of_another_dimension_replaces_every_vector(embedded, tmp_path):
    embedded.replace(".agents/memory/lessons.md", "lose precision", "drift")
    assert Memory(embedded.root).index(vectors=True).embedded == 1
    narrow = save_minilm(tmp_path / "narrow", truncate_dim=192)
    assert fetch_model(narrow, tmp_path).query(MONEY).shape == (192,)

    assert Memory(embedded.root).index(model=narrow).embedded == 4
    assert answers(embedded) == ANSWERS
    assert len(list((Project(embedded.root).cache / "vectors").iterdir())) == 1


def test_a_model_gets_its_own_prompts_and_new_ones_mean_new_vectors(written, tmp_path):
    folder = save_minilm(tmp_path / "model")
    Memory(written.root).index(model=folder)
    save_minilm(folder, prompts={"query": "ask: ", "passage": "note: "})
    prompted, plain = fetch_model(folder, tmp_path), fetch_model(MINILM, tmp_path)
    assert prompted.query(MONEY) == pytest.approx(plain.query(f"ask: {MONEY}"), abs=1e-5)
    assert prompted.passages([MONEY])[0] == pytest.approx(plain.query(f"note: {MONEY}"), abs=1e-5)
    assert Memory(written.root).index(vectors=True).embedded == 4


def test_a_model_whose_cosines_are_all_high_tells_sense_from_nonsense(written):
    Memory(written.root).index(model="intfloat/e5-small-v2")
    assert answers(written) == ANSWERS


def test_a_folder_that_is_gone_leaves_the_words(written, tmp_path):
    Memory(written.root).index(model=save_minilm(tmp_path / "model"))
    (tmp_path / "model").rename(tmp_path / "moved")
    assert "is missing or damaged" in written.recall("money").warnings[0]


def test_a_folder_without_a_model_is_refused(embedded, home):
    with pytest.raises(MemError, match="Check that the folder holds a model"):
        Memory(embedded.root).index(model=home)
    assert answers(embedded) == ANSWERS
