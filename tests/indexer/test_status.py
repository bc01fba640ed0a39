import pytest

from indexer.entries import markdown_entries


def ending(text, front=""):
    front = f"---\n{front}\n---\n" if front else ""
    [entry] = markdown_entries(
        "docs/0001-carts.md", f"{front}# Store carts in cookies\n{text}\n\nCarts live there.\n", ""
    )
    return entry.ending


@pytest.mark.parametrize(
    "text",
    [
        "## Status\nAccepted\n\nSuperseded by ADR 9",
        "## Status\n\nAccepted\n\nSuperseded by [9. Use Redis](0009-redis.md)",
        "## Status\n- 2024-01-01 Accepted\n- 2025-01-01 Superseded by ADR 9",
        "Status: ~~Accepted~~ Superseded by ADR 9",
        "Status: Accepted, superseded by ADR 9",
        "| Field | Value |\n|---|---|\n| Status | Superseded |",
        "| Status | Superseded |\n|---|---|\n| Date | 2026-01-01 |",
        "| Status | Superseded |",
        "| Status | Date |\n|---|---|\n| Superseded | 2026-01-01 |",
        "| | |\n|---|---|\n| **Status** | Accepted |\n| **Superseded by** | ADR 9 |",
        "Status: Accepted\nSuperseded by: ADR 9",
        "- **Status:** Deprecated\n- **Superseded-by:** ADR 9",
        "> **Superseded by ADR 9.**",
        "Statut : Remplacé par ADR 9",
        "Estado: Reemplazado por ADR 9",
        "Status: Ersetzt durch ADR 9",
        "Статус: Заменено ADR 9",
        "状态：已被取代",
        "状态：已被 ADR 9 取代",
        "ステータス: ADR 9 により置き換え",
        "상태: 대체됨",
    ],
)
def test_spellings_of_superseded(text):
    assert ending(text) == "superseded"


@pytest.mark.parametrize(
    "text",
    [
        "Status: Rejected",
        "**Status**: ❌ Deprecated",
        "## Status\nWithdrawn",
        "Status: Accepted → Obsolete",
        "状态：已废弃",
    ],
)
def test_spellings_of_retired(text):
    assert ending(text) == "retired"


@pytest.mark.parametrize(
    "text",
    [
        "Status: Accepted\nSupersedes ADR 2",
        "## Status\nAccepted\n\nSupersedes ADR 2",
        "## Status\nAccepted\n\nRejected options are listed below.",
        "## Status\nAccepted\n\nThe old cart was superseded by this one.",
        "Status: Accepted\nSuperseded by: N/A",
        "Status: Accepted\nSuperseded by: —",
        "Status: ~~Rejected~~ Accepted",
        "Status: Superseded in part by ADR 9",
        "Status: Accepted\n## Options\n### Redis\nStatus: Rejected",
        "| Option | Status |\n|---|---|\n| Redis | Rejected |",
        "Sessions were superseded by cookies.",
        "```\nStatus: Rejected\n```",
        "状态：已接受，取代 ADR 2",
    ],
)
def test_what_leaves_an_entry_live(text):
    assert ending(text) == ""


@pytest.mark.parametrize(
    ("front", "right"),
    [
        ("superseded_by: 0009", "superseded"),
        ("status: accepted\nsupersededBy: [ADR-9]", "superseded"),
        ("status: stale", "retired"),
        ("status: accepted\nsuperseded_by:", ""),
        ("status: accepted\nsuperseded_by: null", ""),
        ("superseded_by: []\nsupersedes: 0002", ""),
    ],
)
def test_frontmatter(front, right):
    assert ending("", front) == right


@pytest.mark.parametrize(
    ("title", "right"),
    [
        ("[OBSOLETE] Pin the old linker", "retired"),
        ("2026-01-01 — [stale] Pin the old linker", "retired"),
        ("Pin the old linker (deprecated)", "retired"),
        ("Replace the (deprecated) linker", ""),
        ("Read from the primary (stale reads)", ""),
        ("Rejected uploads are retried", ""),
    ],
)
def test_tags_in_titles(title, right):
    [entry] = markdown_entries("lessons.md", f"### {title}\nIt links.\n", "", h3_entries=True)
    assert entry.ending == right
