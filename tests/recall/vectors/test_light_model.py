"""Whatever is wrong with the extra or the model, the words still answer."""

import os
import shutil
import sys
import tomllib

import pytest

from indexer.vectors.models import EXTRAS
from recall import MemError, Memory
from tests.support import REPOSITORY


@pytest.fixture
def offline(tmp_path):
    return {**os.environ, "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hub")}


@pytest.mark.parametrize("part", ["model.onnx", "weights", "tokenizer.json", None])
def test_a_truncated_or_missing_model_gives_lexical_hits_until_indexing_mends_it(embedded, tmp_path, part):
    (folder,) = (tmp_path / "cache/models").iterdir()
    if part:
        os.truncate(folder / part, (folder / part).stat().st_size // 2)
    else:
        shutil.rmtree(folder)

    done = embedded.run("recall", "money", env={**os.environ, "HF_HOME": str(tmp_path / "hub")})
    assert "Store money as integer cents" in done.stdout
    (notice,) = done.stderr.splitlines()
    assert "is missing or damaged" in notice
    assert notice.endswith("Only the words were searched. Run: mem index --vectors")
    assert not (tmp_path / "hub").exists()

    assert Memory(embedded.root).index(vectors=True).embedded == 0
    assert embedded.json("recall", "money")["search"] == "hybrid"


def test_without_a_network_indexing_says_what_to_run_and_changes_no_default(written, offline):
    error = written.refusal("index", "--vectors", env=offline)
    assert error.startswith("Cannot get the model Xenova/all-MiniLM-L6-v2")
    assert "the network, then run: mem index --vectors" in error
    assert written.recall("money").warnings == []


def test_a_fetched_model_needs_no_network_again(embedded, offline):
    assert embedded.json("index", "--vectors", "--rebuild", env=offline)["embedded"] == 4


def test_without_the_extra_the_notice_names_what_to_install(embedded, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    found = embedded.recall("money")
    assert (found.search, found.count) == ("lexical", 1)
    assert sys.executable in found.warnings[0]
    assert '"onnxruntime>=' in found.warnings[0]
    assert Memory(embedded.root).index().warnings
    with pytest.raises(MemError, match="needs the extra `vector`"):
        Memory(embedded.root).index(vectors=True)


def test_the_notices_name_what_the_extras_declare():
    declared = tomllib.loads((REPOSITORY / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert {extra: sorted(needs.values()) for extra, needs in EXTRAS.items()} == {e: declared[e] for e in EXTRAS}


def test_the_model_stays_warm(embedded, tmp_path):
    memory = Memory(embedded.root)
    memory.recall("money")
    shutil.rmtree(tmp_path / "cache/models", ignore_errors=True)
    assert memory.recall("money").search == "hybrid"
