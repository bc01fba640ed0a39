from tests.support import PASS

FACTS = "_bmad-output/party-mode/memories/installed/facts.ndjson"


def propose(project, text, *flags):
    return project.json("fact", "propose", "installed", text, "--source", "docs/api.md", *flags)


def approved(project, text, *flags):
    return project.json("fact", "approve", propose(project, text, *flags)["written"]["id"])["written"]["id"]


def known(project):
    """The facts that reach `join`, which must be those that reach evidence recall."""
    joined = {line.split()[1] for line in project.json("room", "join", "installed")["sections"]["facts"]}
    assert joined == {hit.id for hit in project.recall("limit", ranking="evidence").results}
    return joined


def test_only_approved_facts_are_known_and_who_decided_is_recorded(project):
    fact = propose(project, "The rate limit is 60 a minute", "--by", "agent")["written"]["id"]
    again = propose(project, "The rate limit is 90 a minute")
    assert [other["id"] for other in again["similar"]] == [fact]
    assert known(project) == set()
    before = project.read(FACTS)

    project.json("fact", "reject", again["written"]["id"])
    history = project.json("fact", "approve", "installed", fact[:6])["written"]["history"]
    assert [(step["step"], step["by"]) for step in history] == [("propose", "agent"), ("approve", "Tester")]
    assert known(project) == {fact}
    assert project.read(FACTS).startswith(before)
    assert "is rejected" in project.refusal("fact", "approve", again["written"]["id"])


def test_facts_that_disagree_are_withheld_until_a_person_retires_one(project):
    first = approved(project, "The limit is 60")
    second = approved(project, "The limit is 90", "--contradicts", first)
    assert known(project) == set()
    assert first in project.recall("limit").warnings[0]
    assert project.json("health")["findings"][0]["kind"] == "contradictory"

    project.json("fact", "retire", first)
    assert known(project) == {second}


def test_a_successor_retires_a_fact_only_once_it_is_approved(project):
    old = approved(project, "The limit is 60")
    new = propose(project, "The limit is 90", "--supersedes", old)["written"]["id"]
    assert known(project) == {old}

    project.json("fact", "approve", new)
    assert known(project) == {new}


def test_a_proved_fact_is_retired_while_its_receipt_is_not_eligible(project):
    fact = approved(project, "The limit is 60")
    project.write("limit.txt", "60")
    project.json("prove", fact, "--scope", "limit.txt", "--", *PASS)
    project.write("limit.txt", "90")
    assert known(project) == set()
    assert project.json("fact", "list")["results"][0]["status"] == "retired"

    project.write("limit.txt", "60")
    assert project.standing("limit") == {fact: "accepted-current"}


def test_a_torn_line_is_named_and_stops_nothing(project):
    project.write(FACTS, '{"version": 1, "id": "ab')
    fact = approved(project, "The limit is 60")

    assert known(project) == {fact}
    assert "facts.ndjson:1" in project.json("fact", "list")["warnings"][0]
