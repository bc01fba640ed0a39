import pytest

from recall import Memory
from tests.support import PASS


def test_a_sound_memory_needs_nothing(project):
    project.json("init")
    project.remember("Copy cached values")

    health = project.json("health")
    assert (health["ok"], health["findings"], health["counts"]["byStatus"]) == (True, [], {"unverified": 1})


def test_each_finding_has_a_remedy_and_none_of_these_is_damage(project):
    token = "ghp_" + "a1" * 18
    project.write("old_cache.py", "x = 1\n")
    project.write("keys.txt", "a\n")
    project.commit()
    project.git("rm", "-q", "old_cache.py")
    project.write(
        ".agents/memory/decisions.md",
        f"### 2020-01-01 — Use old_cache.py\nWith {token}.\n### 2020-01-02 — Use XML\n- **Status**: rejected\n",
    )
    project.remember("Close the pool after tests", "The test run hung on open database connections.")
    again = project.remember("Close the pool after each test", "The run hung again on open database connections.")
    Memory(project.root).prove(project.remember("Keys", type="pattern"), PASS, scope=["keys.txt"])
    project.write("keys.txt", "b\n")

    done = project.run("health")
    findings = project.json("health")["findings"]
    assert [f["kind"] for f in findings] == ["credential", "stale", "removed-path", "old-decision", "recurring-lesson"]
    assert all(finding["remedy"] in done.stdout for finding in findings)
    assert "decisions.md:2" in findings[0]["message"]
    assert again in findings[-1]["message"]
    assert token not in done.stdout


@pytest.mark.parametrize(
    "path",
    [
        ".agents/memory/notes.md",
        ".agents/memory/config.toml",
        f".agents/memory/evidence/{'0' * 64}.json",
        ".bmad/memory/journal.ndjson",
        ".bmad/memory/outcomes.ndjson",
        ".bmad/memory/pattern-scores.json",
        ".bmad/memory/promotions.ndjson",
    ],
)
def test_damage_is_named_and_exits_1(project, path):
    project.write(path, b"\0\1\2" * 9 if path.endswith(".md") else "{half")

    (finding,) = project.json("health", status=1)["findings"]
    assert finding["kind"] == "damage"
    assert path.rpartition("/")[2] in finding["message"]


def test_the_page_stands_alone_and_shows_text_as_text(project):
    project.remember("<script>alert(1)</script> is text")
    project.run("health", "--html", "health.html")

    page = project.read("health.html")
    assert "&lt;script&gt;alert(1)" in page
    assert not any(sign in page for sign in ("<script", "http:", "https:", " src=", " href="))


def test_the_page_spells_out_control_characters(project):
    project.write_lessons("### Red \x1b[31m and \u202e reversed\nText.\n")
    project.run("health", "--html", "health.html")
    assert "<td>Red \\x1b[31m and \\u202e reversed</td>" in project.read("health.html")
