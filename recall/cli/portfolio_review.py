"""Asks a person which of a scan's cards to store."""

from collections.abc import Sequence
from shutil import get_terminal_size
from textwrap import wrap

from indexer.base.errors import MemError
from indexer.base.text import one_line, well_formed
from indexer.secrets import mask
from recall.cli.portfolio import status_piece
from recall.cli.prompts import ask
from recall.cli.reply import tell
from recall.project.wording import list_some
from scanner.cards import STATUSES, Card
from scanner.portfolio import Proposal
from scanner.stack import GROUPS

_ANSWERS = {"y": "yes", "c": "yes", "confirm": "yes", "e": "edit", "s": "skip", "n": "skip", "no": "skip"}
_ANSWERS |= {"a": "all", "q": "quit"}
_LABEL_WIDTH = 18
_ORDER = ("new", "gone", "changed", "same")
_ASKED = ("name", "status", "description", "languages", "frameworks", "databases")


def review(proposals: Sequence[Proposal]) -> list[Proposal]:
    ordered = sorted(proposals, key=lambda proposal: _ORDER.index(proposal.change))
    accepted: list[Proposal] = []
    for position, proposal in enumerate(ordered):
        while True:
            _show(proposal, f"{position + 1}/{len(ordered)}")
            if (answer := _choice(proposal)) != "edit":
                break
            proposal = _edit(proposal)
        tell("")
        if answer == "all":
            return [*accepted, proposal, *ordered[position + 1 :]]
        if answer == "quit":
            break
        if answer == "yes":
            accepted.append(proposal)
    return accepted


def _choice(proposal: Proposal) -> str:
    question, choices = "Store it?", ["yes", "edit", "skip", "all", "quit"]
    if proposal.change == "gone":
        question, choices = "Mark it as gone?", ["yes", "skip", "all", "quit"]
    while True:
        typed = ask(f"{question} {', '.join(f'[{choice[0]}]{choice[1:]}' for choice in choices)}:").lower()
        if (answer := _ANSWERS.get(typed, typed)) in choices:
            return answer
        tell("Type one of those letters. `all` takes this and the rest; `quit` keeps your answers so far.")


def _show(proposal: Proposal, place: str) -> None:
    card = proposal.card
    tell((f"{place} ", "dim"), (_plain(card.name), "bold"), "  ", status_piece(card), (f"  {proposal.change}", "cyan"))
    tell("  ", (card.path, "dim"))
    _tell_wrapped("", card.description)
    for group in GROUPS:
        _tell_wrapped(group.replace("_", " "), ", ".join(name + _source(card, name) for name in getattr(card, group)))
    _tell_wrapped("members", list_some(card.members))
    _tell_wrapped("worktrees", list_some(card.worktrees))


def _tell_wrapped(label: str, text: str) -> None:
    indent = _LABEL_WIDTH if label else 0
    for line in wrap(_plain(text), max(get_terminal_size().columns - indent - 3, 20), break_on_hyphens=False):
        tell("  ", (label.ljust(indent), "dim"), line)
        label = ""


def _edit(proposal: Proposal) -> Proposal:
    tell(("Enter keeps a value, and - clears it. Put commas between names.", "dim"))
    for key in _ASKED:
        while True:
            try:
                proposal = _edit_value(proposal, key)
                break
            except MemError as error:
                tell((f"  {error}", "red"))
    tell("")
    return proposal


def _edit_value(proposal: Proposal, key: str) -> Proposal:
    current = getattr(proposal.card, key)
    typed = well_formed(ask(f"  {key} [{_plain(', '.join(current) if key in GROUPS else current)}]:"))
    if not typed:
        return proposal
    if typed == "-":
        typed = ""
    elif key == "status":
        typed = typed.lower()
    if key == "status" and typed not in STATUSES:
        raise MemError(f"The status is one of {', '.join(STATUSES)}.")
    if key == "name" and not typed:
        raise MemError("A project needs a name.")
    return proposal.edited(
        {key: [name.strip() for name in typed.split(",") if name.strip()] if key in GROUPS else typed}
    )


def _source(card: Card, name: str) -> str:
    return f" ({card.shown_by[name]})" if name in card.shown_by else ""


def _plain(text: str) -> str:
    return one_line(mask(text))
