from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Annotated

from recall.cli.frame import App
from recall.cli.parameters import option
from recall.cli.reply import Line, Reply
from recall.cli.session import Session
from recall.evidence.verdicts import Status
from recall.project.wording import counted
from recall.upkeep.health import FindingKind, Health

app = App()

_SHOWN_A_KIND = 8


@app.command("mem health --html health.html")
def run(
    session: Session, *, html: Annotated[str | None, option("--html", "FILE", "also write a page to look over")] = None
) -> Reply:
    health = session.memory.health(html=html)
    lines = list(_lines(health, session.memory.root))
    if html is not None:
        lines.append(f"Wrote {html}")
    return Reply(health, lines, health.warnings, 0 if health.ok else 1)


def _lines(health: Health, root: Path) -> Iterator[Line]:
    counts = health.counts
    ungraded = {status: count for status, count in counts["byStatus"].items() if status != Status.ACCEPTED_CURRENT}
    statuses = ", ".join(f"{count:,} {label}" for label, count in (counts["byGrade"] | ungraded).items() if count)
    entries = counted(counts["entries"], "entry", "entries")
    yield f"{entries} in {counted(counts['files'], 'file')}: {statuses}" if statuses else f"No entries in {root}"
    yield f"{counted(counts['receipts'], 'receipt')}, {counts['eligibleReceipts']:,} eligible"
    yield from (f"{name}: {state}" for name, state in health.equipment.items())
    order = list(dict.fromkeys(finding.kind for finding in health.findings))
    for kind, group in groupby(sorted(health.findings, key=lambda f: order.index(f.kind)), lambda f: f.kind):
        findings = list(group)
        yield ""
        yield [(f"{kind} ({len(findings):,})", "red" if kind == FindingKind.DAMAGE else "yellow")]
        for finding in findings[:_SHOWN_A_KIND]:
            yield f"  {finding.message}"
            yield ["    next: ", (finding.remedy, "cyan")]
        if len(findings) > _SHOWN_A_KIND:
            yield f"  and {len(findings) - _SHOWN_A_KIND:,} more; --json lists them all"
    if not health.findings:
        yield [("Nothing needs attention.", "green")]
