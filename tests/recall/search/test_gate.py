import pytest

from indexer.analysis import analyse, stems
from recall.memory.hurried import HurriedMemory
from recall.search.vocabulary import COMMON, GRADED_WORDS, WIDESPREAD, specificity

JITTER = "Webhook retries need jitter"


def given(project, prompt):
    return [entry.title for entry in HurriedMemory(project.root).relevant_to(prompt)]


@pytest.mark.parametrize("others", [0, 300])
@pytest.mark.parametrize(
    "prompt", ["add retries to the webhook sender", "jitter", "please fix the webhook, run the tests again and commit"]
)
def test_a_short_specific_prompt_finds_its_lesson(project, others, prompt):
    project.write_lessons(f"### {JITTER}\n" + "".join(f"### Oven {n} runs hot\n" for n in range(others)))
    assert given(project, prompt) == [JITTER]


@pytest.mark.parametrize(
    "prompt", ["run the tests again", "fix the failing tests", "double-check the changes", "update the config", "", "?"]
)
def test_ordinary_talk_finds_nothing_even_where_a_title_repeats_it(project, prompt):
    project.write_lessons(
        "### Run the tests again after you fix a failing migration\n### Double-check changes to the kiln's config\n"
    )
    assert given(project, prompt) == []


def test_a_word_that_a_long_report_shares_by_chance_is_not_enough(project):
    project.write_lessons(f"### {JITTER}\nOtherwise every tenant calls at midnight.\n")
    assert given(project, "The calendar's tooltip flickers at midnight in Safari when the sidebar is docked") == []


def test_an_identifier_is_specific_though_its_parts_are_not(project):
    project.write_lessons("### Never call run_all twice\n")
    assert given(project, "why does run_all fail?") == ["Never call run_all twice"]


@pytest.mark.parametrize(
    ("word", "grade"),
    [("broken", 0), ("Tests", 0), ("42", 0), ("modules", COMMON), ("retries", WIDESPREAD), ("429", 1)],
)
def test_every_form_of_a_word_has_its_grade(word, grade):
    assert specificity(analyse(word)) == grade


def test_every_listed_word_is_found_with_the_lowest_grade_of_its_stem():
    lowest = {stem: grade for grade in sorted(GRADED_WORDS, reverse=True) for stem in stems(GRADED_WORDS[grade])}
    assert {stem: specificity(stem) for stem in lowest} == lowest
