import shlex
from collections import Counter
from collections.abc import Iterator

from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.reply import Line, Reply, listing, tell
from recall.cli.shared import view_of
from recall.project.wording import list_some
from recall.project.worktree import who
from recall.proving.recheck import Recheck, Rechecked

_OUTPUT_LINES = 12


def configure(parser: Parser) -> None:
    parser.words("receipts", "RECEIPT", "only these receipts (default: every one whose code has changed)")
    parser.flag("--all", "current receipts too")
    parser.flag("--reaffirm", "vouch that the named receipts still hold, although their entry or guard changed")
    parser.add_argument("--by", metavar="WHO", help="who reaffirms (default: your name in git)")
    parser.add_argument(
        "--timeout", type=float, metavar="SECONDS", help="each check's time limit (default: as recorded)"
    )
    parser.runs(run, "mem recheck", "mem recheck --reaffirm 8b0cba4f")


def run(arguments: Arguments) -> Reply:
    if arguments.reaffirm and not arguments.receipts:
        raise UsageError("Reaffirming is done receipt by receipt.", "Name one: mem recheck --reaffirm RECEIPT")
    view = view_of(arguments)
    reaffirmed_by = who(view.project, arguments.by) if arguments.reaffirm else None
    recheck = Recheck(view, reaffirmed_by=reaffirmed_by, timeout=arguments.timeout)
    announce = None if hasattr(arguments, "json") else _announce
    results = recheck.run(arguments.receipts, everything=arguments.all, announce=announce)
    warnings = view.warnings + recheck.ledger.warnings
    return Reply(listing(results, warnings), _lines(results), warnings, int(any(row.is_failure for row in results)))


def _announce(position: int, total: int, command: list[str]) -> None:
    tell((f"[{position}/{total}] ", "dim"), shlex.join(command))


def _lines(results: list[Rechecked]) -> Iterator[Line]:
    for row in results:
        style = "red" if row.is_failure else "green" if row.result in ("renewed", "current") else "yellow"
        yield [(row.id[:8], "cyan"), " ", (f"[{row.result}]", style), f" {row.ref}"]
        if row.changed:
            yield f"    changed: {list_some(row.changed)}"
        if row.detail:
            yield f"    {row.detail}"
        for line in (row.output or "").splitlines()[-_OUTPUT_LINES:]:
            yield [(f"    | {line}", "dim")]
        if row.remedy:
            yield ["    next: ", (row.remedy, "cyan")]
    counts = Counter(row.result for row in results)
    summary = ", ".join(f"{count} {result}" for result, count in counts.items())
    yield (f"{summary}." if results else "No receipt needs a recheck. To run every check anyway: mem recheck --all")
