"""What a query finds, with the index and without it."""

import unicodedata

import pytest

from recall import MemError


@pytest.fixture(params=[False, True], ids=["indexed", "no-index"])
def search(request, project):
    def search(query, *titles, **options):
        if titles:
            project.write_lessons("".join(f"### {title}\n\n" for title in titles))
        return project.titles(query, no_index=request.param, **options)

    return search


def test_a_query_is_text_and_never_syntax(search):
    assert search('3"disk', 'Mount the 3"disk first', "Upgrade to v1.2") == ['Mount the 3"disk first']
    assert search("v1.2") == search("upgrade OR") == search("why: upgrade") == ["Upgrade to v1.2"]
    assert search("upgrade\0now") == ["Upgrade to v1.2"]
    for query in ("can't", "why: x", "x OR", "*", "(", "terms:x", "\ud800"):
        assert search(query) == []


@pytest.mark.parametrize("query", ["", " \n", "\0"])
def test_a_blank_query_is_refused(search, query):
    with pytest.raises(MemError, match="The query is blank"):
        search(query)


def test_word_order_and_absent_words_do_not_empty_the_result(search):
    titles = "Staging has its own database", "Webhook retries use jitter"
    assert search("why do our webhook retries need jitter on staging", *titles) == [titles[1], titles[0]]


@pytest.mark.parametrize(
    ("title", "query"),
    [
        ("缓存失效时先清理索引", "索引"),
        ("parser를 고쳤다", "parser"),
        ("Dates in Việt Nam", "viet"),
        ("Sort Straße last", "strasse"),
        (unicodedata.normalize("NFD", "The café menu"), "café"),
        ("The café menu", unicodedata.normalize("NFD", "CAFÉ")),
        ("Очистить кэш", "ОЧИСТИТЬ"),
        ("Retrying uploads", "retry upload"),
    ],
)
def test_spelling_and_script_do_not_hide_an_entry(search, title, query):
    assert search(query, title, "Releases ship on Tuesdays") == [title]


def test_an_identifier_is_found_whole_and_in_parts(search):
    whole = "ADR-0007 sets max_retries in loadUserConfig"
    parts = "Max 0007 retries: load ADR of user config"
    assert search("ADR-0007", parts, whole) == search("max_retries") == [whole, parts]
    assert search("loadUserConfig") == [whole, parts]
    assert whole in search("retries")
    assert whole in search("user config")


@pytest.mark.parametrize("language", ["C++", "C#", "C"])
def test_each_c_finds_its_own_entry(search, language):
    assert search(language, "Build C++ fast", "Build C# fast", "Build C fast")[0] == f"Build {language} fast"


@pytest.mark.parametrize("no_index", [False, True])
@pytest.mark.parametrize("size", [1, 2, 3])
def test_a_word_in_every_entry_of_a_small_memory_still_scores(project, size, no_index):
    titles = ["Cache keys", "Cache warming takes minutes", "Cache eviction runs nightly under heavy load"]
    project.write_lessons("".join(f"### {title}\n" for title in reversed(titles[:size])))
    hits = project.recall("cache", no_index=no_index).results
    assert [hit.ref for hit in hits] == titles[:size]
    assert all(hit.score > 0 for hit in hits)


def test_type_and_limit_narrow_the_hits(project, search):
    project.write(".agents/memory/decisions.md", "### Cache in Redis from now on\n")
    assert search("cache", "Cache keys", type="decision") == ["Cache in Redis from now on"]
    assert search("cache", limit=1) == ["Cache keys"]


def test_the_last_of_500_entries_is_found(search):
    titles = [f"Deploy step {number}" for number in range(499)]
    assert search("deploy rollback", *titles, "Deploy rollback", limit=1) == ["Deploy rollback"]
    assert len(search("deploy", limit=1000)) == 500


def test_a_long_entry_is_returned_once_with_its_best_passage(project):
    filler = "The queue drains in order, and workers report their progress.\n\n" * 60
    project.write_lessons(f"### Queue design\n{filler}Poison messages are parked.\n\n{filler}")
    (hit,) = project.recall("poison queue").results
    assert "Poison messages are parked." in hit.text
    assert len(hit.text) < 1400
    assert (hit.line, hit.end_line) == (1, 242)


def test_the_explanation_adds_up_to_the_score(project):
    project.write_lessons("### Cache keys\nHash the keys.\n### Ship on Tuesdays\n")
    (hit,) = project.recall("cache keys", explain=True).results
    assert sum(hit.explain["parts"].values()) == pytest.approx(hit.score)
    assert set(hit.explain["terms"]) == {"cach", "key"}


def test_nothing_searched_is_told_apart_from_nothing_found(project):
    assert "There are no entries" in project.recall("cache").warnings[0]
    project.write_lessons("### Ship on Tuesdays\n")
    assert project.recall("cache").warnings == []
    assert "very common words" in project.recall("the").warnings[0]
