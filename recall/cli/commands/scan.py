import sys
from functools import partial
from typing import Annotated

from indexer.base.data import Json
from recall.cli.frame import App
from recall.cli.parameters import argument, flag, option
from recall.cli.portfolio import card_row, show_table, tally
from recall.cli.reply import Line, Reply, UsageError, print_lines, print_warnings, tell
from recall.cli.session import Session
from recall.memory.values import Scanned
from recall.project.wording import counted
from scanner.portfolio import Proposal

app = App()


@app.command("mem scan ~/code", "mem scan / --depth 6 --yes")
def run(
    session: Session,
    *,
    path: Annotated[str | None, argument("PATH", "where to look (default: DIR, else here)")] = None,
    depth: Annotated[int, option("--depth", "N", "levels to look down")] = 4,
    active_days: Annotated[int | None, option("--active-days", "N", "active if idle for less (default: 30)")] = None,
    paused_days: Annotated[int | None, option("--paused-days", "N", "paused if idle for less (default: 180)")] = None,
    yes: Annotated[bool, flag("--yes", "store every project without asking")] = False,
) -> Reply:
    _refuse_impossible(depth, active_days, paused_days)
    asking = session.can_ask and not yes
    told: list[str] = []
    scanned = session.memory.scan(
        path or session.directory or ".",
        depth=depth,
        active_days=active_days,
        paused_days=paused_days,
        store=partial(_review, depth=depth, told=told) if asking else yes,
    )
    status = 1 if scanned.not_stored else 0
    if session.as_json:
        return Reply(_as_json(scanned), status=status)
    has_proposals = bool(scanned.found or scanned.gone)
    lines = [] if asking and has_proposals else _overview(scanned, depth, asking=False)
    if scanned.stored:
        lines.append(f"Stored {counted(scanned.stored, 'card')}. The index: {scanned.index_file}")
    elif has_proposals:
        lines.append("Nothing was stored." if asking or yes else "Nothing was stored. To store them all, add --yes.")
    return Reply(None, lines, [warning for warning in scanned.warnings if warning not in told], status)


def _refuse_impossible(depth: int, active_days: int | None, paused_days: int | None) -> None:
    for name, value in (("--depth", depth), ("--active-days", active_days), ("--paused-days", paused_days)):
        if value is not None and value < 0:
            raise UsageError(f"{name} is {value}.", "Give 0 or more.")
    if active_days is not None and paused_days is not None and paused_days < active_days:
        raise UsageError("--paused-days is less than --active-days.", "Both count from the last work, so raise it.")


def _review(scanned: Scanned, *, depth: int, told: list[str]) -> list[Proposal]:
    """Asks about each card. The warnings come first, as they may change an answer, and are added to `told`."""
    from recall.cli.portfolio_review import review

    proposals = scanned.found + scanned.gone
    if not proposals:
        return []
    print_lines(_overview(scanned, depth, asking=True), sys.stderr)
    print_warnings(scanned.warnings)
    told += scanned.warnings
    tell("")
    return review(proposals)


def _as_json(scanned: Scanned) -> Json:
    return {
        "count": len(scanned.found),
        "results": [card_row(proposal.card) | {"change": proposal.change} for proposal in scanned.found],
        "gone": [card_row(proposal.card) for proposal in scanned.gone],
        "stored": scanned.stored,
        "foldersTooDeep": scanned.folders_too_deep,
        "warnings": scanned.warnings,
    }


def _overview(scanned: Scanned, depth: int, *, asking: bool) -> list[Line]:
    proposals = scanned.found + scanned.gone
    lines: list[Line] = [f"No projects in {scanned.root}."]
    if cards := [proposal.card for proposal in proposals]:
        changes = [proposal.change for proposal in proposals]
        lines = [*show_table(cards, changes, scanned.root, asking=asking), tally(cards)]
    if scanned.folders_too_deep:
        left_out = counted(scanned.folders_too_deep, "folder")
        lines.append(f"Left out {left_out} below level {depth}. To look further: --depth N")
    return lines
