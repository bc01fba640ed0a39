import sys

import pytest

from recall import Memory
from tests.recall.shop import CHECK, CURRENT, PRICE, TEST, Shop
from tests.recall.upkeep.learn.fixes import Fixes
from tests.support import PASS


@pytest.fixture
def shop(project):
    shop = Shop.with_uncommitted_fix(project.root)
    Memory(shop.root).prove(shop.entry, CHECK, undo=False)
    return shop


def press(page, part, name, nth=0):
    page.locator(f"#{part}").get_by_role("button", name=name, exact=True).nth(nth).click()


def finish_job(page):
    page.wait_for_url("**/jobs/*")
    page.locator("#job:not([data-state=running])").wait_for()


def parts(page):
    page.goto("/")
    return [section.get_attribute("id") for section in page.locator("section.part").all()]


def text(page):
    return page.locator("main").inner_text()


def test_an_empty_inbox_says_what_to_do_next(project, page):
    page.goto("/")
    assert "mem remember" in text(page)
    entry = project.remember("Round totals")
    page.reload()
    assert "mem prove" in text(page)
    project.write("a.py", "")
    Memory(project.root).prove(entry, PASS, scope="a.py", undo=False)
    page.reload()
    assert "see on the code map" in text(page)


def test_stale_receipts_are_rechecked_together(shop, page):
    assert parts(page) == []
    shop.refactor()
    assert parts(page) == ["stale"]
    press(page, "stale", "Recheck all")
    finish_job(page)
    assert (shop.state(), parts(page)) == (CURRENT, [])


def test_a_failing_guard_comes_first_and_its_entry_can_be_retired(shop, page):
    shop.undo_fix()
    assert parts(page) == ["stale"]
    press(page, "stale", "Recheck")
    finish_job(page)
    shop.write(".agents/memory/patterns.md", "### Pin versions\nAlways.\n\n### Pin versions\nAlways.\n")
    assert parts(page) == ["failing", "duplicates"]
    assert "+    return round(sum(items), 20)" in text(page)
    press(page, "failing", "Retire")
    assert (parts(page), shop.state()) == (["duplicates"], "retired")


def test_only_the_change_that_was_read_is_reaffirmed(shop, page):
    shop.replace(TEST, "== 0.3", "> 0.2")
    assert parts(page) == ["review"]
    assert "+    assert total([0.1, 0.2]) > 0.2" in text(page)
    shop.replace(TEST, "> 0.2", "> 0.1")
    press(page, "review", "Reaffirm")
    page.get_by_text("changed meanwhile").wait_for()
    assert "> 0.1" in text(page)
    press(page, "review", "Reaffirm")
    finish_job(page)
    assert (shop.state(), parts(page)) == (CURRENT, [])


def test_an_untrusted_check_gets_no_button(shop, page):
    shop.refactor()
    Memory(shop.root).checks.revoke()
    page.goto("/")
    assert "mem trust" in text(page)
    assert page.locator("article button").all_inner_texts() == ["Retire"]


def test_one_side_of_a_contradiction_is_kept(shop, page):
    rival = shop.remember("Never round", "Cents get lost.")
    Memory(shop.root).add_receipt(rival, PASS, scope=PRICE, undo=False, contradicts=shop.entry)
    assert parts(page) == ["contradictions"]
    assert page.locator(".side h3").all_inner_texts() == ["Round totals", "Never round"]
    press(page, "contradictions", "Keep this one")
    assert (parts(page), shop.state(), shop.standing("cents")) == ([], CURRENT, {rival: "retired"})


def test_duplicates_are_settled_or_set_aside(project, page):
    lesson = "### Copy cached values{}\nA caller changed the <b>list</b> that the cache held.\n\n"
    project.write_lessons(lesson.format("") + lesson.format(" first"))
    assert parts(page) == ["duplicates"]
    assert "<b>list</b>" in text(page)
    press(page, "duplicates", "Keep both")
    assert parts(page) == []
    page.get_by_role("button", name="Bring back").click()
    press(page, "duplicates", "Keep this one", nth=1)
    assert parts(page) == []
    assert project.titles("cached", ranking="evidence") == ["Copy cached values first"]


