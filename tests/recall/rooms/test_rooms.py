import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.base.text import one_line
from recall import Memory
from recall.rooms import roster
from recall.stores.rooms.memlog import Post, parse_post
from tests.support import MEM

TEAM = "_bmad/custom/bmad-party-mode.toml"
USER = "_bmad/custom/bmad-party-mode.user.toml"
LOG = "_bmad-output/party-mode/memories/crew/.memlog.md"
CREW = '# Our rooms\n[[workflow.party_groups]]\nid = "crew"  # the reviewers\nmembers = ["lead"]\n'


@pytest.fixture
def crew(project):
    project.write(TEAM, CREW + "memory = true\n")
    return project


def log(project, text, *flags):
    return project.json("room", "log", "crew", text, *flags)["written"]["id"]


def test_the_log_has_bmads_layout_and_logging_is_silent(crew):
    crew.write(LOG, "---\ntopic: Billing: first release\nupdated: 2026-06-07T14:22\n---\n\n- (event) Draft written.\n")
    done = crew.run("room", "log", "crew", "Ship\non Friday", "--type", "decision", "--by", "lead")
    log(crew, "Plain")

    assert done.stdout + done.stderr == ""
    assert re.fullmatch(
        r"---\ntopic: Billing: first release\nupdated: \d{4}-\d\d-\d\dT\d\d:\d\d\n---\n\n"
        r"- \(event\) Draft written\.\n- \(decision by lead\) Ship on Friday\n- Plain\n",
        crew.read(LOG),
    )
    assert [(hit.kind, hit.type) for hit in crew.recall("draft").results] == [("note", "event")]


@pytest.mark.parametrize(
    ("line", "post"),
    [
        ("- (by coach) Go on", Post("Go on", by="coach")),
        ("- (idea) Go (now)", Post("Go (now)", "idea")),
        (
            "2026-06-25 — Slow (very) (observation by critic)",
            Post("Slow (very)", "observation", "critic", "", "2026-06-25"),
        ),
        ("- 2026-06-25 — Slow", Post("Slow", date="2026-06-25")),
    ],
)
def test_both_forms_are_read(line, post):
    assert parse_post(line) == post


@given(
    st.lists(st.sampled_from(["(x by y)", "2026-06-25 —", "[supersedes 0123456789ab]", "word", "-", "é"]), min_size=1),
    st.sampled_from(["", "idea"]),
    st.sampled_from(["", "a by b"]),
    st.sampled_from(["", "ba9876543210"]),
)
def test_no_text_can_pass_for_a_type_an_author_or_a_correction(words, kind, by, supersedes):
    post = Post(one_line(" ".join(words)), kind, by, supersedes)

    assert parse_post(post.line()) == post


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_log_keeps_its_encoding_and_line_ends(crew, encoding):
    crew.write(LOG, "---\r\nupdated: 2026-06-07T14:22\r\n---\r\n\r\n- Café".encode(encoding))
    log(crew, "Thé")

    assert (crew.root / LOG).read_bytes().decode(encoding).endswith("---\r\n\r\n- Café\r\n- Thé\r\n")


@pytest.mark.parametrize(
    ("room", "files", "why"),
    [
        ("crew", {TEAM: CREW}, "lacks memory = true"),
        ("crew", {TEAM: CREW + "memory = true", USER: CREW + "memory = false"}, "user.toml"),
        ("crew", {}, "ad-hoc"),
        ("installed", {TEAM: "[workflow]\nparty_memory = false"}, "party_memory"),
    ],
)
def test_with_memory_off_nothing_is_written_or_read_until_it_is_enabled(project, room, files, why):
    for path, text in files.items():
        project.write(path, text)
    assert why in project.refusal("room", "log", room, "Hello")
    assert not (project.root / "_bmad-output").exists()
    project.write(LOG.replace("crew", room), "---\nupdated: x\n---\n\n- An old banner\n")
    project.json("source", "add", "_bmad-output")
    assert project.titles("banner") == []

    project.json("room", "enable", room)
    assert project.titles("banner") == ["An old banner"]


def test_enable_keeps_comments(project):
    project.write(TEAM, CREW)
    project.json("room", "enable", "crew")

    assert project.read(TEAM) == CREW + "memory = true\n"


@pytest.mark.parametrize(
    ("path", "text", "folder"),
    [
        ("_bmad/config.toml", '[core]\noutput_folder = "{project-root}/out"', "out/party-mode/memories"),
        ("_bmad/core/config.yaml", "output_folder: '{project-root}/old'\n", "old/party-mode/memories"),
        (USER, '[workflow]\nmemory_dir = "{output_folder}/logs"', "_bmad-output/logs"),
    ],
)
def test_the_folder_follows_the_settings(project, path, text, folder):
    project.write(path, text)

    assert project.json("room", "log", "installed", "Hi")["written"]["sourceFile"] == f"{folder}/installed/.memlog.md"


