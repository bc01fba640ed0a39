"""Records of format 2 must open, whole, in every later release. Never regenerate `fixtures/evidence-2`."""

import shutil

import pytest

from tests.support import REPOSITORY, Sandbox


@pytest.fixture
def shop(tmp_path):
    return Sandbox(shutil.copytree(REPOSITORY / "fixtures/evidence-2", tmp_path / "shop"))


def verdicts(shop):
    answer = shop.json("outcomes")
    assert not answer.get("warnings")
    return [(row["id"][:8], row["grade"], row["reason"]) for row in answer["results"]]


def test_each_receipt_keeps_its_id_grade_and_verdict(shop):
    assert verdicts(shop) == [
        ("24884a34", "proved", None),  # Renewed.
        ("5388c067", "proved", None),  # Renewed through its test as it was recorded.
        ("0892f70d", "proved", "refuted"),
        ("81c86b0f", "checked", None),  # Reaffirmed.
    ]


def test_the_code_as_it_was_proved_is_still_known(shop):
    shop.replace("price.py", "ndigits=2", "2")
    shop.replace("price.py", 'f"{product}"', 'f"{tenant}:{product}"')

    assert [reason for _, _, reason in verdicts(shop)] == [None] * 4


def test_the_recorded_text_opens_without_git(shop):
    shop.replace("price.py", "ndigits=2", "3")

    assert "round(sum(prices), 2)" in shop.run("show", "Round totals", "--diff").stdout
