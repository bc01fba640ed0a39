"""Each shape of memory file gives the entries that a person would count."""

import pytest

from indexer.markdown import Cut, cut, split_frontmatter


def titles(text, **options):
    return [entry.title for entry in cut(text, **options)]


SHAPES = {
    "h2 with fields": (
        "## Queue\n- **Context**: mail was slow.\n- **Decision**: queue it.\n\n## Empty\n\n"
        "## ADR-02: Plain SQL\n**Decision:** no ORM.\n\n**Why:** few tables.\n",
        ["Queue", "ADR-02: Plain SQL"],
    ),
    "translated fields": (
        "## 缓存\n- 场景：登录很慢，需要等待很久。\n- 做法：加缓存。\n"
        "## 队列\n- 场景：邮件很慢，需要等待很久。\n- 做法：加队列。\n",
        ["缓存", "队列"],
    ),
    "h2 with prose": ("## Ports\nUse 7001.\n\n## Clocks\nUse UTC.", ["Ports", "Clocks"]),
    "h1 entries": ("# Ports\nUse 7001.\n\n# Clocks\nUse UTC.", ["Ports", "Clocks"]),
    "flat bullets": ("# Lessons\n- Pin it\n  - always\n- Seed last", ["Pin it", "Seed last"]),
    "grouped bullets": (
        "## Build\n* **Pin gcc**:\n  * Output changes.\n* [2025-04-01 18:36] Cache on.\n"
        "## Tests\n* **Offline:** use fixtures.\n",
        ["Pin gcc", "Cache on.", "Offline"],
    ),
    "topics": ("## Model\n- Size: small\n- Width: 384\n## Search\n- Limit: 5\n", ["Model", "Search"]),
    "steps": ("## Release\n1. Tag the commit.\n2. Push the tag.\n", ["Release"]),
    "h3 under groups": (
        "## Db\n### Close pools\nIt hung.\n### Use UTC\nIt drifted.\n",
        ["Close pools", "Use UTC"],
    ),
    "h2 with parts": (
        "## Checkout\n### Context\nSlow.\n### Decisions\n- One page.\n"
        "## Search\n### Context\nPoor.\n### Decisions\n- Stem.\n",
        ["Checkout", "Search"],
    ),
    "runs of parts": (
        "# Decision Log\nThis file records decisions.\n2025-04-01 09:00 - Log of updates made.\n\n*\n\n"
        "## Decision\n*\n## Rationale\n*\n"
        "## Decision\n* [2025-04-01] Drop YAML.\n## Rationale\n* Unused.\n---\n"
        "## Decision\n* Retry.\n## Rationale (short)\n* Loss.\n[2025-05-01 10:00] - Moved the header.\n",
        ["Drop YAML.", "Retry.", "Moved the header."],
    ),
    "tables": (
        "## Storage\n| Id | What | Why |\n|---|---|---|\n| D-01 | SQLite | Small |\n| D-XXX | ... | |\n",
        ["SQLite"],
    ),
    "table in an entry": (
        "## 2026-01-05 — Limits\n| a | b |\n|---|---|\n| c | d |\n",
        ["2026-01-05 — Limits"],
    ),
    "pipe lines": (
        "Format: [date] | slip\n\n[2026-05-01] | CORS | list\n[2026-05-02] | Hang | wait\n",
        ["CORS", "Hang"],
    ),
    "links": ("- [Commits](a.md) — short\n- [Retries](b.md): never\n", ["Commits", "Retries"]),
    "adr": ("# Use a queue\n## Context\nSlow.\n## Decision\nQueue it.\n", ["Use a queue"]),
    "underlined adr": ("Queue\n=====\n\nProblem\n-------\nSlow.\n\nProposal\n--------\nQueue.\n", ["Queue"]),
    "rule under text": ("## Ports\n\nUse 7001\n---\n## Clocks\nUTC.\n", ["Ports", "Clocks"]),
    "unclosed fence": ("### A\n```sh\nmake\n\n### B\n```sh\nls\n```\n### C\nText.\n", ["A", "B", "C"]),
    "unclosed bare fence": ("### A\n```\nmake\n\n### B\n```\nls\n```\n### C\nText.\n", ["A", "B", "C"]),
    "unclosed comment": ("### A\n<!-- oops\n### B\nx --> y\n### C\nText.\n<!-- ok -->\n", ["A", "B", "C"]),
    "commented entry": ("<!--\n### Old\nText.\n<!-- mem:id 1 -->\n-->\n### New\nText.\n", ["New"]),
    "template": ("# Log\n## Format\n```\n### YYYY-MM-DD — <title>\n```\n<!-- below -->\n(none yet)\n", []),
    "fenced template": ("# Log\n```\n### Title\nText.\n<!-- mem:id 1 -->\n```\n", []),
    "bare template": ("# Log\n### YYYY-MM-DD — <title>\n- **Status**: active\n## Open\n- None\n", []),
    "instructions": ("# Log\n- Add one entry per decision.\n- Never delete an entry.\n", []),
    "format as a subject": ("## Format\nRun ruff.\n## Tests\nRun pytest.\n", ["Format", "Tests"]),
    "empty": ("", []),
}