def test_nothing_leads_out_of_the_project(project, tmp_path):
    assert "cannot name a room" in project.refusal("room", "enable", "../x")
    (tmp_path / "outside").mkdir()
    (project.root / "_bmad-output").symlink_to(tmp_path / "outside")
    assert "outside the project" in project.refusal("room", "log", "installed", "Hi")
    project.write(TEAM, '[workflow]\nmemory_dir = "../outside"')
    assert "outside the project" in project.refusal("room", "log", "installed", "Hi")
    assert list((tmp_path / "outside").iterdir()) == []


def test_fifty_writers_all_land(crew):
    writers = [subprocess.Popen([MEM, "room", "log", "crew", f"Entry {n}"], cwd=crew.root) for n in range(50)]

    assert [writer.wait() for writer in writers] == [0] * 50
    assert sorted(crew.read(LOG).split("\n\n")[1].splitlines()) == sorted(f"- Entry {n}" for n in range(50))


def test_join_gives_briefs_what_bears_on_the_goal_and_the_latest_and_counts_the_rest(crew):
    old = ["(goal by a) Old goal", "(goal by a) Fix billing", "(stuck by a) No access", "(goal by me) Mine"]
    lines = [*old, "The zebra cache needs jitter", *(f"Chatter {n}" for n in range(3000))]
    crew.write(LOG, "---\nupdated: x\n---\n\n" + "".join(f"- {line}\n" for line in lines))
    log(crew, "Ship on Monday", "--supersedes", log(crew, "Ship on Friday"))
    crew.json("note", "write", "plans.md", "--text", "Private words")

    joined = crew.json("room", "join", "crew", "--goal", "zebra", "--by", "me")
    said = {name: [item.partition(") ")[2] for item in items] for name, items in joined["sections"].items()}
    assert said["briefs"] == ["Fix billing", "No access"]
    assert said["relevant"] == ["The zebra cache needs jitter"]
    assert said["entries"][-2:] == ["Chatter 2999", "Ship on Monday"]
    assert joined["leftOut"] == {"entries": len(lines) + 2 - 3 - len(said["entries"])}
    assert joined["sections"]["notes"] == ["plans.md"]
    assert len(joined["text"]) < 4000
    assert "Private" not in str(joined)


def test_wrap_up_offers_each_newcomer_once(crew):
    log(crew, "One", "--by", "Lead")
    log(crew, "Two", "--by", "guest")
    assert crew.json("room", "wrap-up", "crew")["newcomers"] == ["guest"]
    crew.json("room", "wrap-up", "crew", "--no")
    log(crew, "Three", "--by", "helper")

    assert crew.json("room", "wrap-up", "crew", "--yes")["saved"] == ["helper"]
    assert crew.json("room", "wrap-up", "crew")["newcomers"] == []
    assert 'members = ["lead", "helper"]' in crew.read(TEAM)
    assert "(by guest) Two" in crew.run("room", "join", "crew").stdout


def test_two_wrap_ups_at_once_save_a_newcomer_once(crew, monkeypatch):
    log(crew, "One", "--by", "guest")
    save = roster.save
    monkeypatch.setattr(roster, "save", lambda *given: (crew.run("room", "wrap-up", "crew", "--yes"), save(*given)))

    Memory(crew.root).rooms.wrap_up("crew", save=True)

    assert 'members = ["lead", "guest"]' in crew.read(TEAM)


def test_wipe_needs_confirmation_and_removes_only_a_room(crew):
    log(crew, "Banner")
    assert "confirmation" in crew.refusal("room", "wipe", "crew")
    crew.json("room", "wipe", "crew", "--yes")
    assert crew.titles("banner") == []

    crew.write(USER, '[workflow]\nmemory_dir = "."')
    assert "nothing to wipe" in crew.refusal("room", "wipe", "src", "--yes")


@pytest.mark.parametrize("space", ["\xa0", "  ", "\t"])
def test_other_spaces_change_no_post_and_free_no_corrected_one(crew, space):
    old = crew.json("room", "log", "crew", "Ship on Friday", "--type", "decision", "--by", "lead")["written"]["id"]
    crew.run("room", "log", "crew", "Ship on Monday", "--supersedes", old)
    before = crew.recall("ship", ranking="evidence")
    front, _, posts = crew.read(LOG).partition("\n\n")

    crew.write(LOG, f"{front}\n\n{posts.replace(' ', space)}")

    assert [entry.id for entry in before.withheld] == [old]
    assert crew.recall("ship", ranking="evidence") == before
