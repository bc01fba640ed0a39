"""Receipts that travel through git, and the approval that their commands need."""

import json
import os
import subprocess
import sys

import pytest

from recall import Memory
from tests.recall.shop import CHECK, CURRENT, PRICE, STALE, Shop
from tests.support import MEM, PASS

SETTINGS = ".agents/memory/config.toml"


def test_a_clone_runs_nothing_until_it_is_trusted(shop):
    shop.prove()
    shop.commit()
    clone = shop.teammate("clone")
    assert clone.state() == CURRENT
    clone.refactor()

    assert clone.recheck(status=1) == ["untrusted"]
    assert "tests/test_price.py" in clone.refusal("trust")
    assert (clone.state(), clone.runs()) == (STALE, 1)
    clone.run("trust", "--yes")
    assert clone.git("status", "--short") == f" M {PRICE}\n"
    assert clone.recheck() == ["renewed"]
    clone.run("trust", "--revoke")
    assert clone.recheck("--all", status=1) == ["untrusted"]


def test_a_changed_command_needs_approval_again(shop):
    shop.write(SETTINGS, f"[checks]\nunit = {json.dumps(CHECK)}\n")
    assert "mem trust" in shop.refusal("prove", shop.entry, "--check", "unit")
    shop.run("trust", "unit", "--yes")
    shop.prove("--check", "unit", command=None)
    shop.replace(SETTINGS, '.py"]', '.py", "-v"]')
    shop.refactor()
    assert shop.recheck(status=1) == ["untrusted"]
    assert shop.runs() == 1


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "trusted"), [(b"y\n", True), (b"\n", False)])
def test_trust_asks_in_a_terminal_and_shows_the_command_inertly(shop, answer, trusted):
    shop.write(SETTINGS, '[checks]\nunit = ["echo", "a\\u001b[2K\\rb"]\n')
    ours, theirs = os.openpty()
    os.write(ours, answer)
    subprocess.run([MEM, "trust"], cwd=shop.root, stdin=theirs, stdout=subprocess.DEVNULL, stderr=theirs, timeout=60)
    shown = os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    assert b"Let mem run this? [y/N]" in shown
    assert b"\x1b" not in shown
    assert b"\rb" not in shown
    assert [row["trusted"] for row in shop.json("trust", "--list")["results"]] == [trusted]


def merged(shop, body, *options):
    """Two clones each add two proved entries with this body. Their states after the merge."""
    shop.commit()
    clones = [shop.teammate(name) for name in ("left", "right")]
    for clone in clones:
        for number in "12":
            entry = clone.remember(f"Shared {clone.root.name} {number}", body, fields={"Impact": "High"})
            Memory(clone.root).prove(entry, PASS, scope=[f"{PRICE}::total"])
        clone.commit()
    clones[0].git(*options, "pull", "-q", "--no-rebase", "--no-edit", clones[1].root, "main")
    return list(clones[0].standing("shared").values())


def test_a_merge_keeps_entries_with_identical_endings_whole(shop):
    assert merged(shop, "The same last line.") == [CURRENT] * 4


def test_entries_that_share_many_lines_merge_whole_in_the_diff3_style(shop):
    assert merged(shop, "one\ntwo\nthree\nfour\nfive", "-c", "merge.conflictStyle=diff3") == [CURRENT] * 4


def test_entries_that_the_default_merge_damages_lose_their_evidence(shop):
    assert CURRENT not in merged(shop, "one\ntwo\nthree\nfour\nfive")


def test_a_crlf_checkout_has_the_same_evidence(shop):
    shop.write("src/text.py", 'HELP = """a\nb"""\n')
    shop.prove("--scope", "src", "--scope", "src/text.py::HELP")
    shop.commit()
    clone = shop.teammate("windows", "-c", "core.autocrlf=true")
    assert "\r\n" in clone.read(PRICE)
    assert clone.state() == CURRENT
    clone.refactor()
    assert clone.json("prove", shop.entry, "--", *CHECK)["written"]["scope"] == [f"{PRICE}::total"]


def test_each_worktree_and_branch_is_judged_alone(shop):
    shop.prove()
    shop.commit()
    shop.git("worktree", "add", "-q", "../linked")
    linked = Shop(shop.root.parent / "linked")
    assert linked.state() == CURRENT
    linked.undo_fix()
    linked.run("trust", "--yes")
    assert linked.recheck(status=1) == ["refuted"]
    linked.commit()
    assert shop.state() == CURRENT

    shop.git("switch", "-q", "--detach", "linked")
    assert shop.state() == "refuted"
    shop.git("switch", "-q", "main")
    assert shop.state() == CURRENT


def test_entries_with_many_identical_fields_merge_whole(project):
    project.remember("Start here")
    project.commit()
    other = project.clone("other")
    fields = dict.fromkeys(("Status", "Agent", "Area", "Impact", "Source", "Owner", "Review"), "alike")
    for side, title in ((project, "Ours"), (other, "Theirs")):
        side.remember(title, type="pattern", fields=fields)
        side.commit()
    project.git("pull", "-q", "--no-rebase", "--no-edit", other.root)

    lines = "".join(f"\n- **{name}**: alike" for name in fields)
    assert sorted(hit.text for hit in project.recall("alike").results) == ["Ours" + lines, "Theirs" + lines]


def test_trailing_spaces_keep_the_proof_of_an_entry_with_many_fields(shop):
    entry = shop.remember("Copy cached values", fields=dict.fromkeys(("Status", "Agent", "Area", "Impact"), "alike"))
    shop.run("prove", entry, "--scope", "src", "--", sys.executable, "-c", "pass")

    shop.replace(".agents/memory/lessons.md", "\n", "  \n")

    assert shop.standing("cached") == {entry: CURRENT}
