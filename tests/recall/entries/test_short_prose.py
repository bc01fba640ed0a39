"""Text that a person wrote is found, or its absence is explained."""

import pytest

from recall.entries.view import open_view
from recall.project.root import Project
from recall.upkeep.health import check_health

ITEMS = "- Tag the commit before the release.\n- Push the tag after the build.\n"


@pytest.mark.parametrize("name", ["lessons.md", "notes.md"])
@pytest.mark.parametrize(
    "text",
    [
        "# Lessons\n\nRestart nginx\n",
        "# Lessons\n\n<!-- Add some -->\nFirewall rules break nginx.\n",
        "# Lessons\n\nThis file records our quirks. Restart nginx after certbot.\n",
        "# Lessons\n\nThis file records that nginx hangs on Mondays.\n",
        "# 教训\n\n先重启 nginx\n",
        "# Never reload nginx\n",
        "# Lessons\n\nNever reload nginx.\n\n### Pools\nClose them.\n",
        f"# Lessons\n\nThis file records our quirks.\nNever reload nginx.\n\n{ITEMS}",
        f"Restart nginx first\n\n{ITEMS}",
        f"The nginx rules are in Terraform.\n\n{ITEMS}",
        f"# Lessons\n\nBefore touching nginx:\n\n{ITEMS}",
    ],
)
def test_short_prose_is_found_before_and_after_an_entry_is_added(project, name, text):
    project.write(f".agents/memory/{name}", text)
    found = project.titles("nginx")
    project.remember("Seed last")

    assert found
    assert project.titles("nginx") == found


@pytest.mark.parametrize("header", ["This file records what we learned.", "Lessons learned in this project."])
def test_a_bare_header_is_no_entry_and_health_says_so(project, header):
    project.write_lessons(f"# Lessons\n\n{header}\n")
    project.write(".agents/memory/patterns.md", "# Patterns\n\n<!-- Add some -->\n")
    health, _ = check_health(open_view(Project(project.root)))

    assert health.ok
    assert [finding.message for finding in health.findings] == [
        ".agents/memory/lessons.md gives no entry: its text was taken for a template or an introduction."
    ]


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("lines", [1, 50])
def test_utf16_appended_to_utf8_is_named(project, mark, lines):
    project.write_lessons(b"# Lessons\n- Pin gcc.\n" + (mark + "- Seed last.\r\n" * lines).encode("utf-16-le"))

    assert "It turns into UTF-16 at line 3, as when PowerShell's >>" in project.recall("gcc").warnings[0]


def test_utf8_appended_to_utf16_is_named(project):
    project.write_lessons("\ufeff- Pin gcc.\r\n".encode("utf-16-le") + b"- Seed last.\n")

    assert "It is UTF-16 with UTF-8 at its end" in project.recall("seed").warnings[0]


def test_a_dated_heading_that_opens_with_a_part_keeps_its_other_subsections(project):
    parts = "### Problem\nThe pool ran dry.\n### Key insight\nClose it.\n### The command\nRun `pool reset`.\n"
    project.write_lessons(f"# Lessons\n## 2026-05-27: Slow checkout\n{parts}")

    assert project.titles("pool close") == ["2026-05-27: Slow checkout"]


def test_a_memory_banks_own_stamp_is_no_entry(project):
    stamp = "2025-05-17 13:41:33 - Log of updates made will be appended as footnotes to the end of this file."
    project.write(".agents/memory/product.md", f"# Product\n\n{stamp}\n\n## Goals\n{ITEMS}")

    assert project.json("list")["count"] == 2
