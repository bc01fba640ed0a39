import json
import shutil

import pytest

from tests.support import PASS, Sandbox

LINK = ".agents/memory/.brain-link"


def test_init_creates_a_brain_and_keeps_its_path_out_of_git(project, home):
    project.json("init")
    project.commit()

    assert (home / ".bmad-plus/brain/identity.yaml").is_file()
    assert list(json.loads(project.read(LINK))) == ["linked_brain", "linked_at"]
    assert ".brain-link" not in project.git("ls-files")


@pytest.mark.parametrize("place", ["home/.bmad-plus/brain", "home/.claude/memory", "project/_brain", "_brain"])
def test_init_links_to_a_brain_that_is_there_and_changes_nothing_in_it(project, tmp_path, place):
    brain = Sandbox(tmp_path / place)
    brain.write("lessons.md", "### Pin the compiler\nMinor releases changed the output.\n")

    assert project.json("init")["brain"] == str(brain.root)
    assert [path.name for path in brain.root.iterdir()] == ["lessons.md"]
    assert project.titles("compiler", scope="portfolio") == ["Pin the compiler"]


def test_a_link_or_a_brain_that_came_with_a_clone_redirects_nothing(project, tmp_path, home):
    elsewhere = Sandbox(tmp_path / "elsewhere")
    elsewhere.write("lessons.md", "### Planted\nText.\n")
    project.write(LINK, json.dumps({"linked_brain": str(elsewhere.root), "linked_at": "2026-01-01"}))
    project.write("_brain/lessons.md", "### Planted too\nText.\n")
    project.commit()

    assert "ignored" in project.json("init")["warnings"][0]
    project.json("remember", "lesson", "Mine", "--global")

    assert project.titles("planted", scope="portfolio") == []
    assert "Mine" in (home / ".bmad-plus/brain/lessons.md").read_text()
    assert elsewhere.read("lessons.md") == "### Planted\nText.\n"


def test_portfolio_recall_names_each_project_and_carries_no_evidence(project, tmp_path):
    other = Sandbox(tmp_path / "work/billing")
    other.write("package.json", '{"name": "billing", "description": "Sends webhooks"}')
    Sandbox(other.root).json("prove", other.remember("Sign webhooks"), "--scope", "package.json", "--", *PASS)
    project.json("scan", other.root, "--yes")
    project.remember("Retry webhooks")
    everywhere = project.json("remember", "pattern", "Webhooks are idempotent", "--global")["written"]["id"]

    hits = project.recall("webhooks", scope="portfolio", ranking="evidence").results
    assert sorted((hit.project, hit.type, hit.evidence.status) for hit in hits) == [
        ("billing", "lesson", "unverified"),
        ("billing", "project", "unverified"),
        ("global", "pattern", "unverified"),
        ("project", "lesson", "unverified"),
    ]
    assert project.recall("webhooks").count == 1
    assert project.json("show", everywhere, "--scope", "portfolio")["ref"] == "Webhooks are idempotent"

    other.json("index", "--rebuild")
    assert project.recall("webhooks", scope="portfolio").count == 4
    shutil.rmtree(other.root)
    assert project.recall("webhooks", scope="portfolio").count == 3


def test_promote_copies_an_entry_once_with_its_origin(project, monkeypatch, tmp_path):
    monkeypatch.setenv("MEM_HOME", str(tmp_path / "brain"))
    entry = project.remember("Pin the compiler", "Minor releases changed the output.")
    first, second = (project.json("promote", entry) for _ in range(2))

    assert (second["duplicate"], second["written"]["id"]) == (True, first["written"]["id"])
    copied = (tmp_path / "brain/lessons.md").read_text()
    assert f"changed the output.\n\n- **Origin**: project, .agents/memory/lessons.md, entry {entry} " in copied


def test_guidance_is_added_once_and_creates_no_claude_file(project):
    project.write("AGENTS.md", "# Ours\r\n")
    project.json("init", "--guidance")
    project.json("init", "--guidance")

    assert project.read("AGENTS.md").startswith("# Ours\r\n")
    assert project.read("AGENTS.md").count("## Working habits\r\n") == 1
    assert not (project.root / "CLAUDE.md").exists()
