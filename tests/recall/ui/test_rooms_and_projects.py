from recall import Memory
from tests.support import Sandbox


def test_a_rooms_log_is_paged_newest_first_and_its_facts_are_decided(project, page):
    memory = Memory(project.root)
    room = memory.rooms.enable("crew", name="The crew")
    project.write(room.source_file, "".join(f"- (by lead) Post {number}\n" for number in range(60)))
    memory.facts.propose("crew", "The limit is <60>", source="docs")
    page.goto("/rooms")
    assert "60 posts" in page.locator("main").inner_text()
    page.get_by_role("link", name="The crew").click()
    assert page.locator("#log .prose").first.inner_text() == "Post 59"
    memory.rooms.log("crew", "Post 60")
    page.get_by_role("link", name="Next").click()
    page.wait_for_url("**page=2")
    assert page.locator("#log .prose").all_inner_texts() == [f"Post {number}" for number in range(10, -1, -1)]
    assert page.locator(".statement").inner_text() == "The limit is <60>"
    page.get_by_role("button", name="Approve").click()
    page.get_by_role("button", name="Retire").click()
    page.get_by_text("is retired").wait_for()
    assert [step["step"] for step in memory.facts.list()[0].history] == ["propose", "approve", "retire"]


def test_an_unknown_room_is_not_found(served):
    assert served.get("/rooms/nowhere").status == 404


def test_projects_are_listed_and_filtered(project, page, tmp_path):
    page.goto("/projects")
    assert "mem scan" in page.locator("main").inner_text()
    work = Sandbox(tmp_path / "work")
    work.write("api/pyproject.toml", '[project]\nname = "api"\n')
    work.write("tool/Cargo.toml", '[package]\nname = "tool"\n')
    Memory(project.root).scan(work.root, store=True)
    page.reload()
    assert page.locator("article h3").all_inner_texts() == ["api", "tool"]
    page.get_by_label("Stack").fill("rust")
    page.get_by_role("button", name="Filter").click()
    page.wait_for_url("**stack=rust*")
    assert page.locator("article h3").all_inner_texts() == ["tool"]
