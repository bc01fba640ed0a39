"""An entry's page and its actions, in a browser."""

import sys

from playwright.sync_api import expect

from recall import Memory

LESSONS = ".agents/memory/lessons.md"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def run(page, name):
    press(page, name)
    page.get_by_role("link", name="Back").click()


def test_the_timeline_follows_a_proof_through_rechecks(project, page):
    project.write("cart.py", "def total():\n    return 2\n")
    project.write("test_cart.py", "from cart import total\n\nassert total() == 2\n")
    entry = project.remember("Totals are even", "They are **always** even.")
    command = [sys.executable, "-B", "test_cart.py"]
    Memory(project.root).prove(entry, command, scope="cart.py::total", guards="test_cart.py", undo=False)
    page.goto(f"/entries/{entry}")
    expect(page.locator("article strong")).to_have_text("always")
    expect(page.get_by_role("link", name="test_cart.py")).to_be_visible()
    page.get_by_text("cart.py::total").click()
    expect(page.get_by_text("return 2")).to_be_visible()

    project.replace("cart.py", "return 2", "return 33")
    page.reload()
    expect(page.locator(".diff .added")).to_have_text("+    return 33")
    run(page, "Recheck")
    expect(page.locator("#standing")).to_contain_text("refuted")

    project.replace("cart.py", "return 33", "return 1 + 1")
    page.reload()
    run(page, "Recheck")
    project.replace(LESSONS, "always", "nearly always")
    page.reload()
    expect(page.locator("#standing")).to_contain_text("text changed")
    run(page, "Reaffirm")
    expect(page.locator(".timeline b")).to_have_text(["Written", "Proof", "Refuted", "Renewed", "Reaffirmed"])
    assert Memory(project.root).show(entry).standing == "accepted-current"


def test_retiring_and_undoing_it(project, page):
    entry = project.remember("Ship on Tuesdays")
    page.goto(f"/entries/{entry}")
    press(page, "Retire…")
    page.get_by_label("Reason").fill("We ship daily")
    press(page, "Retire")
    expect(page.locator(".timeline")).to_contain_text("We ship daily")
    assert project.standing("ship tuesdays") == {entry: "retired"}

    press(page, "Undo the retirement")
    expect(page.locator(".timeline b")).to_have_text(["Written", "Retired", "Retirement undone"])
    assert project.standing("ship tuesdays") == {entry: "unverified"}


def test_a_correction_supersedes_the_entry_and_each_leads_to_the_other(project, page):
    old = project.remember("Ship on Tuesdays", "Before noon.", type="decision")
    page.goto(f"/entries/{old}")
    page.get_by_role("link", name="Correct…").click()
    page.get_by_label("Title").fill("Ship on Fridays")
    press(page, "Save the correction")
    expect(page.locator("h1")).to_have_text("Ship on Fridays")
    expect(page.locator("article")).to_contain_text("Before noon.")
    assert [str(entry.standing) for entry in Memory(project.root).entries(type="decision")] == [
        "superseded",
        "unverified",
    ]

    page.locator(".timeline").get_by_role("link", name="Ship on Tuesdays").click()
    expect(page.locator(".timeline").get_by_role("link")).to_have_text("Ship on Fridays")


def test_a_refused_correction_keeps_what_was_typed(project, page):
    page.goto(f"/entries/{project.remember('Ship on Tuesdays', 'Before noon.')}/correct")
    page.get_by_label("Text").fill("A long thought.")
    project.replace(LESSONS, "noon", "midnight")
    press(page, "Save the correction")
    expect(page.get_by_role("alert")).to_contain_text("Refused")
    expect(page.get_by_label("Text")).to_have_value("A long thought.")
    assert "thought" not in project.read(LESSONS)


def test_forgetting_asks_first_and_refuses_an_entry_that_has_changed(project, page):
    page.goto(f"/entries/{project.remember('Ship on Tuesdays', 'Before noon.')}")
    page.get_by_role("link", name="Forget…").click()
    expect(page.get_by_text("This cannot be undone")).to_be_visible()
    project.replace(LESSONS, "noon", "midnight")
    press(page, "Forget for good")
    expect(page.get_by_role("alert")).to_contain_text("Refused")
    assert "Tuesdays" in project.read(LESSONS)

    press(page, "Forget for good")
    page.wait_for_url("**/entries")
    assert "Tuesdays" not in project.read(LESSONS)


def test_an_entry_of_a_source_cannot_be_forgotten_and_its_page_says_why(project, page):
    project.write("notes.md", "### Ship on Tuesdays\nBefore noon.\n")
    Memory(project.root).sources.add("notes.md")
    page.goto("/entries")
    page.get_by_role("link", name="Ship on Tuesdays").click()
    page.get_by_role("link", name="Forget…").click()
    expect(page.get_by_role("alert")).to_contain_text("which mem only reads")
    expect(page.locator("h1")).to_have_text("Ship on Tuesdays")


def test_a_form_without_a_version_forgets_nothing(project, served):
    entry = project.remember("Ship on Tuesdays")
    answer = served.submit(f"/entries/{entry}/forget", {"entry": entry}, Referer=f"{served.origin}/entries")
    assert "has no version" in answer.text
    assert "Tuesdays" in project.read(LESSONS)


def test_markup_in_an_entry_stays_text(project, page):
    entry = project.remember("<i>Tags</i> `<b>`", "</textarea><img src=x> [link](javascript:void(0))")
    for path in ("/entries", f"/entries/{entry}", f"/entries/{entry}/forget", f"/entries/{entry}/correct"):
        page.goto(path)
        assert page.locator("main i, main img, code b, [href^=javascript]").count() == 0
    expect(page.get_by_label("Title")).to_have_value("<i>Tags</i> `<b>`")
