"""A file is one document, a log of many entries, or a blank form."""

import pytest

from indexer.entries import markdown_entries
from indexer.markdown import cut
from indexer.scoring import Query
from indexer.unindexed import UnindexedCorpus

GUIDANCE = (
    "## Context\nThey blur.\n## Guidance\nScale once.\n## When to Apply\n- On any export of images.\n- On upload.\n"
)
ERROR = "### Summary\nIt broke.\n### Error\nNo glyph.\n### Remedy\nPin it.\n### Metadata\n- Tags: ci\n- By: me\n"
JAPANESE = "### 状況\n重い。\n### 決定事項\n外に置く。\n### 結果\n軽い。\n"
TIMERS, SCALES = "The oven timer loses a second an hour.", "Tare after every tray."

FILES = {
    "blurry.md": (f"---\ntitle: Thumbnails blur\ntags: [retina]\n---\n{GUIDANCE}", ["Thumbnails blur"]),
    "odd.md": ("---\ntitle: Jam\n---\n## The tray sticks when warm\nA.\n## Oil it every single week\nB.\n", ["Jam"]),
    "retry-patterns.md": ("---\ntitle: Retry patterns\n---\n## Problem\nA.\n## Solution\nB.\n", ["Retry patterns"]),
    "team.md": (
        "---\ntitle: Team lessons\ntags: [a]\n---\n## Ports\nUse 7001.\n## Clocks\nUTC.\n",
        ["Ports", "Clocks"],
    ),
    "dated.md": (
        "---\ntitle: Oven\n---\n## 2026-01-05 Hot\nA.\n## 2026-01-06 Cold\nB.\n",
        ["2026-01-05 Hot", "2026-01-06 Cold"],
    ),
    "forms.md": ("# Shop\n## Mail\n- **Why**: slow.\n## Carts\n- **Why**: lost.\n", ["Mail", "Carts"]),
    "payments.md": (
        "# Payments\n## Webhook retries need jitter\nA.\n## Refunds take two days\nB.\n",
        ["Webhook retries need jitter", "Refunds take two days"],
    ),
    "2026-02-03-till-outage.md": (
        "# Postmortem: tills offline\n## Timeline\n- 09:40 We renewed the certificate.\n## What went well\n- Cash.\n",
        ["Postmortem: tills offline"],
    ),
    "tills.md": (
        "# Tills offline\n## Timeline\n- We renewed it.\n## Action items\n- Add an alarm.\n",
        ["Tills offline"],
    ),
    "backend.md": ("# Backend\n## Build\n- Pin gcc.\n## Tests\n- Stay offline.\n", ["Pin gcc.", "Stay offline."]),
    "2026-02-10-use-queues.md": ("# Queue it\n## Why now\nIt is slow.\n## What we chose\nA queue.\n", ["Queue it"]),
    "2026-02-11.md": (
        "# 2026-02-11\n## Morning\n- We fixed the till.\n- Flour came.\n",
        ["We fixed the till.", "Flour came."],
    ),
    "2026-02-12-tuesday.md": (
        "# Tuesday\n- We fixed the till.\n- Flour came.\n",
        ["We fixed the till.", "Flour came."],
    ),
    "tests.mdc": ("---\ndescription: Tests\n---\n## Unit\n- Use no network at all.\n## Slow\n- Mark them.\n", ["Unit"]),
    "ovens.mdc": ("---\nalwaysApply: true\n---\n# Ovens\n1. Read the log.\n2. Then reset it.\n", ["Ovens"]),
    "lessons.mdc": ("---\nalwaysApply: true\n---\n- Pin gcc.\n- Stay offline.\n", ["Pin gcc.", "Stay offline."]),
    "dough-patterns.md": (
        "# Patterns\n## Rest it\n### WRONG (tears)\nRoll it.\n### CORRECT\nWait.\n## Salt it\nLast of all.\n",
        ["Rest it", "Salt it"],
    ),
    "ERRORS.md": (
        f"## [ERR-20260101-001] font\n{ERROR}## [ERR-20260102-001] link\n{ERROR}",
        ["[ERR-20260101-001] font", "[ERR-20260102-001] link"],
    ),
    "one/ERRORS.md": (
        f"# Errors\n## Status Definitions\n- Open means new.\n## [ERR-20260101-001] font\n{ERROR}",
        ["[ERR-20260101-001] font"],
    ),
    "decisions.md": (f"## ADR-001: 画像\n{JAPANESE}## ADR-002: 動画\n{JAPANESE}", ["ADR-001: 画像", "ADR-002: 動画"]),
    "sprints/decisions.md": ("## SP-12 Till\n### D-01 Cash\nA.\n### D-02 Cards\nB.\n", ["D-01 Cash", "D-02 Cards"]),
    "added/decisions.md": (
        f"## ADR-001: 画像\n{JAPANESE}### Never resize an image twice\nIt blurs.\n",
        ["ADR-001: 画像", "Never resize an image twice"],
    ),
    "template.md": (
        "# [Short title of the decision]\n## Status\n[Proposed | Accepted]\n## Context\nDescribe it.\n",
        [],
    ),
    "0000-template.md": ("# ADR 0000: Title\n## Context\nWhy.\n## Decision\nWhat.\n", []),
    "new.md": ("# {Title}\n## Context\n{What is the problem?}\n## Decision\nDescribe it.\n", []),
    "mail/template.md": (
        "# Mail templates need escaping\nDescribe no user in raw HTML.\n",
        ["Mail templates need escaping"],
    ),
    "notes.md": (
        "## How this works\n- Write one bullet for each thing you learn.\n- Keep every bullet under two lines.\n"
        "## Oven\n- Timers drift by a second.\n",
        ["Timers drift by a second."],
    ),
    "oven.md": ("## How it works\nA fan moves the air.\n## Trays\nOil them.\n", ["How it works", "Trays"]),
    "deploy.md": ("# How to deploy\n1. Tag\n\nUse the version.\n\n2. Push\n\nWait for CI.\n", ["How to deploy"]),
    "numbered/gotchas.md": (
        "# Gotchas\n## 1. Rest Every Dough\nOr:\n- It tears under the pin.\n- It shrinks in the oven.\n"
        "## 2. Ovens And Trays\n- Oil each tray on Mondays.\n## 3. Scales\nTwo:\n- Tare after every single tray.\n",
        ["1. Rest Every Dough", "Oil each tray on Mondays.", "Tare after every single tray."],
    ),
    "ja/gotchas.md": (
        f"# Gotchas\n## 1. 画像は外部に置く\n{JAPANESE}## 2. 動画も外部に置く\n{JAPANESE}",
        ["1. 画像は外部に置く", "2. 動画も外部に置く"],
    ),
    "grouped/gotchas.md": (
        "# Gotchas\n## 1. Ovens and trays\n### Timers drift\nA.\n### Trays stick\nB.\n",
        ["Timers drift", "Trays stick"],
    ),
    "checked/gotchas.md": (
        "# Gotchas\n## Closing\n- [ ] Turn off both of the ovens.\n- [x] Put the flour back on its shelf.\n",
        ["Closing"],
    ),
    "labelled/gotchas.md": (
        "# Gotchas\n## Trays\n- **The Snag**: They stuck.\n- **The Fix**: We oiled them.\n- **Takeaway**: Oil them.\n",
        ["Trays"],
    ),
    "bakery.md": (
        "## Lessons learned running the bakery\n- Timers drift.\n- Trays stick.\n",
        ["Timers drift.", "Trays stick."],
    ),
    "unused/gotchas.md": ("# Gotchas\n## Ovens\n*(Filled in as we go)*\n", []),
    "why.md": ("# Queue\n**Problem.** Mail is slow.\n\n**Fix.** Queue it.\n", ["Queue"]),
}


