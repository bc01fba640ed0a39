import re
import shutil

import pytest

from tests.docs.runner import Reader
from tests.support import REPOSITORY

PAGES = sorted([*REPOSITORY.glob("*.md"), *REPOSITORY.glob("docs/*.md")])


def read(page):
    return (REPOSITORY / page).read_text(encoding="utf-8")


def test_the_tutorial_goes_as_it_says(tmp_path):
    reader = Reader(tmp_path)
    reader.follow(read("docs/tutorial.md"))

    assert reader.steps >= 20


def test_the_readmes_examples_go_as_it_says(tmp_path):
    reader = Reader(shutil.copytree(REPOSITORY / "fixtures/shop", tmp_path / "shop"))
    reader.follow(read("README.md"))

    assert reader.steps >= 5


def test_the_readme_leads_to_every_page():
    linked = {REPOSITORY / path for path in re.findall(r"\]\(([^)#]+\.md)", read("README.md"))}

    assert set(PAGES) - linked == {REPOSITORY / "README.md"}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", read(page))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / path if path else page
        assert target.exists()
        headings = re.findall(r"(?m)^#+ (.*)", read(target)) if anchor else []
        assert not anchor or anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_source_files_that_a_page_names_exist(page):
    named = re.findall(r"`((?:recall|indexer|scanner|benchmarks|fixtures|tests(?=/\w+/))/[\w./-]*)`", read(page))

    assert [path for path in named if not (REPOSITORY / path).exists()] == []
