"""What every page has to keep to, whatever the memory holds."""

import html
import re

import pytest

from recall import Memory
from tests.recall.proving.till import FIX, PRICE, Till

KEY = "ghp_" + "a1" * 15
MARKUP = "<script>document.title='ran'</script><img src=/fetched onerror=alert(1)>"
PRIVATE = "Zanzibar"


@pytest.fixture
def untidy(project, tmp_path, served):
    """Markup, controls and credentials wherever others write, and private text wherever the user keeps it."""
    till = Till.with_fix(project.root)
    outside = tmp_path / "outside.md"
    outside.write_text(f"# Outside\nRound totals in {PRIVATE}, as `{PRICE}` does.\n\ndef total():\n    {PRIVATE}\n")
    till.memory.sources.add(outside, external=True)
    till.private_ids = [entry.id for entry in till.memory.entries() if PRIVATE in entry.text]
    till.private_ids += [till.memory.add_entry("lesson", "Mine", body=PRIVATE, to_brain=True).written.id]
    (till.root / "linked.py").symlink_to(outside)
    (till.root / ".agents/memory/linked.md").symlink_to(outside)
    text = f"{MARKUP} \x1b[2J\u202e {KEY} [run](javascript:alert(1)) ![far]({served.origin}/fetched)"
    about = f"- **About**: linked.py::total, {outside}, ../outside.md, {PRICE}::total"
    till.write(".agents/memory/patterns.md", f"### Odd {MARKUP} {KEY}\n{text}\n{about}\n\n| a |\n|:-:|\n| b |\n")
    till.write("_bmad/custom/bmad-party-mode.toml", '[[workflow.party_groups]]\nid = "crew"\nmemory = true\n')
    till.write("_bmad-output/party-mode/memories/crew/.memlog.md", f"---\ntopic: Crew\n---\n\n- (event) {text}\n")
    till.prove()
    till.replace(PRICE, FIX[0], f'"{MARKUP} {KEY}"')
    return till


def files(project):
    return {file: file.read_bytes() for file in project.root.rglob("*") if file.is_file()}


def test_following_every_link_changes_nothing_and_gives_nothing_away(untidy, served):
    waiting = {"/", "/entries?q=round", "/entries?path=../outside.md", "/entries?source=/", "/map?folder=.."}
    waiting |= {f"/entries/{name}{tail}" for name in untidy.private_ids for tail in ("", "/correct", "/forget")}
    waiting |= {"/entries/Mine", "/entries/Outside"}
    before, seen, forms = files(untidy), {}, set()
    while waiting:
        answer = served.get(path := waiting.pop())
        assert answer.status < 500, path
        seen[path] = answer.text
        waiting |= {html.unescape(link) for link in re.findall(r'href="(/[^"#]*)', answer.text)} - seen.keys()
        forms |= set(re.findall(r'method="post" action="([^"]*)"', answer.text))

    assert {"/rooms/crew", f"/entries/{untidy.entry}/forget"} <= seen.keys()
    for unwanted in (PRIVATE, KEY, "<script>", "<img", 'href="javascript', "\x1b", "\u202e"):
        assert [path for path, text in seen.items() if unwanted in text] == []
    assert {served.get(path).status for path in forms - seen.keys()} == {405}
    assert files(untidy) == before


def test_an_entrys_markup_is_text_in_the_browser(untidy, served, page):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    (entry,) = Memory(untidy.root).entries(type="pattern")

    page.goto(f"/entries/{entry.id}")

    assert rf"{MARKUP} \x1b[2J\u202e [masked] [run](javascript:alert(1)) [image: far]" in page.inner_text("article")
    assert page.title().startswith("Odd <script>")
    assert [url for url in asked if "/static/" not in url] == [page.url]


def test_the_printed_address_signs_a_browser_in(browser, served):
    with browser.new_context() as context:
        tab = context.new_page()
        assert tab.goto(served.origin).status == 403
        assert tab.goto(served.url).status == 200
        assert (tab.url, tab.evaluate("document.cookie")) == (f"{served.origin}/", "")