@pytest.mark.parametrize("file", FILES)
def test_a_file_gives_the_entries_that_a_person_would_count(file):
    text, expected = FILES[file]
    name = file.rpartition("/")[2]
    assert [entry.title for entry in cut(text, name=name, h3_entries=name == "decisions.md")] == expected


@pytest.mark.parametrize("heading", ["# Gotchas", "# Notes\n## Kitchen"])
@pytest.mark.parametrize("item", ["**{1}.** {2}", "{0}. {1}\n\n{2}", "- **{1}**\n\n{2}", "**{1}**\n\n{2}"])
def test_an_item_holds_its_own_paragraph_and_no_other(heading, item):
    text = f"{heading}\n{item.format(1, 'Timers drift', TIMERS)}\n\n{item.format(2, 'Scales need zeroing', SCALES)}\n"
    found = [(entry.title.rstrip("."), TIMERS in entry.text, SCALES in entry.text) for entry in cut(text)]
    assert found == [("Timers drift", True, False), ("Scales need zeroing", False, True)]


LEGEND = "## Severity Levels\n- `high`: It stops all the work.\n- `low`: It can wait for a while.\n"


@pytest.mark.parametrize(
    "text",
    [
        "# Errors\n\nFailures of tools and builds.\n\n---\n",
        "# ERRORS.md - Oven\n\nWishes and requests that are still open. Read this before new work.\n\n<!-- here -->\n",
        f"# Error Log\n\n> 记录构建失败\n\n{LEGEND}\n## Entries\n",
        "# Errors\n\nTool failures.\n\n## Entry Template\n```\n## [ERR-YYYYMMDD-XXX] tool\n```\n",
    ],
)
def test_a_log_has_no_entry_until_one_is_added(text):
    assert cut(text, name="ERRORS.md") == []
    used = cut(f"{text}\n## [ERR-20260101-001] font\n{ERROR}", name="ERRORS.md")
    assert [entry.title for entry in used] == ["[ERR-20260101-001] font"]


