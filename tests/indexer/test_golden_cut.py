"""Receipts and links name entries by id and hash, so a change to the cutter must not move them unnoticed."""

import json
from pathlib import Path

import pytest

from indexer.entries import markdown_entries

GOLDEN = json.loads((Path(__file__).parent / "golden_cut.json").read_text(encoding="utf-8"))


def cut_of(file, text, h3_entries):
    entries = markdown_entries(file, text, "note", h3_entries=h3_entries)
    return [
        [e.id, e.line, e.end_line, e.title, e.type, e.date, e.status, e.text_hash[:16], e.body_hash] for e in entries
    ]


@pytest.mark.parametrize("case", GOLDEN, ids=range(len(GOLDEN)))
def test_a_file_gives_the_pinned_entries(case):
    assert cut_of(case["file"], case["text"], case["h3Entries"]) == case["entries"]
