"""After any appends and edits, the index holds what a full cut gives, though it often cut only the end."""

import random
import re
from functools import partial

import pytest

from indexer.appends import appended_entries, find_gaps
from indexer.base.storage import signature
from indexer.entries import markdown_entries, short_id
from indexer.lexical import files
from indexer.lexical.index import LexicalIndex
from indexer.markdown import independent
from indexer.passages import analyse_entry
from indexer.sources import SourceFile

FILE = "notes.md"
HEADS = [
    *("", "# Lessons\n", "# Lessons\n\nWhat went wrong, newest last.\n", "# Cache design\n\nIt has two tiers.\n"),
    *("---\nstatus: deprecated\nglobs: src/*\ndate: 2025-03-04\n---\n# Notes\n", "---\ntitle: Open\n", "# ADR-1\n"),
    *("# Lessons\n\n- Owner: ops\n\nAsk first.\n\n- Team: web\n\nThen act.\n", "# Lessons\n\n## Build\n"),
    *("# Lessons\n\n```\n", "# Lessons\n\n<!-- open\n", "# Notes\n\nKept by the web team.\n"),
]
ODD_TITLES = ["Cache", "Decision", "Context", "Format", "Status", "<title>", "2026-01-05", "ADR-7 Use queues"]
ODD_LINES = [
    *("", "Some text.", "# One", "## Two", "## Decision", "  ### Indented", "###", "#### Why", "Heading\n===", "---"),
    *("```", "```py", "```\ncode\n```", "```\n## Example\n```", "~~~", "- ```", "``` <!-- mem:of 0a0a0a -->"),
    *("<!--", "-->", "a --> b", "<!-- note -->", "- An item that says enough to stand alone.", "| a | b |\n|---|---|"),
    *("- Owner: ops", "- Team: web", "- **Status**: superseded", "Supersedes: 000000000001", "password: hunter2hunter"),
    *("| password |\n|---|\n| `hunter2hunter` |", "<<<<<<< ours", "=======", ">>>>>>> theirs", "Été, 日本語 😀"),
]