@pytest.mark.parametrize(
    "text",
    [
        "# Errors\n\nRestart nginx after certbot.\n\n---\n",
        "# Errors\n\nNever retry errors from nginx.\n\n---\n",
        "# Errors\n\nRunning log rotation twice kills nginx.\n## Ports\nUse 7001.\n",
        "# Errors\n\nNever restart nginx. Read this before a release.\n## Ports\nUse 7001.\n",
        "# Errors\n\nStaging puts nginx on port 7001. Read this before deploying.\n## Ports\nUse 7001.\n",
        "# Errors\n## Proxy\n*(nginx drops long headers)*\n## Ports\nUse 7001.\n",
        "# Errors\n\nMost errors are from nginx.\n\n---\n",
        "# Errors\n\nTool failures.\n\nRestart nginx after certbot.\n\n---\n",
        "# Errors\n\nTool failures.\n\n## Entries\n- Restart nginx after certbot.\n",
        "# Notes\n## Priorities\n- Speed: nginx comes before all else.\n## Ports\nUse 7001.\n",
        "# Notes\n## Priorities\n- Speed: nginx comes before all else.\n",
    ],
)
def test_a_real_entry_is_not_taken_for_a_description_or_a_legend(text):
    assert any("nginx" in entry.text for entry in cut(text, name="ERRORS.md"))


@pytest.mark.parametrize(
    "opening",
    [
        "A running log of what the bakery taught us.",
        "Sharp edges of the bakery. Read this before your first shift.",
        "_The following is a list of surprises._",
    ],
)
def test_prose_that_speaks_of_its_log_is_no_entry(opening):
    assert [entry.title for entry in cut(f"# Gotchas\n{opening}\n## Trays\nOil them.\n")] == ["Trays"]


FOREWORD = "Was wir für die Backstube festgelegt haben, mit den Gründen dafür und mit dem Preis, den es hatte. " * 4
EXAMPLE = "So sieht es aus:\n```markdown\n## D-00 Beispiel\nText.\n```\n"


@pytest.mark.parametrize(
    ("above", "is_entry"),
    [
        (FOREWORD, False),
        (FOREWORD * 2, True),
        (f"{FOREWORD}Never open the oven early.", True),
        (f"## Aufbau\n{EXAMPLE}", False),
        (f"## D-02 Aufbau\n{EXAMPLE}", True),
        (f"## Numbers need two digits\n{EXAMPLE}", True),
        ("## Aufbau\nSo sieht es aus:\n```markdown\n## Brot\n```\n", True),
    ],
)
def test_what_explains_a_log_of_numbered_entries_is_no_entry_in_any_language(above, is_entry):
    found = cut(f"# Entscheidungen\n{above}\n\n## D-01 Ofen\nEr bleibt.\n")
    assert [entry.title == "D-01 Ofen" for entry in found] == [False] * is_entry + [True]


@pytest.mark.parametrize("title", ["Ofen", "D-01 Ofen"])
def test_long_prose_in_a_memory_file_is_an_entry_whatever_is_appended(title):
    assert len(cut(f"# Entscheidungen\n{FOREWORD}\n\n### {title}\nEr bleibt.\n", h3_entries=True)) == 2


def test_a_source_can_overrule_the_guess():
    assert [entry.title for entry in cut("# Shop\n## Mail\nA.\n## Carts\nB.\n", shape="log")] == ["Mail", "Carts"]
    assert [entry.title for entry in cut("# Lessons\n- One.\n- Two.\n", shape="document")] == ["Lessons"]
    assert cut("\n", shape="document") == []


def test_a_document_is_found_by_its_name_and_frontmatter_and_its_hash_ignores_them():
    front = "symptoms: [fuzzy previews]\nroot_cause: downsampling\napplies_when:\n  - galleries\naliases: [softpics]\n"
    [entry] = markdown_entries("docs/kiosk-freeze.md", f"---\ntitle: Scale once\n{front}draft: false\n---\nText.\n", "")
    [bare] = markdown_entries("docs/a.md", "---\ntitle: Scale once\n---\nText.\n", "")
    assert entry.text_hash == bare.text_hash
    corpus = UnindexedCorpus([entry])
    words = ["fuzzy", "downsampling", "galleries", "softpics", "kiosk", "false", "symptoms"]
    assert [word for word in words if Query(word, [corpus]).search(corpus, 1)] == words[:5]
