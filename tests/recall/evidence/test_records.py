"""Both formats of records, and their index."""

import json
import time

import pytest

from recall import MemError
from recall.evidence import files, index
from recall.evidence.grades import Grade
from recall.evidence.records import Records
from recall.memory.hurried import HurriedMemory, StillIndexingError
from tests.recall.evidence.story import Story

UNAVAILABLE = "unavailable-or-ineligible-source"
CURRENT = "accepted-current"


@pytest.fixture
def story(project):
    return Story(project)


def settle():
    """A file that was written within the last tick of the clock is read again by the next question."""
    time.sleep(0.03)


def test_a_proof_is_one_file_and_a_recheck_is_one(story):
    receipts = [story.prove(), story.prove(), story.prove()]
    story.set_code("1")
    story.recheck(receipts)

    assert len(Records(story.project).ids()) == 4
    assert set(story.standing().eligible) == {receipt["id"] for receipt in receipts}


def test_a_proof_holds_its_attempt_and_acceptance(story):
    story.prove()
    receipt, records = story.prove(), Records(story.project)

    assert sorted(attempt["sequence"] for attempt in records.about("attempt", "local/fix")) == [1, 2]
    assert [found["id"] for found in records.about("acceptance", receipt["attemptId"])] == [receipt["acceptanceId"]]
    assert records.about("receipt", receipt["attemptId"]) == [receipt]


def test_a_receipt_of_the_first_format_is_checked_until_a_recheck_sees_more(story):
    receipt = story.prove(version=1)
    assert (story.standing().grade, story.standing().boost) == ("checked", 0.1)

    story.set_code("1")
    story.recheck([receipt], grade=Grade.TESTED)
    assert (story.standing().grade, story.standing().boost) == ("tested", 0.2)

    story.prove(grade=Grade.PROVED)
    assert (story.standing().grade, story.standing().boost) == ("proved", 0.25)


@pytest.mark.parametrize("version", [1, 2])
def test_the_anchor_is_the_proof_or_what_a_person_last_reaffirmed(story, version):
    receipt = story.prove(version)
    story.recheck([receipt], version=version)
    assert story.judged()[receipt["id"]][1] == receipt["id"]

    reaffirmed = story.recheck([receipt], version=version, by="Tester")
    story.recheck([receipt], version=version)
    story.recheck([receipt], by="Tester", as_recorded=True)
    assert story.judged()[receipt["id"]][1] == reaffirmed["id"]


def test_a_step_has_its_own_sources(story):
    first, second = story.prove(sources={"entry": "one"}), story.prove(version=1)
    story.recheck([first], by="Tester", sources={"entry": "two"})
    ledger = story.ledger()

    steps = [step for r in (first, second) for step in ledger.local.history(ledger.receipt(r["id"])).steps]
    assert [step.sources for step in steps] == [{"entry": "one"}, {"entry": "two"}, None]


def test_a_refuted_receipt_shows_beside_an_eligible_one(story):
    refuted, sound = story.prove(), story.prove()
    story.set_code("1")
    story.recheck([refuted], "refutation")
    story.recheck([sound])

    assert story.standing().eligible == (sound["id"],)
    assert [(verdict.reason, verdict.failed) for verdict in story.standing().failing] == [("refuted", ("guard.txt",))]


def test_receipts_are_found_by_their_entry_and_by_their_files(story):
    old = story.prove()
    new = story.prove(supersedes=[old["id"]])
    ledger = story.ledger()

    assert [receipt.id for receipt in ledger.named(story.entry)] == [new["id"]]
    assert [receipt.id for receipt in ledger.named(old["id"][:10])] == [old["id"]]
    assert [len(ledger.receipts_at([file])) for file in ("cache.txt", "guard.txt", "other.txt")] == [2, 2, 0]
    assert ledger.receipts_about(["guard.txt"]) == []


