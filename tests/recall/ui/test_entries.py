"""The list of entries, in a browser."""

import pytest
from playwright.sync_api import expect

from recall import Memory
from tests.support import PASS


def titles(page):
    return page.locator(".row-title")


def test_typing_narrows_the_list_and_is_kept_in_the_url(project, page):
    project.remember("Roll back transactions", "A failed write left one open.")
    project.remember("Quote identifiers")
    page.goto("/entries")
    expect(titles(page)).to_have_count(2)

    page.keyboard.press("/")
    page.keyboard.type("transac")
    expect(titles(page)).to_have_text(["Roll back transactions"])
    page.get_by_label("Type").select_option("lesson")
    page.wait_for_url("**/entries?q=transac&type=lesson")

    page.reload()
    expect(page.get_by_role("searchbox")).to_have_value("transac")
    expect(page.get_by_label("Type")).to_have_value("lesson")
    page.get_by_role("searchbox").fill("zebra")
    expect(page.get_by_text("No entry fits")).to_be_visible()


def test_each_filter_keeps_only_its_entries(project, page):
    memory = Memory(project.root)
    for name in ("held", "changed"):
        project.write(f"src/{name}.py", "size = 1\n")
        memory.prove(project.remember(name), PASS, scope=f"src/{name}.py")
    project.write("src/changed.py", "size = 22\n")
    memory.retire(project.remember("withdrawn"))
    project.remember("new", type="decision", supersedes=project.remember("old"))

    for query, expected in {
        "type=decision": ["new"],
        "grade=checked": ["held"],
        "grade=proved": [],
        "state=current": ["held"],
        "state=stale": ["changed"],
        "state=unverified": ["new"],
        "state=retired": ["withdrawn"],
        "state=superseded": ["old"],
        "source=.agents/memory/decisions.md": ["new"],
        "path=src/held.py": ["held"],
        "path=src": ["changed", "held"],
        "path=src&state=stale&q=chang": ["changed"],
        "path=../elsewhere": [],
    }.items():
        page.goto(f"/entries?{query}")
        assert titles(page).all_inner_texts() == expected, query


def test_a_kept_verdict_gives_way_to_an_edit_of_the_code(project, served, monkeypatch):
    monkeypatch.setattr("recall.upkeep.overview.stamps.is_settled", lambda _: True)  # Or fresh files are never kept.
    project.write("cart.py", "size = 1\n")
    Memory(project.root).prove(project.remember("Carts are small"), PASS, scope="cart.py")
    assert "Carts are small" not in served.get("/entries?state=stale").text
    project.write("cart.py", "size = 22\n")
    assert "Carts are small" in served.get("/entries?state=stale").text


def test_pages_keep_the_search_and_an_edit_shows_at_once(project, page):
    project.write_lessons("".join(f"### Rule {number}\nText.\n\n" for number in range(30)) + "### Other\nText.\n")
    page.goto("/entries?q=rule")
    first = titles(page).all_inner_texts()
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2 of 2")).to_be_visible()
    assert sorted(first + titles(page).all_inner_texts()) == sorted(f"Rule {number}" for number in range(30))

    project.write_lessons("### Rule of one\nText.\n")
    page.reload()
    expect(titles(page)).to_have_text(["Rule of one"])


def test_the_keyboard_skips_to_the_content_and_reaches_the_search_from_any_page(project, page):
    page.goto(f"/entries/{project.remember('Quote identifiers')}")
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    expect(page.get_by_role("main")).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_long_words_do_not_widen_a_narrow_window(project, page):
    entry = project.remember(
        "long" * 50, f"{'word' * 80}\n\n```\n{'code ' * 80}\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |"
    )
    page.set_viewport_size({"width": 340, "height": 700})
    for path in ("/entries", f"/entries/{entry}", f"/entries/{entry}/correct", f"/entries/{entry}/forget"):
        page.goto(path)
        assert page.locator("html").evaluate("root => root.scrollWidth") == 340, path


@pytest.mark.parametrize(("query", "remedy"), [("grade=gold", "proved, tested"), ("state=odd", "Use one of")])
def test_a_wrong_filter_is_refused_with_the_remedy(served, query, remedy):
    answer = served.get(f"/entries?{query}")
    assert answer.status == 400
    assert remedy in answer.text


def test_an_empty_memory_says_what_to_do(served):
    assert "mem remember lesson TITLE" in served.get("/entries").text
