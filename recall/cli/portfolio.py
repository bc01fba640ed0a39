"""How `scan` and `projects` show cards."""

import os
import sys
from collections import Counter
from collections.abc import Sequence

from indexer.base.data import Json
from indexer.base.text import inert, one_line
from indexer.secrets import mask
from recall.cli.reply import Line
from recall.project.wording import counted
from scanner.cards import STATUSES, Card
from scanner.portfolio import standing

_STYLES = {"active": "green", "paused": "yellow", "archived": "dim", "gone": "red"}
_WIDE = 110


def card_row(card: Card) -> Json:
    return {
        "path": card.path,
        "name": mask(card.name),
        "hash": card.hash,
        "status": standing(card),
        "stack": card.stack,
        "description": mask(card.description),
        "languages": card.languages,
        "frameworks": card.frameworks,
        "databases": card.databases,
        "packageManagers": card.package_managers,
        "testRunners": card.test_runners,
        "shownBy": card.shown_by,
        "members": card.members,
        "worktrees": card.worktrees,
        "remote": mask(card.remote),
        "hasGit": card.has_git,
        "bmadInstalled": card.bmad_installed,
        "lastActivity": card.last_activity,
        "activityFrom": card.activity_from,
        "lastScanned": card.last_scanned,
        "gone": card.gone,
        "edited": card.edited,
    }


def tally(cards: Sequence[Card]) -> str:
    counts = Counter(map(standing, cards))
    statuses = sorted(counts, key=lambda status: STATUSES.index(status) if status in STATUSES else len(STATUSES))
    parts = ", ".join(f"{counts[status]:,} {status or 'with no status'}" for status in statuses)
    return f"{counted(len(cards), 'project')}: {_safe(parts)}."


def status_piece(card: Card) -> tuple[str, str]:
    return _safe(standing(card)), _STYLES.get(standing(card), "")


def show_table(
    cards: Sequence[Card], changes: Sequence[str] = (), root: str = "", *, asking: bool = False
) -> list[Line]:
    """Draws a table in a terminal. Elsewhere it gives one line a project, with tabs between the columns."""
    stream = sys.stderr if asking else sys.stdout
    if not stream.isatty():
        rows = ((card.name, standing(card), _stack(card), card.path) for card in cards)
        return [mask("\n".join("\t".join(map(one_line, row)) for row in rows))]
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    console = Console(file=stream, markup=False, emoji=False, highlight=False)
    is_wide = console.width >= _WIDE
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    table.add_column("Project", overflow="fold", max_width=32 if is_wide else 24)
    table.add_column("Status", overflow="fold", min_width=8)
    table.add_column("Last work", no_wrap=True)
    table.add_column("Stack", overflow="fold")
    if is_wide:
        table.add_column("Folder", overflow="fold", max_width=console.width // 4)
    if changes:
        table.add_column("Card", no_wrap=True)
    names = Counter(card.name for card in cards)
    for position, card in enumerate(cards):
        folder = _short(card.path, root)
        name = card.name if is_wide or names[card.name] == 1 else folder
        cells = [(name, "bold"), status_piece(card), (card.last_activity, ""), (_stack(card), "")]
        if is_wide:
            cells.append((folder, "dim"))
        if changes:
            cells.append((changes[position], "dim" if changes[position] == "same" else "cyan"))
        table.add_row(*(Text(_safe(text), style) for text, style in cells))
    console.print(table)
    console.print()
    return []


def _stack(card: Card) -> str:
    names = [*card.languages, *card.frameworks] if card.languages and "stack" not in card.edited else [card.stack]
    return ", ".join([*names, *card.databases])


def _short(path: str, root: str) -> str:
    for folder, mark in ((root, "."), (os.path.expanduser("~"), "~")):
        if folder and (path + os.sep).startswith(folder + os.sep):
            return mark + path[len(folder) :]
    return path


def _safe(text: str) -> str:
    return inert(one_line(mask(text)))
