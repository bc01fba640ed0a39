"""Entries that release 1.0 proved or superseded keep their ids and verdicts, though their files are now cut otherwise.

Release 1.0 itself made `fixtures/cut-by-1.0`, and listed the standings in the JSON file beside it.
"""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from recall import Memory

FIXTURE = Path(__file__).parents[3] / "fixtures/cut-by-1.0"
JUDGED = json.loads(FIXTURE.with_name("cut-by-1.0.json").read_text(encoding="utf-8"))


@pytest.fixture
def bakery(tmp_path):
    root = shutil.copytree(FIXTURE, tmp_path / "bakery")
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Start"]):
        subprocess.run(["git", *command], cwd=root, check=True)
    return root


def listed(root):
    return Memory(root).entries()


def judged(root):
    return {hit.id: [hit.ref, hit.standing] for hit in listed(root) if hit.standing != "unverified"}


def test_ids_and_verdicts_hold_in_a_fresh_cache_a_warm_one_and_a_clone(bakery):
    subprocess.run(["git", "clone", "-q", bakery, bakery.with_name("clone")], check=True)
    assert judged(bakery) == judged(bakery) == judged(bakery.with_name("clone")) == JUDGED


def test_the_rest_of_such_a_file_is_still_there_once(bakery):
    text = "\n".join(hit.text for hit in listed(bakery))
    for words in ("scaled twice", "customer uploads", "cake page", "No font found", "No link found", "blocks the till"):
        assert text.count(words) == 1, words


def test_receipts_that_arrive_later_bring_their_entries_back(bakery):
    evidence = bakery / ".agents/memory/evidence"
    aside = evidence.rename(bakery.with_name("aside"))
    assert "Thumbnails come out blurry" in [hit.ref for hit in listed(bakery)]
    aside.rename(evidence)
    assert judged(bakery) == JUDGED


def test_an_edited_fragment_keeps_its_id_and_goes_stale(bakery):
    assert judged(bakery) == JUDGED
    file = bakery / "docs/blurry.md"
    file.write_text(file.read_text().replace("Scale once", "Scale twice"))
    changed = {key: value for key, value in judged(bakery).items() if value != JUDGED[key]}
    assert list(changed.values()) == [["Guidance", "stale-memory-section"]]
