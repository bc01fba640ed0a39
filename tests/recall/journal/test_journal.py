import json
import time

import pytest

from recall.entries.view import open_view
from recall.journal.reinforce import updated
from recall.project.root import Project
from recall.stores.bmad.signals import parse_signals, reward
from tests.support import PASS

JOURNAL = ".bmad/memory/journal.ndjson"
SCORES = ".bmad/memory/pattern-scores.json"
PROMOTIONS = ".bmad/memory/promotions.ndjson"
TENANT = "Cache keys carry the tenant — always 🔑"
REMIND = "Remind twice, then stop"


def test_write_appends_the_line_that_bmad_would(project):
    flags = ["--task", "Déjà 🔑", "--outcome", "success", "--eval", "1.0", "--accept", "YES", "--ci", "pass"]
    event = project.json("write", "--agent", "builder", *flags, "--limit", "3")["written"]

    assert project.read(JOURNAL) == (
        f'{{"ts":"{event["ts"]}","agent":"builder","cli":null,"model":null,"task":"Déjà 🔑","outcome":"success",'
        f'"signals":{{"evalScore":1,"acceptance":true,"ci":"pass"}},"artifactHashes":[],"id":"{event["id"]}"}}\n'
    )
    (hit,) = project.json("recall", "deja")["results"]
    assert (hit["kind"], hit["source"], hit["ref"], hit["event"]) == ("event", "journal.ndjson", event["id"], event)


def test_a_torn_line_is_kept_and_does_not_block_the_next_write(project):
    project.write(JOURNAL, b'{"task":"d\xc3')
    project.json("write", "--agent", "builder", "--task", "索引")

    assert (project.root / JOURNAL).read_bytes().startswith(b'{"task":"d\xc3\n{')
    found = project.recall("索引")
    assert found.count == 1
    assert "journal.ndjson:1 " in found.warnings[0]


def test_events_fade_by_half_in_thirty_days_and_old_ones_do_not_crowd_out_new_ones(project):
    def event(name, days, task):
        return json.dumps({"ts": (time.time() - days * 86400) * 1000, "agent": "builder", "task": task, "id": name})

    ancient = [event(f"old{n}", 400, "deploy deploy") for n in range(100)]
    project.write(JOURNAL, "\n".join([*ancient, event("month", 30, "deploy shop"), event("now", 0, "deploy shop")]))

    now, month = project.recall("deploy", limit=2).results
    assert (now.ref, month.ref) == ("now", "month")
    assert month.score == pytest.approx(now.score / 2, rel=1e-4)
    assert project.titles("deploy", limit=2, no_index=True) == ["now", "month"]


def test_an_event_is_no_entry_and_takes_no_evidence(shop):
    assert "never carry evidence" in shop.refusal("prove", "ff494020b795", "--scope", "src", "--", *PASS)
    assert len(open_view(Project(shop.root)).entries()) == 14


def test_credentials_are_refused_or_masked(project):
    token = "ghp_" + "a1" * 18
    assert "credential" in project.refusal("write", "--agent", "builder", "--task", token)

    project.write(JOURNAL, json.dumps({"agent": "builder", "task": f"deploy {token}"}))
    assert project.recall("deploy").results[0].event["task"] == "deploy [masked]"


def test_scores_follow_bmads_arithmetic(shop):
    score = {"elo": 1200, "alpha": 1, "beta": 1, "updates": 0}
    for signals, at in ((("0.9", "true", "pass"), 264), ((None, None, "pass"), 383), (("0.8", "yes", None), 490)):
        score = updated(score, reward(parse_signals(*signals)), f"2026-12-25T05:27:05.{at}Z")

    assert score == pytest.approx(json.loads(shop.read(SCORES))[TENANT], abs=1e-10)


def test_reinforce_changes_no_ranking_and_keeps_other_scores_byte_for_byte(shop):
    def rankings():
        results = [shop.recall("cache billing", ranking=r, limit=50).results for r in ("lexical", "evidence")]
        return [[(hit.id, hit.score) for hit in hits if hit.kind == "note"] for hits in results]

    before, scores = rankings(), shop.read(SCORES)
    for _ in range(3):
        shop.json("reinforce", "--pattern", REMIND, "--ci", "pass")

    assert rankings() == before
    assert shop.read(SCORES).startswith(scores.removesuffix("\n}\n"))


@pytest.mark.parametrize(
    ("words", "cause"),
    [([REMIND], "no signal"), ([REMIND, "--ci", "green"], "--ci takes"), (["Nope", "--ci", "pass"], "Unknown pattern")],
)
def test_a_reinforce_that_says_nothing_is_refused(shop, words, cause):
    before = shop.read(SCORES)

    assert cause in shop.refusal("reinforce", "--pattern", *words)
    assert shop.read(SCORES) == before


def test_a_corrupt_score_file_is_kept(shop):
    shop.write(SCORES, '{"half": ')

    assert "pattern-scores.json" in shop.refusal("reinforce", "--pattern", REMIND, "--ci", "pass")
    assert shop.read(SCORES) == '{"half": '


def test_a_proposal_is_made_once_and_decided_by_a_person(shop):
    made = [shop.json("reinforce", "--pattern", REMIND, "--ci", "pass")["promotion"] for _ in range(4)]
    assert [bool(proposal) for proposal in made] == [False, False, True, False]
    assert list(made[2]) == list(json.loads(shop.read(PROMOTIONS).split("\n")[0]))
    proposals, patterns = shop.read(PROMOTIONS), shop.read(".agents/memory/patterns.md")

    shop.json("promotion", "approve", made[2]["id"][:6])
    shop.json("promotion", "reject", TENANT, "--by", "reviewer")

    rejected, approved = shop.json("promotion", "list")["results"]
    assert (approved["status"], approved["approvedBy"]) == ("APPROVED", "Tester")
    assert (rejected["status"], rejected["rejectedBy"]) == ("REJECTED", "reviewer")
    assert "already approved" in shop.refusal("promotion", "reject", REMIND)
    assert (shop.read(PROMOTIONS), shop.read(".agents/memory/patterns.md")) == (proposals, patterns)
