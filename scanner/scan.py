"""A scan: from a folder to the cards that it proposes. It stores none of them."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.sources import is_inside
from scanner.activity import DAY, Thresholds, newest_file_time
from scanner.cards import Card, path_hash
from scanner.discovery import Checkouts, Discovery
from scanner.edits import merge
from scanner.folders import is_project, list_folder
from scanner.portfolio import Portfolio, Proposal
from scanner.repository import AskGit
from scanner.stack import stack_line


class Scan(NamedTuple):
    root: str
    found: list[Proposal]
    gone: list[Proposal]
    too_deep: int
    warnings: list[str]


def scan(
    folder: str | Path,
    portfolio: Portfolio,
    *,
    depth: int = 4,
    thresholds: Thresholds = Thresholds(),  # noqa: B008 (a tuple cannot change)
    cache: Path | None = None,
    ask_git: AskGit | None = None,
    progress: Callable[[float], None] = lambda share_done: None,
) -> Scan:
    root = os.path.realpath(os.path.expanduser(folder))
    if not os.path.isdir(root):
        raise MemError(f"There is no folder {folder}.", "Name a folder that holds projects.")
    discovery = Discovery(root, depth, cache / path_hash(root, 16) if cache else None, ask_git, progress)
    now = time.time()
    found = []
    for checkouts in discovery.projects():
        detected = _card(checkouts, thresholds, now)
        stored = portfolio.card_for(detected.path)
        found.append(Proposal(merge(detected, stored, {}), detected, stored, {}))
    found.sort(key=lambda proposal: proposal.card.path)
    seen = {proposal.card.path for proposal in found}
    absent = (card for card in portfolio.cards if card.path not in seen and is_inside(card.path, root))
    gone = [Proposal.for_gone(card) for card in absent if not card.gone and _is_gone(card)]
    return Scan(root, found, gone, discovery.too_deep, discovery.warnings)


def _card(checkouts: Checkouts, thresholds: Thresholds, now: float) -> Card:
    main, worktrees = checkouts
    # A bare repository shows its stack only in its worktrees.
    shown = next((survey for survey in (main, *worktrees) if survey.stack["languages"]), main)
    committed = max(survey.committed for survey in (main, *worktrees))
    if committed > now + DAY:  # A wrong clock would keep the project active for years.
        committed = 0
    worked = committed or newest_file_time(main, now)
    languages, frameworks, databases, package_managers, test_runners = map(list, shown.stack.values())
    name = os.path.basename(main.path)
    return Card(
        path=main.path,
        name=name.removesuffix(".git") or main.path,
        hash=path_hash(main.path),
        stack=stack_line(languages, frameworks),
        status=thresholds.status(now - worked),
        bmad_installed=shown.has_bmad,
        has_git=main.has_git,
        last_scanned=_day(now),
        description=main.description or shown.description,
        languages=languages,
        frameworks=frameworks,
        databases=databases,
        package_managers=package_managers,
        test_runners=test_runners,
        shown_by={name: file for group in shown.stack.values() for name, file in group.items()},
        members=shown.members,
        worktrees=[survey.path for survey in worktrees],
        remote=main.remote,
        last_activity=_day(worked),
        activity_from="commit" if committed else "files",
    )


def _is_gone(card: Card) -> bool:
    """A project that is too deep, or cannot be read today, is not gone."""
    try:
        listing = list_folder(card.path)
    except OSError as error:
        return isinstance(error, FileNotFoundError | NotADirectoryError)
    # A card that we did not write may be for a folder that we would not have called a project.
    return bool(card.checksums) and not is_project(card.path, listing)


def _day(seconds: float) -> str:
    return time.strftime("%Y-%m-%d", time.gmtime(max(seconds, 0)))  # Windows refuses a time before 1970.
