from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from indexer.base.storage import write_atomic
from recall.brain.location import brain_folder
from recall.cli.parser import Arguments, Parser
from recall.cli.reply import Line, Reply
from recall.cli.shared import view_of
from recall.entries.lines import status_word
from recall.project.wording import counted
from recall.upkeep.health import FindingKind, Health, check_health
from recall.upkeep.report import render_report
from scanner.cards import read_cards

_SHOWN_A_KIND = 8


def configure(parser: Parser) -> None:
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write a page to look over")
    parser.runs(run, "mem health --html health.html")


def run(arguments: Arguments) -> Reply:
    view = view_of(arguments)
    health, judged = check_health(view)
    lines, warnings = list(_lines(health)), list[str]()
    if arguments.html:
        page = render_report(view.project.root.name, health, judged, read_cards(brain_folder(view.project), warnings))
        write_atomic(arguments.html.absolute(), page.encode(errors="replace"))
        lines.append(f"Wrote {arguments.html}")
    return Reply(health, lines, warnings, 0 if health.ok else 1)


def _lines(health: Health) -> Iterator[Line]:
    counts = health.counts
    statuses = ", ".join(f"{count:,} {status_word(status)}" for status, count in counts["byStatus"].items())
    entries = counted(counts["entries"], "entry", "entries")
    yield f"{entries} in {counted(counts['files'], 'file')}: {statuses or 'none'}"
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