@pytest.mark.parametrize("is_cached", [True, False])
@pytest.mark.parametrize(
    "damage",
    [
        lambda text: text[: len(text) // 2],
        lambda text: text.replace('"refutes"', '"refute"'),
        lambda text: json.dumps(json.loads(text) | {"ts": "0"}, sort_keys=True),
    ],
    ids=["cut", "edited", "reformatted"],
)
def test_damage_to_a_refuting_recheck_frees_nothing_and_can_be_mended(story, damage, is_cached):
    path = story.path(story.recheck([story.prove()], "refutation"))
    text = story.sandbox.read(path)
    settle()
    assert story.standing().status == "refuted"

    story.sandbox.write(path, damage(text))
    if not is_cached:
        (story.project.cache / "records").unlink()
    assert story.standing().status == UNAVAILABLE
    assert [path in warning for warning in story.ledger().warnings] == [True]

    story.sandbox.write(path, text)
    assert (story.standing().status, story.ledger().warnings) == ("refuted", [])


@pytest.mark.parametrize("record", ["id", "attemptId", "acceptanceId"])
@pytest.mark.parametrize("damage", [lambda text: text[:-20], lambda _: "[]"], ids=["cut", "replaced"])
def test_damage_to_any_file_of_a_proof_in_the_first_format_is_named(story, record, damage):
    path = story.path({"id": story.prove(version=1)[record]})
    settle()
    assert story.standing().status == CURRENT

    story.sandbox.write(path, damage(story.sandbox.read(path)))
    assert story.standing().eligible == ()
    assert [path in warning for warning in story.ledger().warnings] == [True]


@pytest.mark.parametrize("version", [1, 2])
def test_a_renewal_that_is_damaged_in_place_renews_nothing(story, version):
    receipt = story.prove(version)
    story.set_code("1")
    path = story.path(story.recheck([receipt], version=version))
    settle()
    assert story.standing().status == CURRENT

    story.sandbox.replace(path, '"sequence": ', '"sequence": 1')
    assert story.standing().status == "stale-outcome-source"


@pytest.mark.parametrize(
    "change",
    [{"shares": {"checks": 7, "runs": 0}}, {"kind": "receipt"}, {"memory": None}, {"grade": []}, {"attempt": {}}],
)
def test_a_recheck_with_a_right_hash_and_a_wrong_shape_is_damaged(story, change):
    record = story.recheck([story.prove()])
    del record["id"]
    record = files.with_id(record | {"steps": [record["steps"][0] | change]})
    story.sandbox.write(story.path(record), json.dumps(record))

    with pytest.raises(MemError, match="wrong type"):
        Records(story.project).read(record["id"])
    assert len(story.ledger().warnings) == 1


def test_a_question_reads_only_the_records_that_are_new(story, monkeypatch):
    receipt = story.prove()
    story.recheck([receipt], version=1)
    story.set_code("1")
    settle()
    story.standing()
    new = story.recheck([receipt])
    settle()
    read, real = [], files.read_record
    monkeypatch.setattr(files, "read_record", lambda folder, name: read.append(name) or real(folder, name))

    assert [story.standing().status, story.standing().status] == [CURRENT, CURRENT]
    assert read == [new["id"]]


def test_damage_to_the_index_changes_no_verdict(story):
    story.recheck([story.prove(1), story.prove()], "refutation")
    settle()
    expected, cache = story.judged(), story.project.cache / "records"
    data = cache.read_bytes()

    for at in range(0, len(data), len(data) // 20):
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]):
            cache.unlink()
            cache.write_bytes(damaged)
            assert story.judged() == expected


def test_a_hook_leaves_many_new_records_to_a_build_in_the_background(story, monkeypatch):
    story.prove()
    builds = []
    monkeypatch.setattr(index, "_LITTLE_FILES", 0)
    monkeypatch.setattr(HurriedMemory, "index_in_background", lambda _: builds.append("started"))
    memory = HurriedMemory(story.sandbox.root)

    with pytest.raises(StillIndexingError):
        memory.brief_text(4000)
    assert builds == ["started"]

    story.sandbox.run("index")
    assert "Copy cached values" in memory.brief_text(4000)
