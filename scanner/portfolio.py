"""The cards in a brain, and the index beside them."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.lock import locked
from indexer.base.storage import (
    Signature,
    is_settled,
    make_folder,
    read_text,
    remove_drafts,
    signatures_in,
    size_of,
    write_atomic,
)
from indexer.base.text import one_line, replace_controls
from indexer.secrets import mask, refuse_secrets
from scanner.cards import CARDS, Card, name_order, path_hash, read_cards, render_card
from scanner.edits import Edits, merge

INDEX = "projects-index.md"
_INDEX_HEAD = """\
# Projects

<!-- Format 1. `mem scan` writes this from the cards in projects/. Edit those, not this. -->

| Project | Status | Stack | Databases | Description | Path | Card |
|---|---|---|---|---|---|---|
"""
_MARKUP = re.compile(r"[\\|<\[`]")


class Proposal(NamedTuple):
    card: Card  # As it would be stored.
    detected: Card | None  # None for a project that is gone.
    stored: Card | None
    typed: Edits

    @classmethod
    def for_gone(cls, stored: Card) -> "Proposal":
        return cls(replace(stored, gone=True), None, stored, {})

    @property
    def change(self) -> str:
        if self.detected is None:
            return "gone"
        if self.stored is None:
            return "new"
        but_for_the_day = vars(self.card) | {"last_scanned": self.stored.last_scanned}
        return "same" if but_for_the_day == vars(self.stored) else "changed"

    def edited(self, typed: Edits) -> "Proposal":
        refuse_secrets(*(value if isinstance(value, str) else " ".join(value) for value in typed.values()))
        typed = {**self.typed, **typed}
        return self._replace(card=merge(self.detected or self.card, self.stored, typed), typed=typed)


class Portfolio:
    def __init__(self, brain: Path) -> None:
        self.brain = brain
        self._folder = brain / CARDS
        self._load()

    def _load(self) -> None:
        self._signatures = self._signatures_now()
        self._was_settled = all(map(is_settled, self._signatures.values()))
        self.warnings: list[str] = []
        self.cards = read_cards(self.brain, self.warnings)
        self._by_path = {card.path: card for card in self.cards}
        self._by_real_path: dict[str, Card] | None = None
        self._files = {card.file for card in self.cards}

    def card_for(self, path: str) -> Card | None:
        """`path` has no links in it. A card's own path may have."""
        if path in self._by_path:
            return self._by_path[path]
        if self._by_real_path is None:
            foreign = (card for card in self.cards if not card.checksums or card.hash != path_hash(card.path))
            self._by_real_path = {os.path.realpath(os.path.expanduser(card.path)): card for card in foreign}
        return self._by_real_path.get(path)

    def store(self, proposals: Sequence[Proposal]) -> int:
        """Writes these cards and the index, and says how many of them the brain now holds."""
        if not proposals:
            return 0
        with locked(self.brain, private=True):
            make_folder(self._folder, private=True)
            remove_drafts(self._folder)
            # A person may have taken minutes to answer, and another process may have written meanwhile.
            if self._signatures != self._signatures_now() or not self._was_settled:
                self._load()
            count = sum(map(self._store, proposals))
            self.cards = sorted(self._by_path.values(), key=name_order)
            index = render_index(self.cards).encode(errors="backslashreplace")
            if not self._holds(self.brain / INDEX, index):
                write_atomic(self.brain / INDEX, index)
        return count

    def _store(self, proposal: Proposal) -> bool:
        card, stored = proposal.card, self.card_for((proposal.detected or proposal.card).path)
        if stored is not proposal.stored:
            if proposal.detected:
                card = merge(proposal.detected, stored, proposal.typed)
            elif stored:
                card = replace(stored, gone=True)
            else:
                return False
        if card == stored:
            return True
        if not card.file and not self._give_file(card):
            return False
        # A scan can make any card again, except for what a person put into it.
        is_precious = bool(card.edited or card.kept or card.gone)
        write_atomic(self._folder / card.file, render_card(card).encode(), durable=is_precious)
        self._by_path[card.path] = card
        self._files.add(card.file)
        return True

    def _give_file(self, card: Card) -> bool:
        """Where another project has the same eight digits, this one takes more."""
        for digits in range(8, 65, 4):
            card.hash = path_hash(card.path, digits)
            card.file = f"{card.hash}.yaml"
            if card.file not in self._files:
                break
        if (signed := self._signatures.get(card.file)) and size_of(signed):
            self.warnings.append(f"Did not store {card.path}: mend or delete its card, {self._folder / card.file}.")
            return False
        return True

    def _signatures_now(self) -> dict[str, Signature]:
        try:
            return signatures_in(self._folder)
        except OSError:  # Reading the cards reports it.
            return {}

    @staticmethod
    def _holds(file: Path, data: bytes) -> bool:
        try:
            return read_text(file).encode() == data
        except MemError:
            return False


def standing(card: Card) -> str:
    return "gone" if card.gone else card.status


def select(cards: Iterable[Card], stack: Sequence[str] = (), statuses: Sequence[str] = ()) -> list[Card]:
    """The cards that have every name in `stack`, and any of the `statuses`."""
    wanted, allowed = {name.casefold() for name in stack}, {status.casefold() for status in statuses}
    return [card for card in cards if wanted <= _names(card) and (not allowed or standing(card).casefold() in allowed)]


def render_index(cards: Iterable[Card]) -> str:
    rows = []
    for card in cards:
        cells = (card.name, standing(card), card.stack, ", ".join(card.databases), card.description, card.path)
        link = f"[{_cell(card.hash)}](<{CARDS}/{_cell(card.file)}>)"
        rows.append(f"| {' | '.join(map(_cell, cells))} | {link} |\n")
    return _INDEX_HEAD + mask("".join(rows))


def _cell(text: str) -> str:
    if not text.isprintable():
        text = one_line(replace_controls(text, lambda _: " "))
    return _MARKUP.sub(r"\\\g<0>", text) if _MARKUP.search(text) else text


def _names(card: Card) -> set[str]:
    """Each name, and each word of one: `spring` finds Spring Boot, but `java` does not find JavaScript."""
    names = [*card.languages, *card.frameworks, *card.databases, *card.package_managers, *card.test_runners]
    names += re.split(r"[,/()]| \+ ", card.stack)
    folded = {name.strip().casefold() for name in names}
    words = {word for name in [*card.frameworks, card.stack] for word in name.casefold().replace(",", " ").split()}
    return folded | words | {name.removesuffix(".js") for name in folded}
