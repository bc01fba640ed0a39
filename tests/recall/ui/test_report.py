"""The health report, opened as a file in a browser."""

from playwright.sync_api import expect

from recall import Memory


def test_the_report_looks_like_the_pages_in_light_and_dark(project, page):
    project.remember("Ship on Tuesdays")
    report = project.root / "health.html"
    Memory(project.root).health(html=report)

    backgrounds = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.goto("/entries")
        background = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
        page.goto(report.as_uri())
        expect(page.locator("body")).to_have_css("background-color", background)
        backgrounds.add(background)
    assert len(backgrounds) == 2

    page.locator("summary", has_text="unverified").click()
    expect(page.get_by_role("cell", name="Ship on Tuesdays")).to_be_visible()
