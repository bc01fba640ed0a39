from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from indexer.base.words import join_words
from recall.cli.frame import App
from recall.cli.parameters import flag, option, words
from recall.cli.reply import Line, Reply, UsageError, listing
from recall.cli.session import Session
from recall.cli.shared import end_of_output
from recall.project.wording import list_some
from recall.proving.recheck_plan import Rechecked

app = App()


@app.command("mem recheck", "mem recheck --reaffirm 8b0cba4f")
def run(
    session: Session,
    *,
    receipts: Annotated[
        list[str],
        words("RECEIPT", "only these receipts, or these entries' (default: every one whose code has changed)"),
    ],
    all: Annotated[bool, flag("--all", "current receipts too")] = False,
    reaffirm: Annotated[
        bool, flag("--reaffirm", "vouch that the named receipts still hold, although their entry or guard changed")
    ] = False,
    by: Annotated[str | None, option("--by", "WHO", "who reaffirms (default: your name in git)")] = None,
    timeout: Annotated[
        float | None, option("--timeout", "SECONDS", "each check's time limit (default: as recorded)")
    ] = None,
    strict: Annotated[bool, flag("--strict", "exit with 1 unless every receipt holds afterwards")] = False,
    dry_run: Annotated[bool, flag("--dry-run", "say what would run, and run nothing")] = False,
) -> Reply:
    if reaffirm and not receipts:
        raise UsageError("Reaffirming is done receipt by receipt.", "Name one: mem recheck --reaffirm RECEIPT")
    rows = session.memory.recheck(receipts, all=all, reaffirm=reaffirm, by=by, timeout=timeout, dry_run=dry_run)
    failing = [row for row in rows if not row.holds] if strict else [row for row in rows if row.is_failure]
    return Reply(listing(rows, rows.warnings), _lines(rows), rows.warnings, 1 if failing else 0)


def _lines(results: list[Rechecked]) -> Iterator[Line]:
    for row in results:
        style = "red" if row.is_failure else "green" if row.result in ("renewed", "current") else "yellow"
        yield [(row.id[:8], "cyan"), " ", (f"[{row.result}]", style), f" {row.ref}"]
        if row.changed:
            yield f"    changed: {list_some(row.changed)}"
        if row.detail:
            yield f"    {row.detail}"
        if row.command:
            yield ["    would run: ", (join_words(row.command), "cyan")]
        yield from end_of_output(row.output)
        if row.remedy:
            yield ["    next: ", (row.remedy, "cyan")]
    counts = Counter(row.result for row in results)
    summary = ", ".join(f"{count} {result}" for result, count in counts.items())
    yield (f"{summary}." if results else "No receipt needs a recheck. To run every check anyway: mem recheck --all")
