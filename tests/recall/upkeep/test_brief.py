from hypothesis import given
from hypothesis import strategies as st

from recall import Memory
from recall.project.budget import Part, fit
from recall.project.times import today
from tests.support import PASS


def test_the_brief_says_where_we_were(project, home):
    project.json("init")
    (home / ".bmad-plus/brain/identity.yaml").write_text("# note\nversion: 1\nbrief: no\npreferences:\n  - Ask first\n")
    project.write(".agents/memory/context.md", "# Context\n<!-- hint -->\nA small shop.\n## Now\n- Cache rework\n")
    project.write("src/cache.py", "def get():\n    return 1\n")
    named = project.remember("Keep the cache small", "See cache.py, and cache.py again.")
    proved = project.remember("Hand out copies")
    Memory(project.root).prove(proved, PASS, scope=["src/cache.py::get"])
    project.commit("Start the cache")
    project.write("src/cache.py", "def get():\n    return 1\n\n\ndef put():\n    pass\n")
    project.json("handoff", "Cache", "--next", "Old step")
    project.json("handoff", "Cache", "--question", "How large?", "--next", "Add\njitter")

    sections = project.json("brief")["sections"]
    assert sections["preferences"] == ["brief: no", "Ask first"]
    assert sections["context"] == ["A small shop.", "Now: Cache rework"]
    assert (sections["questions"], sections["steps"]) == (["How large?"], ["Add jitter"])
    assert sections["commits"][0].endswith("Start the cache")
    assert [line.split()[:2] for line in sections["relevant"]] == [["[checked]", proved], ["[unverified]", named]]


def test_the_relevant_entry_is_in_a_small_brief_although_it_is_last_of_500(project):
    filler = "".join(f"### Lesson number {number}\nNothing much.\n" for number in range(499))
    project.write_lessons(filler + "### Rounding\n`invoice.py` rounds once.\n")
    project.commit()
    project.write("src/invoice.py", "")

    text = project.run("brief", "--budget", "200").stdout
    assert len(text) <= 200
    assert "rounds once" in text
    assert "Left out: 49" in text or "Left out: 500" in text


def test_a_handoff_lists_changed_files_never_overwrites_and_is_one_entry(project):
    project.commit()
    project.write("src/new.py", "")
    paths = [project.json("handoff", "../C++ build", "--summary", "# Half way")["written"]["sourceFile"] for _ in "ab"]

    assert paths == [f".agents/memory/sessions/{today()}-c-build{end}.md" for end in ("", "-2")]
    assert "## Changed files\n- `src/new.py`\n" in project.read(paths[0])
    assert [(hit.type, hit.ref) for hit in project.recall("half").results] == [
        ("session", f"{today()} — ../C++ build")
    ] * 2


@given(st.lists(st.lists(st.text(max_size=500), max_size=20), max_size=8), st.integers(100, 3000))
def test_a_briefing_keeps_to_its_budget_and_counts_every_item(lists, budget):
    briefing = fit([Part(f"part{n}", f"Heading {n}", items, unlisted=n) for n, items in enumerate(lists)], budget)

    assert len(briefing.text) < budget
    for n, items in enumerate(lists):
        assert len(briefing.shown[f"part{n}"]) + briefing.left_out.get(f"part{n}", 0) == len(items) + n