class Author:
    """Writes a log that is mostly tidy, so that its oddities meet long runs of plain sections."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.is_marking = self.random.random() < 0.5
        self.titles, self.ids = [], []

    def chance(self, share):
        return self.random.random() < share

    def title(self, oddness):
        if self.chance(oddness):
            return self.random.choice(self.random.choice([self.titles[:3] or ODD_TITLES, ODD_TITLES]))
        self.titles.append(f"2026-01-05 — Rule {len(self.titles)} holds")
        return self.titles[-1]

    def marker(self, oddness):
        self.ids.append(f"{len(self.ids):012x}")
        taken = [*self.ids, *(short_id(FILE, title, n) for title in self.titles[:3] + ODD_TITLES for n in "12")]
        return f"<!-- mem:id {self.random.choice(taken) if self.chance(oddness / 2) else self.ids[-1]} -->"

    def section(self, oddness):
        self.is_marking ^= self.chance(0.08)
        lines = ["", f"### {self.title(oddness)}", self.random.choice(["It is so.", "- Owner: ops", "- Team: web"])]
        lines += [self.marker(oddness)] if self.is_marking else []
        while self.chance(oddness):
            lines.insert(self.random.randint(2, len(lines)), self.random.choice(ODD_LINES))
        return "\n".join(lines) + "\n"

    def log(self):
        oddness = self.random.choice([0, 0.02, 0.1])
        return self.random.choice(HEADS) + "".join(self.section(oddness) for _ in range(30))

    def addition(self):
        if self.chance(0.2):
            return self.random.choice(ODD_LINES) + self.random.choice(["\n", ""])
        return "".join(self.section(0.3) for _ in range(self.random.randint(1, 2)))

    def edited(self, text):
        lines = text.split("\n")
        at = self.random.randrange(len(lines))
        lines[at : at + self.random.randint(0, 2)] = [self.random.choice(ODD_LINES)]
        return "\n".join(lines)


def read(label, text, warnings, *, h3_entries):
    return markdown_entries(label, text, "note", h3_entries=h3_entries, warnings=warnings)


@pytest.mark.parametrize("h3_entries", [False, True])
def test_appended_entries_are_those_of_a_full_cut(h3_entries):
    cut, short_cuts = partial(read, FILE, warnings=[], h3_entries=h3_entries), 0
    for seed in range(250):
        author = Author(seed)
        text = author.log()
        entries = cut(text)
        gaps = find_gaps(text, entries)
        for _ in range(5):
            length, text = len(text), text + author.addition()
            ids = {entry.id for entry in entries}
            added = appended_entries(cut, text, length, gaps, ids.__contains__) if gaps else None
            whole = cut(text)
            if added is None:
                gaps = find_gaps(text, whole)
            else:
                assert entries + added == whole, f"seed {seed}"
                short_cuts += bool(added)
            entries = whole
    assert short_cuts > 100


class Log:
    """A file and its index. It notes the size of each text that was cut."""

    def __init__(self, folder, h3_entries):
        self.path, self.index, self.h3_entries = folder / FILE, LexicalIndex(folder / "index"), h3_entries
        self.sizes = []

    def read(self, label, text, warnings):
        self.sizes.append(len(text))
        return read(label, text, warnings, h3_entries=self.h3_entries)

    def check(self, text, newline="\n"):
        self.sizes.clear()
        self.path.write_text(text, encoding="utf-8", newline=newline)
        snapshot = self.index.sync([SourceFile(FILE, str(self.path), signature(self.path.stat()), self.read)])
        warnings = []
        whole = read(FILE, text, warnings, h3_entries=self.h3_entries)
        assert sorted(snapshot.entries()) == sorted(whole)
        assert snapshot.warnings == warnings
        assert snapshot.total_length == sum(analyse_entry(entry).length for entry in whole)


@pytest.mark.parametrize("seed", range(12))
def test_the_index_follows_appends_and_edits(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(files, "_LARGE_TEXT", 0)
    author, log = Author(seed), Log(tmp_path, h3_entries=seed % 2 == 0)
    text = author.log()
    for _ in range(12):
        log.check(text, "\r\n" if author.chance(0.3) else "\n")
        text = (author.edited(text) if author.chance(0.25) else text) + author.addition()


@pytest.mark.parametrize("h3_entries", [False, True])
@pytest.mark.parametrize("marker", ["", "<!-- mem:id {:012x} -->\n"])
def test_only_the_end_of_a_large_log_is_cut_again(tmp_path, h3_entries, marker):
    def section(number):
        return f"\n### 2026-01-05 — Rule {number} holds\n{'It is so. ' * 50}\n{marker.format(number)}"

    log = Log(tmp_path, h3_entries)
    text = "# Lessons\n\n### 2026-01-04 — The first rule\nIt is so.\n" + "".join(map(section, range(500)))
    log.check(text)
    for addition in ("\n### 2026-01-06 — By hand\nSo.\n", "\n### Marked\n```\nx\n```\n<!-- mem:id 00000000aaaa -->\n"):
        text += addition
        log.check(text)
        assert max(log.sizes) < 2000
    text += section(250) * 2  # A title that is in a gap only numbers the id on. A marker makes the entry a copy.
    log.check(text)
    assert (max(log.sizes) == len(text)) == bool(marker)


def test_the_short_cut_for_plain_sections_agrees_with_the_scan(monkeypatch):
    chance = random.Random(1)
    pieces = [*ODD_LINES, *["\n"] * 30, *"`~<>-=# \t\ufeff", "<!-- mem:id 0123456789ab -->"]
    endings = ["\n", "\n<!-- mem:id 0123456789ab -->\n\n"]
    sections = [f"### A{''.join(chance.choices(pieces, k=4))}{chance.choice(endings)}" for _ in range(5000)]
    assert sum(bool(independent._PLAIN_SECTION.fullmatch(section)) for section in sections) > 1000
    quick = list(map(independent.independent_kind, sections))
    monkeypatch.setattr(independent, "_PLAIN_SECTION", re.compile("(?!)"))
    assert list(map(independent.independent_kind, sections)) == quick
