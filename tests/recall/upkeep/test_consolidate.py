import random

from recall.upkeep.neighbours import candidate_pairs
from tests.support import Sandbox

LESSONS = """\
### 2026-11-01 — Close the pool
Tests hung.
### 2026-11-02 — Close the pool
Tests hung.
### Always retry a failed webhook delivery with jitter
Receivers restart often during their nightly deploys.
### Never retry a failed webhook delivery with jitter
Receivers restart often during their nightly deploys.
### 2001-01-01 — Support Netscape
People use it.
"""
RECENT = ("--archive-days", "7000")


def test_proposals_change_nothing_and_yes_merges_only_exact_duplicates(project):
    project.write_lessons(LESSONS)

    proposals = project.json("consolidate", *RECENT)["results"]
    assert [(row["action"], row["exact"]) for row in proposals] == [
        ("merge", True),
        ("merge", False),
        ("archive", False),
    ]
    assert [path.name for path in (project.root / ".agents/memory").iterdir()] == ["lessons.md"]

    assert project.json("consolidate", "--yes", *RECENT)["count"] == 2
    assert project.titles("pool", ranking="evidence") == ["2026-11-02 — Close the pool"]
    assert len(project.titles("webhook", ranking="evidence")) == 2
    assert project.read(".agents/memory/lessons.md") == LESSONS


def test_an_approved_proposal_can_be_undone(project):
    project.write_lessons(LESSONS)
    archive = project.json("consolidate", *RECENT)["results"][-1]["id"]

    (step,) = project.json("consolidate", "--apply", archive, *RECENT)["applied"]
    assert list(project.standing("netscape").values()) == ["superseded"]

    project.json("consolidate", "--undo", step["id"])
    assert list(project.standing("netscape").values()) == ["unverified"]
    assert "not a step" in project.refusal("consolidate", "--undo", step["id"])


def test_what_two_projects_know_is_proposed_for_the_brain(project, tmp_path):
    other = Sandbox(tmp_path / "work/billing")
    other.write("package.json", '{"name": "billing"}')
    for each in (project, other):
        each.remember("Pin the compiler", "Minor releases changed the output.")
    project.json("scan", other.root, "--yes")

    (proposal,) = project.json("consolidate", "--yes")["results"]
    assert (proposal["action"], proposal["why"]) == ("promote", "also in billing")
    (step,) = project.json("consolidate", "--apply", proposal["id"])["applied"]
    assert project.json("consolidate")["count"] == 0

    project.json("consolidate", "--undo", step["id"])
    assert project.standing("compiler", scope="portfolio")[step["id"]] == "superseded"


def test_planted_near_duplicates_are_found_among_few_candidates():
    chance = random.Random(1)
    terms = [frozenset(f"w{int(chance.paretovariate(0.3))}" for _ in range(40)) for _ in range(3000)]
    terms += [frozenset(sorted(original)[2:]) | {"new", "words"} for original in terms[:100]]

    pairs = {tuple(sorted(pair)) for pair in candidate_pairs(terms, 0.7)}
    assert pairs >= {(number, 3000 + number) for number in range(100)}
    assert len(pairs) < 5 * len(terms)
