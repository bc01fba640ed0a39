import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from recall.code.history import PastFix
from recall.entries.remember import MAX_TITLE
from recall.upkeep.learn.wording import cause_of, clean_title, title_of


def fix_with(message, pull_request="", changelog=()):
    subject = message.partition("\n")[0]
    return PastFix("a" * 40, "b" * 40, "2026-01-01", subject, message, pull_request, changelog, (), (), False, False, 1)


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("Fix rounding of totals (#12)", "Fix rounding of totals"),
        ("fix rounding of totals, closes #12, #13", "Fix rounding of totals"),
        ("Fix #12: totals are not rounded", "Totals are not rounded"),
        ("Round totals (fixes shop/till#12) (#14)", "Round totals"),
        ("Round totals. Refs https://example.org/shop/till/issues/12#issuecomment-3", "Round totals"),
        ("fix(cart): round totals [#12]", "cart: round totals"),
        ("fix: parseArgs drops a flag", "parseArgs drops a flag"),
        ("Fix a regression from #12 in totals", "Fix a regression in totals"),
        ("Accept the colour #fff and 100 items", "Accept the colour #fff and 100 items"),
        ("Merge pull request #12 from someone/fix-totals", ""),
        ("Merge branch 'main' into fix-totals", ""),
    ],
)
def test_a_title_loses_its_bookkeeping(subject, title):
    assert clean_title(subject) == title


def test_a_merge_is_worded_by_its_branch():
    fix = fix_with(
        "Merge pull request #12 from someone/totals\n\nRound the totals\n\n* Round the totals, closes #11\n\n"
        "Floats drift, so cents were lost.\n\nFixes #11\n\n* Add a test\n\n---------\n\n"
        "Signed-off-by: A <a@example.org>",
        changelog=("- Totals are rounded to", "  cents. :issue:`11`"),
    )
    assert title_of(fix) == "Round the totals"
    assert cause_of(fix) == "Floats drift, so cents were lost.\n\nTotals are rounded to cents."


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.sampled_from(["#1", "fixes", "(", ")", ",", " ", "\n", "Merge branch", "fix:", "é" * 99])))
def test_any_message_gives_a_title_that_can_be_stored(pieces):
    fix = fix_with("".join(pieces))
    assert 0 < len(title_of(fix)) <= MAX_TITLE
    assert "\n" not in title_of(fix)
    assert "Merge branch" not in cause_of(fix)[:12]


@pytest.mark.parametrize("issue", [" #1", " and #1", ", https://example.invalid/issues/1"])
@pytest.mark.parametrize("start", ["Quote names", "Quote names (#1", "Quote names, see #1"])
def test_a_long_list_of_issues_in_the_middle_of_a_subject_is_read(start, issue):
    assert clean_title(f"{start}{issue * 50} in queries").startswith("Quote names")