def test_a_duplicate_that_was_edited_meanwhile_is_not_retired(project, page):
    project.write_lessons("### Pin versions\nAlways.\n\n### Pin versions\nAlways.\n")
    page.goto("/")
    project.write_lessons("### Pin versions\nAlways.\n\n### Pin versions\nOnly in applications, never in libraries.\n")
    press(page, "duplicates", "Keep this one")
    page.get_by_text("was edited meanwhile").wait_for()
    assert len(project.titles("pin", ranking="evidence")) == 2


def test_facts_are_approved_and_rejected_and_a_long_part_is_paged(project, page):
    memory = Memory(project.root)
    memory.rooms.enable("crew")
    for number in range(12):
        memory.facts.propose("crew", f"Claim {number}", source="docs")
    page.goto("/")
    assert page.locator("article").count() == 3
    page.get_by_role("link", name="See all 12").click()
    page.get_by_role("link", name="Next").click()
    press(page, "facts", "Approve")
    page.get_by_text("is approved").wait_for()
    press(page, "facts", "Reject")
    page.get_by_text("is rejected").wait_for()
    assert [fact.status for fact in memory.facts.list()] == [*["proposed"] * 10, "approved", "rejected"]
    assert page.locator("article").count() == 10


@pytest.mark.parametrize(("kept", "statuses"), [(0, ["approved", "rejected"]), (1, ["retired", "approved"])])
def test_a_dispute_between_facts_is_settled(project, page, kept, statuses):
    memory = Memory(project.root)
    memory.rooms.enable("crew")
    old = memory.facts.approve(memory.facts.propose("crew", "The limit is 60", source="docs").written.id)
    memory.facts.propose("crew", "The limit is 30", source="support", contradicts=old.id)
    assert parts(page) == ["disputes"]
    press(page, "disputes", "Keep this one", nth=kept)
    assert (parts(page), [fact.status for fact in memory.facts.list()]) == ([], statuses)


@pytest.mark.parametrize(("button", "status"), [("Approve", "APPROVED"), ("Reject", "REJECTED")])
def test_a_promotion_is_decided(project, page, button, status):
    project.write(".bmad/memory/patterns.md", "### Retry once\nIt helps.\n")
    journal = Memory(project.root).journal
    for _ in range(3):
        journal.reinforce("Retry once", eval=1, accept=True, ci="pass")
    assert parts(page) == ["promotions"]
    press(page, "promotions", button)
    assert (parts(page), [promotion.status for promotion in journal.promotions()]) == ([], [status])


def test_a_fix_is_learnt_only_with_a_trusted_check(project, page):
    repo = Fixes.started(project.root)
    repo.fix("total")
    repo.fix("tax")
    page.goto("/")
    assert "mem init --add-check" in text(page)
    press(page, "fixes", "Set aside")
    repo.write(
        ".agents/memory/config.toml", f"[checks.unit]\ncommand = {[sys.executable, '-m', 'unittest', '{guards}']}\n"
    )
    page.goto("/")
    assert "mem trust" in text(page)
    assert page.locator("article button").all_inner_texts() == ["Set aside"]
    repo.memory.checks.trust()
    page.reload()
    press(page, "fixes", "Learn")
    finish_job(page)
    assert (repo.grades(), parts(page)) == ([["proved"]], [])


def test_odd_addresses_and_forms_are_answered(served):
    assert served.get("/?part=nothing").status == 400
    assert served.get("/?part=facts&page=-x").status == 200
    assert "no longer in the inbox" in served.submit("/inbox/set-aside", {"key": "nothing"}).text
    assert "settled meanwhile" in served.submit("/facts/keep", {"room": "installed", "fact": "a", "rival": "b"}).text


def test_damage_is_told_and_does_not_hide_the_rest(shop, served):
    shop.write_lessons("")
    shop.write(".agents/memory/config.toml", "[checks\n")
    shop.write("_bmad/custom/bmad-party-mode.toml", "[workflow\n")
    answer = served.get("/")
    assert answer.status == 200
    assert all(words in answer.text for words in ("Round totals", "config.toml", "Rooms were skipped"))
