import tomllib

import pytest

from indexer.entries import digest, short_id
from recall import Memory
from recall.stores.rooms.memlog import log_entries

TEAM = "_bmad/custom/bmad-party-mode.toml"
LOG = "_bmad-output/party-mode/memories/crew/.memlog.md"
AGENTS = '[agents.bmad-agent-architect]\nname = "Planner"\n'
SHIPPED = """[[workflow.party_members]]
code = "taster"
name = "Cook"

[[workflow.party_groups]]
id = "crew"
name = "Kitchen crew"
scene = "They taste everything."
members = ["taster", "Planner"]
memory = false
"""


@pytest.mark.parametrize("skills", [".claude/skills", ".kiro/skills", "_bmad/core"])
def test_a_shipped_room_keeps_its_members_and_scene_and_aliases_are_known(project, skills):
    project.write("_bmad/config.toml", AGENTS)
    shipped = project.write(f"{skills}/bmad-party-mode/customize.toml", SHIPPED)
    rooms = Memory(project.root).rooms
    rooms.enable("crew")
    (group,) = tomllib.loads(SHIPPED)["workflow"]["party_groups"]
    assert tomllib.loads(project.read(TEAM))["workflow"]["party_groups"] == [group | {"memory": True}]
    assert shipped.read_text() == SHIPPED
    for author in ("architect", "bmad-agent-architect", "COOK", "Visitor"):
        rooms.log("crew", "Hello", by=author)
    assert rooms.wrap_up("crew").newcomers == ["Visitor"]
    rooms.log("installed", "Hello", by="architect")
    assert rooms.wrap_up("installed").newcomers == []


def test_a_log_that_two_branches_began_holds_only_the_posts(project):
    rooms = Memory(project.root).rooms
    rooms.enable("crew")
    project.commit()
    for branch, minute in (("one", 1), ("two", 2)):
        project.git("checkout", "-q", "-b", branch, "main")
        project.write(LOG.replace(".memlog.md", ".gitattributes"), "/.memlog.md merge=union\n")
        project.write(LOG, f"---\ntopic: {branch}\nupdated: 2026-01-01T09:0{minute}\n---\n\n- note: {branch}\n")
        project.commit()
    project.git("merge", "-q", "--no-edit", "one")
    assert project.read(LOG).count("updated:") == 2
    assert [entry.text for entry in log_entries(LOG, project.read(LOG))] == ["note: two", "note: one"]
    rooms.log("crew", "Three")
    assert [entry.text for entry in log_entries(LOG, project.read(LOG))] == ["note: two", "note: one", "Three"]


@pytest.mark.parametrize(
    ("line", "kind", "by", "word", "hashed"),
    [
        (
            "- (open question by Visitor) Refunds",
            "open question",
            "Visitor",
            "question",
            "(open question by Visitor) Refunds",
        ),
        ("- (idea/ux) Refunds", "idea/ux", "", "ux", "(idea/ux) Refunds"),
        ("- (tech-debt) Refunds", "tech-debt", "", "debt", "Refunds"),
        (
            "2026-01-05 — Refunds (big risk by night shift)",
            "big risk",
            "night shift",
            "risk",
            "Refunds (big risk by night shift)",
        ),
    ],
)
def test_a_tag_of_any_words_is_the_type_and_ids_and_hashes_stay(project, line, kind, by, word, hashed):
    Memory(project.root).rooms.enable("crew")
    project.write(LOG, f"{line}\n")
    (entry,) = log_entries(LOG, line)
    assert (entry.title, entry.type, entry.context) == ("Refunds", kind, by)
    assert (entry.id, entry.text_hash) == (short_id("crew", line, "1"), digest(hashed))
    assert project.titles(word) == ["Refunds"]