@pytest.mark.parametrize("h3_entries", [False, True])
@pytest.mark.parametrize("shape", SHAPES)
def test_shapes(shape, h3_entries):
    text, expected = SHAPES[shape]
    assert titles(text, h3_entries=h3_entries) == expected


def test_a_heading_entry_in_full():
    body = "- **Status**: `active`\n\n#### Why\nIt hung."
    text = f"# Log\n## Week of 2026-02-02\n###  Close pools \n{body}\n\n---\n"
    assert cut(text, h3_entries=True) == [
        Cut(
            3,
            7,
            "Close pools",
            f"Close pools\n{body}",
            body,
            "Week of 2026-02-02",
            "2026-02-02",
            "active",
            None,
            None,
        )
    ]


def test_a_row_in_full():
    text = "| Date | Choice | Status |\n|-|-|-|\n| 2026-01-05 | a \\| b | Done |\n"
    shown = "Date: 2026-01-05\nChoice: a | b\nStatus: Done"
    assert cut(text) == [
        Cut(3, 3, "a | b", shown, "Date: 2026-01-05\nStatus: Done", "", "2026-01-05", "Done", None, None)
    ]


def test_a_note_in_full():
    text = '---\nname: dry-run\ndescription: "Print first"\nmetadata: \n  type: feedback\n---\n- One.\n- Two.\n'
    body = "Print first\n- One.\n- Two."
    assert cut(text) == [Cut(1, 8, "dry-run", f"dry-run\n{body}", body, "", None, None, "feedback", None)]


def test_an_adr_gives_its_date_status_and_type():
    [entry] = cut("# 7. Queue\nDate: 2019-05-01\n## Status\n\nSuperseded by 12\n## Decision\nQueue it.\n")
    assert (entry.date, entry.status, entry.type) == ("2019-05-01", "Superseded by 12", "decision")


def test_a_typed_log_takes_the_date_of_its_file():
    found = cut("topic: A: b\nupdated: 2026-07-01T09:30\n---\n- (decision) Keep.\n- (event) Done.\n")
    assert [(entry.title, entry.type, entry.date) for entry in found] == [
        ("Keep.", "decision", "2026-07-01"),
        ("Done.", "event", "2026-07-01"),
    ]


def test_a_numbered_file_is_one_record():
    text = "# Queue\n## Why not threads\nThey leak.\n## Costs\nA broker.\n"
    assert titles(text, name="0007-queue.md") == ["Queue"]
    assert titles(f"# Exported\n\n{text}", name="0007-queue.md") == ["Exported"]
    assert titles(text, name="2026-01-05.md") == ["Why not threads", "Costs"]


def test_every_h3_counts_where_h3_is_the_convention():
    text = "# Log\nAbout cash.\n### Same\n### Same\n## Money\nAbout cash.\n### Same\nText.\n"
    assert [entry.line for entry in cut(text, h3_entries=True)] == [3, 4, 7]


def test_an_h2_entry_survives_an_h3_appended_to_it():
    text = "## Ports\nUse 7001.\n## Clocks\nUse UTC.\n### Pools\nClose them.\n"
    assert titles(text, h3_entries=True) == ["Ports", "Clocks", "Pools"]


def test_prose_is_kept_unless_it_only_introduces():
    assert titles("Each entry in the cache lives an hour.", name="cache.md") == ["cache.md"]
    assert titles("# Notes\nWe ship on Tuesdays.\n## Undo\nRevert.\n") == ["We ship on Tuesdays.", "Undo"]
    assert titles("- Tag the commit first.\n\nNo rules.\n") == ["Tag the commit first.", "No rules."]
    assert titles("# Notes\nLessons from shipping.\n## Undo\nRevert.\n") == ["Undo"]


@pytest.mark.parametrize(
    ("heading", "date"),
    [
        ("[2026-03-02T02:34:03Z] A", "2026-03-02"),
        ("A (2026-07-05/06)", "2026-07-05"),
        ("L-004 2026-09 [open]", "2026-09"),
        ("Feb 2, 2026: A", "2026-02-02"),
        ("1:56 pm on 8 May, 2023", "2023-05-08"),
        ("2026年3月2日 A", "2026-03-02"),
        ("2/27/2025 A", "2025-02-27"),
        ("3/4/2025 A", None),
        ("2026-02-30 A", None),
        ("Port 2026", None),
    ],
)
def test_dates(heading, date):
    assert [entry.date for entry in cut(f"### {heading}\nText.")] == [date]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\na: no\nb: 1.10\nc: 12:30\n---\nText", ({"a": "no", "b": "1.10", "c": "12:30"}, 5)),
        ("---\ntitle: Cache: warm\ntags: [a\n---\n", ({"title": "Cache: warm", "tags": "[a"}, 4)),
        ("a: 1\nb: 'it''s'\n---\n", ({"a": "1", "b": "it's"}, 3)),
        ("---\ntags:\n  - a\n  - b\nd: >\n  x: y\n  z\n---\n", ({"tags": "a, b", "d": "x: y z"}, 8)),
        ("---\nJust prose.\n---\n", ({}, 0)),
        ("---\na: never closed\n", ({}, 0)),
    ],
)
def test_frontmatter(text, expected):
    assert split_frontmatter(text) == expected
