"""The vectors follow the files, and survive damage, interruption and company."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import apsw
import pytest

from recall import Memory
from recall.entries.view import open_view
from recall.project.root import Project
from recall.search.indexing import index

MONEY = "Store money as integer cents"
ROUNDING = "currency rounding errors"
LESSONS = ".agents/memory/lessons.md"


def database(project):
    (path,) = (Project(project.root).cache / "vectors").iterdir()
    return path


def embed(project, **options):
    return Memory(project.root).index(vectors=True, **options).embedded


def write_many(project, count):
    project.write(".agents/memory/patterns.md", "".join(f"### Orchard row {n}\n" for n in range(count)))


def test_only_changed_passages_are_embedded_again(embedded):
    assert embed(embedded) == 0
    embedded.replace(LESSONS, "Floats lose precision.", "Floats drift.")
    assert embed(embedded) == 1
    (embedded.root / LESSONS).rename(embedded.root / ".agents/memory/patterns.md")
    assert embed(embedded) == 0
    assert [hit.source for hit in embedded.recall(ROUNDING).results] == ["patterns.md"]
    assert embed(embedded, rebuild=True) == 4


def test_a_removed_entry_is_not_found_and_costs_nothing_when_it_returns(embedded):
    text = embedded.read(LESSONS)
    (embedded.root / LESSONS).unlink()
    assert embedded.titles(ROUNDING) == []
    embedded.write_lessons(text)
    assert embed(embedded) == 0
    assert embedded.titles(ROUNDING) == [MONEY]


def test_twins_share_a_vector_that_outlives_either(embedded):
    embedded.write(".agents/memory/patterns.md", embedded.read(LESSONS))
    assert embed(embedded) == 0
    assert embedded.titles(ROUNDING) == [MONEY, MONEY]
    embedded.write_lessons("")
    assert embedded.titles(ROUNDING) == [MONEY]


def test_recall_embeds_a_few_passages_and_says_when_more_wait(embedded):
    write_many(embedded, 20)
    found = embedded.recall("orchard", limit=30)
    assert (found.count, found.warnings) == (20, ["4 passages wait to be embedded. Run: mem index --vectors"])
    assert embedded.recall("orchard").warnings == []


def test_an_interrupted_run_resumes(written):
    def interrupt(done, total):
        assert (done, total) == (64, 104)
        raise KeyboardInterrupt

    write_many(written, 100)
    with pytest.raises(KeyboardInterrupt):
        index(open_view(Project(written.root)), vectors=True, progress=interrupt)
    assert Memory(written.root).index().embedded == 40


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: b"x" * 5000, lambda data: data[:20_000] * 30],
    ids=["empty", "truncated", "overwritten", "shuffled"],
)
def test_a_damaged_store_mends_itself(embedded, damage):
    path = database(embedded)
    path.write_bytes(damage(path.read_bytes()))
    found = embedded.recall(ROUNDING)
    assert ([hit.ref for hit in found.results], found.warnings) == ([MONEY], [])


def test_a_busy_store_leaves_a_recall_the_words(embedded):
    with closing(apsw.Connection(str(database(embedded)))) as other:
        other.execute("begin exclusive")
        found = embedded.recall("money")
    assert (found.search, found.count) == ("lexical", 1)
    assert found.warnings[0].startswith("Another process is writing the vectors.")
    assert embed(embedded) == 0


def test_threads_and_processes_share_the_store(embedded):
    write_many(embedded, 150)
    memory = Memory(embedded.root)
    with ThreadPoolExecutor(7) as threads:
        builds = [threads.submit(embedded.json, "index", "--vectors") for _ in range(2)]
        recalls = [threads.submit(memory.recall, ROUNDING) for _ in range(10)]
    assert [build.result()["warnings"] for build in builds] == [[], []]
    assert {done.result().results[0].ref for done in recalls} == {MONEY}
    assert embed(embedded) == 0
    assert memory.recall("apple trees in a row", search="vector", limit=200).count == 150
