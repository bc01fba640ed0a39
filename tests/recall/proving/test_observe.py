"""`observe`: tying an accepted attempt to an entry, and each way that it refuses."""

import json

import pytest

from tests.support import FAIL, PASS

LESSONS = ".agents/memory/lessons.md"


@pytest.fixture(autouse=True)
def code(project):
    project.write("src/cache/store.txt", "copy on read\n")
    project.write("src/cache-old/store.txt", "share on read\n")
    project.write_lessons(
        "### Copy cached values\nCallers changed the list.\n\n### Share cached values\nCopies are slow.\n"
    )


def verify(project, command=PASS, status=0):
    project.run("verify", "fix", "--scope", "src/cache", "--", *command, status=status)


def verify_and_accept(project):
    verify(project)
    project.run("accept", "fix")


def observing(project, heading="Copy cached values", **changes):
    fields = {
        "runId": "local",
        "taskId": "fix",
        "memory": {"file": LESSONS, "heading": heading},
        "scope": ["src/cache"],
        "interpretation": "Copying stopped the corruption.",
    }
    project.write("input.json", json.dumps(fields | changes))
    return "observe", "--input", "input.json"


def reasons(project):
    return [row["reason"] for row in project.json("outcomes")["results"]]


def test_an_accepted_attempt_gives_a_receipt_that_boosts_its_entry(project):
    verify_and_accept(project)
    receipt = project.json(*observing(project))["written"]

    assert receipt["interpretation"] == "Copying stopped the corruption."
    hits = project.recall("cached values", ranking="evidence").results
    assert [(hit.ref, hit.evidence.receipt_ids) for hit in hits] == [
        ("Copy cached values", [receipt["id"]]),
        ("Share cached values", []),
    ]


def test_an_unverified_task_is_refused(project):
    assert "has not been verified" in project.refusal(*observing(project))


def test_a_failed_attempt_is_refused_even_after_an_accepted_one(project):
    verify_and_accept(project)
    verify(project, FAIL, status=1)

    assert "last attempt at fix failed" in project.refusal(*observing(project))


def test_an_unaccepted_attempt_is_refused_even_after_an_accepted_one(project):
    verify_and_accept(project)
    verify(project)

    assert "has not been accepted" in project.refusal(*observing(project))


def test_an_outdated_attempt_is_refused(project):
    verify_and_accept(project)
    project.write("src/cache/store.txt", "changed\n")

    assert "outdated: src/cache/store.txt changed" in project.refusal(*observing(project))


def test_an_attempt_gives_one_receipt_once(project):
    verify_and_accept(project)
    project.run(*observing(project))

    assert "Duplicate" in project.refusal(*observing(project))
    assert "Duplicate" in project.refusal(*observing(project, "Share cached values"))
    assert reasons(project) == [None]


def test_bad_input_is_refused_without_using_up_the_attempt(project):
    verify_and_accept(project)
    refusals = [
        ({"scope": ["src"]}, "scope src is wider than the task's"),
        ({"scope": ["src/cache", "src/cache-old"]}, "scope src/cache-old is wider than the task's"),
        ({"scope": ["../x"]}, "outside the project"),
        ({"scope": [str(project.root / "src/cache")]}, "absolute"),
        ({"scope": []}, '"scope" in input.json'),
        ({"supersedes": ["0" * 64]}, "Unknown receipt"),
        ({"contradicts": ["0" * 64]}, "Unknown receipt"),
        ({"contradicts": "0" * 64}, '"contradicts" in input.json'),
        ({"heading": "No such lesson"}, "must name exactly one entry"),
        ({"memory": {"file": "../lessons.md", "heading": "Copy cached values"}}, "outside the project"),
        ({"memory": {"file": LESSONS}}, '"memory" in input.json'),
        ({"taskId": None}, '"taskId" in input.json'),
        ({"interpretation": "x" * 2001}, "1 to 2,000 characters"),
        ({"interpretation": "It took ghp" + "_" + "a1B2" * 9}, "GitHub token"),
    ]
    for changes, message in refusals:
        assert message in project.refusal(*observing(project, **changes))

    narrower = project.json(*observing(project, scope=["./src/cache/store.txt"]))["written"]
    assert narrower["scope"] == ["src/cache/store.txt"]


def test_an_input_that_is_missing_or_not_json_is_refused(project):
    assert "no input file" in project.refusal("observe", "--input", "input.json")
    project.write("input.json", "{")
    assert "input.json" in project.refusal("observe", "--input", "input.json")


def test_a_heading_that_names_two_entries_is_refused(project):
    project.replace(LESSONS, "Share cached values", "Copy cached values")
    verify_and_accept(project)

    assert "names 2" in project.refusal(*observing(project))


@pytest.mark.parametrize(
    ("link", "expected"),
    [("supersedes", ["superseded", None]), ("contradicts", ["contradictory", "contradictory"])],
)
def test_a_receipt_can_supersede_or_contradict_another(project, link, expected):
    verify_and_accept(project)
    first = project.json(*observing(project))["written"]["id"]
    verify_and_accept(project)
    project.run(*observing(project, "Share cached values", **{link: [first]}))

    assert reasons(project) == expected


def test_a_scope_that_the_attempt_did_not_hash_is_refused(project):
    verify_and_accept(project)

    assert "src/cache/absent.txt" in project.refusal(*observing(project, scope=["src/cache/absent.txt"]))
