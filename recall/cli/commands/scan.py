import sys
from pathlib import Path

from recall.brain.location import brain_folder
from recall.cli.parser import Arguments, Parser, UsageError
from recall.cli.portfolio import card_row, show_table, tally
from recall.cli.progress import ProgressBar
from recall.cli.prompts import can_ask
from recall.cli.reply import Line, Reply, print_lines
from recall.project.folders import cache_folder
from recall.project.git import git_bytes
from recall.project.wording import counted
from scanner.activity import Thresholds
from scanner.portfolio import INDEX, Portfolio
from scanner.scan import Scan, scan


def configure(parser: Parser) -> None:
    parser.add_argument("path", metavar="PATH", nargs="?", help="where to look (default: DIR, else here)")
    parser.add_argument("--depth", type=int, default=4, metavar="N", help="levels to look down (default: 4)")
    parser.add_argument("--active-days", type=int, metavar="N", help="active if idle for less (default: 30)")
    parser.add_argument("--paused-days", type=int, metavar="N", help="paused if idle for less (default: 180)")
    parser.flag("--yes", "store every project without asking")
    parser.runs(run, "mem scan ~/code", "mem scan / --depth 6 --yes")


def run(arguments: Arguments) -> Reply:
    thresholds = _thresholds(arguments)
    portfolio = Portfolio(brain_folder(arguments.project))
    with ProgressBar("Looking for projects") as progress:
        result = scan(
            arguments.path or getattr(arguments, "directory", "."),
            portfolio,
            depth=arguments.depth,
            thresholds=thresholds,
            cache=cache_folder() / "scans",
            ask_git=_ask_git,
            progress=lambda share_done: progress(round(share_done * 1000), 1000),
        )
    proposals = result.found + result.gone
    asking = bool(proposals) and can_ask(arguments) and not arguments.yes
    lines = [] if hasattr(arguments, "json") else _overview(result, arguments.depth, asking=asking)
    warnings = result.warnings
    accepted = proposals if arguments.yes else []
    if asking:
        from recall.cli.portfolio_review import review

        for warning in warnings:
            lines.append([("warning: ", "yellow"), warning])
        print_lines([*lines, ""], sys.stderr)
        lines, warnings, accepted = [], [], review(proposals)
    stored = portfolio.store(accepted)
    if stored:
        lines.append(f"Stored {counted(stored, 'card')}. The index: {portfolio.brain / INDEX}")
    elif proposals:
        lines.append("Nothing was stored." + " To store them all, add --yes." * (not asking and not arguments.yes))
    warnings = warnings + portfolio.warnings
    data = {}
    if hasattr(arguments, "json"):
        data = {
            "count": len(result.found),
            "results": [card_row(proposal.card) | {"change": proposal.change} for proposal in result.found],
            "gone": [card_row(proposal.card) for proposal in result.gone],
            "stored": stored,
            "foldersTooDeep": result.too_deep,
            "warnings": warnings,
        }
    return Reply(data, lines, warnings, status=int(stored < len(accepted)))


def _thresholds(arguments: Arguments) -> Thresholds:
    active, paused = arguments.active_days, arguments.paused_days
    for flag, value in (("--depth", arguments.depth), ("--active-days", active), ("--paused-days", paused)):
        if value is not None and value < 0:
            raise UsageError(f"{flag} is {value}.", "Give 0 or more.")
    usual = Thresholds()
    if active is None:
        active = usual.active_days if paused is None else min(usual.active_days, paused)
    if paused is None:
        paused = max(usual.paused_days, active)
    if paused < active:
        raise UsageError("--paused-days is less than --active-days.", "Both count from the last work, so raise it.")
    return Thresholds(active, paused)


def _overview(result: Scan, depth: int, *, asking: bool) -> list[Line]:
    proposals = result.found + result.gone
    lines: list[Line] = [f"No projects in {result.root}."]
    if cards := [proposal.card for proposal in proposals]:
        changes = [proposal.change for proposal in proposals]
        lines = [*show_table(cards, changes, result.root, asking=asking), tally(cards)]
    if result.too_deep:
        lines.append(f"Left out {counted(result.too_deep, 'folder')} below level {depth}. To look further: --depth N")
    return lines


def _ask_git(folder: Path, words: list[str]) -> bytes | None:
    return git_bytes(folder, *words, timeout=5)
