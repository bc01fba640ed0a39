import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Annotated

from indexer.base.text import clip, one_line
from recall.cli import picking
from recall.cli.checking import CheckCommand, CheckName, Timeout, default_check
from recall.cli.frame import App
from recall.cli.parameters import flag, option, words
from recall.cli.reply import Line, Reply, UsageError, listing, print_lines, print_warnings
from recall.cli.session import Session
from recall.project.wording import list_some
from recall.upkeep.learn.candidates import Candidate
from recall.upkeep.learn.run import Learnt, Result

app = App()

_NONE_FOUND = "No past fix is waiting for a lesson. One needs a test that still exists, and no entry that names it."
_STYLES = {Result.PROVED: "green", Result.NOT_PROVED: "yellow", Result.ALREADY_LEARNT: "dim"}


@app.command("mem learn", "mem learn --yes -- pytest {guards}", "mem learn 3495fba --yes --check test")
def run(
    session: Session,
    *,
    commits: Annotated[list[str], words("REV", "only these commits (default: the fixes most worth a lesson)")],
    command: CheckCommand,
    limit: Annotated[int, option("--limit", "N", "how many fixes to take, if none is named")] = 20,
    yes: Annotated[bool, flag("--yes", "prove and store them without asking")] = False,
    check: CheckName = None,
    timeout: Timeout = None,
    retry: Annotated[bool, flag("--retry", "also take fixes that this command did not prove before")] = False,
    jobs: Annotated[int, option("--jobs", "N", "how many fixes to prove at a time")] = 2,
) -> Reply:
    """Each fix is proved at its commit and today, and stored only then. Without --yes or a terminal, it lists."""
    if command and check:
        raise UsageError("Give only one check to run.", "End the line with -- COMMAND, or give --check NAME.")
    if min(limit, jobs) < 1:
        raise UsageError("--limit and --jobs each need a number from 1 up.")
    memory = session.memory
    fixes: Sequence[str | Candidate] | None = commits or None
    if not yes:
        found = memory.candidates(commits, limit=limit)
        if not found or not session.can_ask:
            ending = _next_step(session, commits, has_check=bool(command or check)) if found else _NONE_FOUND
            return Reply(listing(found, found.warnings), [*_listed(found), ending], found.warnings)
        print_lines(_listed(found), sys.stdout)
        print_warnings(found.warnings)
        if not (picked := picking.pick(found)):
            return Reply(None, ["Nothing was stored."])
        fixes = picking.reword(session, picked)
        if not (command or check or default_check(session)):
            command = picking.ask_for_command()
    rows = memory.learn(fixes, command, check=check, limit=limit, timeout=timeout, retry=retry, jobs=jobs)
    all_failed = bool(rows) and all(row.result is Result.NOT_PROVED for row in rows)
    return Reply(listing(rows, rows.warnings), _reported(rows), rows.warnings, int(all_failed))


def _next_step(session: Session, commits: list[str], *, has_check: bool) -> Line:
    if has_check:
        return "Nothing was run or stored. To prove and store these, add --yes."
    check = [] if default_check(session) else ["-- RUNNER {guards}"]
    lead = "To prove and store these" + (", with a RUNNER such as pytest or go test: " if check else ": ")
    return [lead, (" ".join(["mem learn", *commits, "--yes", *check]), "cyan")]


def _listed(fixes: Sequence[Candidate]) -> Iterator[Line]:
    for number, fix in enumerate(fixes, 1):
        yield [f"{number:2}. ", (fix.commit[:10], "cyan"), " ", (fix.title, "bold")]
        if fix.body:
            yield f"    {clip(one_line(fix.body), 200)}"
        yield [(f"    scope: {list_some(fix.scope, 3) or 'nothing today'}", "dim")]
        yield [(f"    guards: {list_some(fix.guards, 2) or 'none today'}", "dim")]
        if fix.failure:
            yield [(f"    not proved before: {clip(fix.failure, 200)}", "yellow")]


def _reported(rows: Sequence[Learnt]) -> Iterator[Line]:
    for row in rows:
        yield [(row.commit[:10], "cyan"), " ", (f"[{row.result}]", _STYLES[row.result]), f" {row.title}"]
        yield f"    Stored as {row.id}. {row.reason}" if row.result is Result.PROVED else f"    {row.reason}"
    counts = Counter(row.result for row in rows)
    summary = ", ".join(f"{counts[result]} {result}" for result in Result if counts[result])
    yield f"{summary}." if rows else _NONE_FOUND
