"""What an entry's own text does to its standing: statuses, copies, formatters and conflicts."""

import pytest

from indexer.base.errors import MemError
from recall import Memory
from tests.support import PASS

LESSONS = ".agents/memory/lessons.md"
CURRENT = "accepted-current"


def proved(project, title="Round prices once", body="Round *once*, to 2 places.", **options):
    project.write("price.py", "CENTS = 2\n")
    entry = project.remember(title, body, **options)
    Memory(project.root).prove(entry, command=PASS, scope=["price.py"])
    return entry


def section(project):
    return "\n###" + project.read(LESSONS).rpartition("\n###")[2]


def findings(project):
    return [f"{finding.message} {finding.remedy}" for finding in Memory(project.root).health().findings]


def test_a_retired_entry_is_found_but_is_no_advice(project):
    entry = proved(project, fields=[("Status", "Rejected")])
    assert project.standing("prices") == {entry: "retired"}
    [hit] = project.json("recall", "prices")["results"]
    assert (hit["standing"], hit["status"], hit.get("superseded")) == ("retired", "Rejected", None)
    assert project.json("recall", "--path", "price.py")["results"] == []
    assert "Round prices" not in project.run("brief").stdout
    assert findings(project) == []


def test_copies_are_one_entry_and_a_difference_is_named(project):
    entry = proved(project)
    original, copy = project.read(LESSONS), section(project)
    project.write(LESSONS, original + copy.replace("*once*", "_once_"))
    assert (project.standing("prices"), findings(project)) == ({entry: CURRENT}, [])
    project.write(LESSONS, original + copy.replace("2 places", "3 places"))
    assert project.standing("prices") == {entry: CURRENT}
    assert "their texts differ" in findings(project)[0]


def test_a_copy_in_another_file_is_the_same_hit(project):
    proved(project)
    project.write(".agents/memory/more.md", section(project).replace("2 places", "3 places"))
    assert len(project.recall("prices").results) == 1
    assert "their texts differ" in findings(project)[0]


def test_a_new_entry_with_a_borrowed_marker_is_not_lost(project):
    entry = proved(project)
    project.write(
        LESSONS, f"{project.read(LESSONS)}\n### Tare the scales\nAfter every tray.\n<!-- mem:id {entry} -->\n"
    )
    assert project.titles("scales") == ["Tare the scales"]


def test_layout_keeps_a_receipt_and_a_changed_number_does_not(project):
    entry = proved(project)
    project.replace(LESSONS, "*once*, to", "_once_,\nto")
    assert project.standing("prices") == {entry: CURRENT}
    project.replace(LESSONS, "2 places", "3 places")
    assert project.standing("prices") == {entry: "stale-memory-section"}


def test_a_text_that_no_receipt_holds_is_found_in_history(project):
    entry = proved(project, body="|a|b|\n|-|-|\n|1|2|\n\n" + "Long. " * 3000)
    project.commit()
    project.replace(LESSONS, "|a|b|", "| a | b |")
    assert project.standing("prices") == {entry: CURRENT}


def test_a_hand_written_entry_keeps_its_receipt_when_its_title_is_formatted(project):
    project.write("price.py", "CENTS = 2\n")
    project.write_lessons("### Round prices *once*\nNever *twice*.\n")
    Memory(project.root).prove(project.recall("prices").results[0].id, command=PASS, scope=["price.py"])
    project.write_lessons("### Round prices _once_\n\nNever _twice_.\n")
    assert (list(project.standing("prices").values()), findings(project)) == ([CURRENT], [])


def test_whole_entries_in_a_conflict_keep_their_verdicts(project):
    first = proved(project)
    start = project.read(LESSONS)
    ours, our_text = proved(project, "Prices are cents"), section(project)
    theirs, their_text = proved(project, "Prices have a currency"), section(project)
    project.write(LESSONS, f"{start}<<<<<<< HEAD{our_text}||||||| base\nOld.\n======={their_text}>>>>>>> topic\n")
    assert project.standing("prices") == dict.fromkeys([first, ours, theirs], CURRENT)
    [finding] = [finding for finding in findings(project) if "recurs" not in finding]
    assert f"{LESSONS}:{len(start.splitlines()) + 1} holds an unresolved merge conflict" in finding


def test_nothing_advises_reaffirming_a_conflict(project):
    entry = proved(project, body="Round once.")
    project.replace(LESSONS, "Round once.", "<<<<<<< HEAD\nRound once.\n=======\nRound twice.\n>>>>>>> topic")
    assert project.standing("prices") == {entry: "unavailable-or-ineligible-source"}
    assert "merge conflict" in project.recall("prices").warnings[0]
    assert not any("reaffirm" in finding for finding in findings(project))
    with pytest.raises(MemError, match="merge conflict"):
        Memory(project.root).prove(entry, command=PASS, scope=["price.py"])


@pytest.mark.parametrize("fence", ["```\n", ""])
def test_a_lesson_about_merges_is_no_conflict(project, fence):
    entry = proved(project, body=f"{fence}<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic\n{fence}")
    assert (project.standing("prices"), findings(project)) == ({entry: CURRENT}, [])


@pytest.mark.parametrize("count", [0, 1, 2, 3, 5])
def test_a_union_merge_keeps_like_entries_whole(project, count):
    fields = [(f"Field {number}", "same") for number in range(count)]
    project.remember("Start")
    project.commit()
    texts = set()
    for branch in ("ours", "theirs"):
        project.git("checkout", "-q", "-b", branch, "main")
        project.remember(f"Prices of {branch}", "Same.", fields=fields)
        texts.add(project.recall("prices").results[0].text)
        project.commit()
    project.git("merge", "-q", "--no-edit", "ours")
    assert {hit.text for hit in project.recall("prices").results} == texts
