import json
import os
import socket
import subprocess
import sys

import pytest

from recall.stores.bmad.javascript import json_hash, sections, stringify
from tests.support import PASS, REPOSITORY

RECEIPTS = json.loads((REPOSITORY / "fixtures/bmad-plus/receipts.json").read_text())
OUTCOMES = ".bmad/memory/outcomes.ndjson"
PENDING = "observations/pending-accepted.json"
OBSERVE = ("observe", "--input", PENDING)


def reasons(shop):
    by_id = {row["id"]: row["reason"] and row["reason"].split(":")[0] for row in shop.json("outcomes")["results"]}
    return {name: by_id[receipt_id] for name, receipt_id in RECEIPTS.items()}


def bmad_files(shop):
    return {path: path.read_bytes() for path in shop.root.glob(".bmad*/**/*") if path.is_file()}


def lock_of(pid, host=None):
    return json.dumps({"pid": pid, "hostname": host or socket.gethostname(), "token": "t"})


def dead_pid():
    process = subprocess.Popen([sys.executable, "-c", "pass"])
    process.wait()
    return process.pid


def test_observe_appends_one_line_in_bmads_format_and_nothing_else(shop):
    before = bmad_files(shop)
    written = shop.json(*OBSERVE)["written"]

    before[shop.root / OUTCOMES] += (stringify(written) + "\n").encode()
    assert bmad_files(shop) == before
    assert list(written) == list(json.loads(shop.read(OUTCOMES).split("\n")[0]))
    assert written.pop("id") == json_hash(written)
    assert "accepted-current" in shop.standing("lock account failures").values()


def test_every_receipt_that_bmad_wrote_is_printed_again_byte_for_byte(shop):
    lines = shop.read(OUTCOMES).removesuffix("\n").split("\n")

    assert [stringify(json.loads(line)) for line in lines] == lines


def test_a_changed_check_script_withholds_its_entry(shop):
    shop.write("checks/banned.txt", "other\n")

    (withheld,) = shop.recall("tenant", ranking="evidence").withheld
    assert withheld.changed == ["checks/banned.txt"]


@pytest.mark.parametrize("damage", [lambda line: line[:-3], lambda line: line.replace("Jitter", "Noise")])
def test_what_a_damaged_line_superseded_stays_withheld(shop, damage):
    lines = shop.read(OUTCOMES).split("\n")
    shop.write(OUTCOMES, "\n".join([*lines[:2], damage(lines[2]), *lines[3:]]))

    verdicts = reasons(shop)
    assert verdicts["cache-ttl"] == "superseded"
    assert verdicts["cache-jitter"] == "unavailable-or-ineligible-source"
    assert verdicts["cache-keys"] is None


def test_what_a_damaged_line_contradicted_stays_withheld(shop):
    shop.replace(OUTCOMES, "Rounding once avoids drift.", "Rounding once")

    assert reasons(shop)["round-line"] == "contradictory"


def test_our_receipts_supersede_and_contradict_bmads_without_touching_its_files(shop):
    before = bmad_files(shop)
    scope = ("--scope", "src/billing/rounding")
    shop.json("prove", "Round only the invoice total", *scope, "--supersedes", RECEIPTS["round-line"][:8], "--", *PASS)
    shop.json("prove", "Read-through cache wrapper", *scope, "--contradicts", RECEIPTS["cache-keys"], "--", *PASS)

    verdicts = reasons(shop)
    assert [verdicts[name] for name in ("round-line", "round-total", "cache-keys")] == [
        "superseded",
        None,
        "contradictory",
    ]
    assert bmad_files(shop) == before


def test_a_bmad_receipt_never_names_one_of_ours(shop):
    ours = shop.json("prove", "One tax rate for now", "--scope", "src/auth", "--", *PASS)["written"]["id"]
    shop.write(PENDING, json.dumps(json.loads(shop.read(PENDING)) | {"supersedes": [ours]}))

    assert "not one of its own" in shop.refusal(*OBSERVE)


def test_a_live_nexus_lock_stops_observe_and_a_dead_one_is_left_alone(shop):
    shop.write(".bmad-plus/nexus/recovery.lock", lock_of(os.getpid()))
    assert "recovery.lock" in shop.refusal(*OBSERVE)

    lock = shop.write(".bmad-plus/nexus/recovery.lock", lock_of(dead_pid()))
    shop.json(*OBSERVE)
    assert lock.exists()


def test_a_dead_writers_lock_is_recovered(shop):
    lock = shop.write(".bmad/memory/writer.lock", lock_of(dead_pid()))
    shop.json(*OBSERVE)

    assert not lock.exists()


@pytest.mark.parametrize("host", [None, "elsewhere"])
def test_a_lock_that_may_be_live_is_respected(shop, host):
    text = lock_of(dead_pid() if host else os.getpid(), host)
    shop.write(".bmad/memory/writer.lock", text)

    assert "writer.lock" in shop.refusal("write", "--agent", "builder")
    assert shop.read(".bmad/memory/writer.lock") == text


@pytest.mark.parametrize("ending", ["", "\n", "\n\n---\n", "\n```\ncode\n```", "\r\n"])
def test_remember_keeps_the_hash_of_the_section_above(shop, ending):
    path = ".agents/memory/patterns.md"
    shop.write(path, shop.read(path).rstrip() + ending)
    before = [section.text_hash() for section in sections(shop.read(path))]
    shop.remember("Fence it", "### not a heading\n```\n### nor this\n```", type="pattern")

    assert [section.text_hash() for section in sections(shop.read(path))][:-1] == before


def test_remember_does_not_repeat_a_heading_that_a_bmad_receipt_rests_on(shop):
    assert "another title" in shop.refusal("remember", "pattern", "Compare auth tokens in constant time", "--body", "x")


def test_remember_warns_of_bmads_size_limit(project):
    project.write_lessons("### Long\n" + ("word " * 20 + "\n") * 20_760)

    (warning,) = project.json("remember", "lesson", "One more", "--body", "word " * 200)["warnings"]
    assert "past BMAD+'s limit of 2,097,152" in warning


def test_portfolio_scope_reads_the_given_folders_memory(shop, tmp_path):
    (tmp_path / "studio/memory").mkdir(parents=True)
    (tmp_path / "studio/memory/lessons.md").write_text("### Tenants share nothing\nNot even a cache.\n")

    found = shop.json("recall", "tenant", "--scope", "portfolio", "--portfolio", tmp_path / "studio", "--agent", "x")
    assert {hit["project"] for hit in found["results"]} == {"shop", "studio"}
    assert "Tenants share nothing" not in shop.titles("tenant")
