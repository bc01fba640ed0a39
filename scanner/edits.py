"""Keeping what a person changed on a card when the project is scanned again."""

import os
from collections.abc import Mapping
from copy import copy
from zlib import crc32

from scanner.cards import STATUSES, Card
from scanner.stack import GROUPS, stack_line

EDITABLE = ("name", "description", "status", "stack", *GROUPS)
Edits = Mapping[str, str | list[str]]


def merge(detected: Card, stored: Card | None, typed: Edits) -> Card:
    """What was detected, under the stored card's edits, under what was just typed."""
    card = copy(detected)
    edits = {key: getattr(stored, key) for key in _edited_keys(stored)} if stored else {}
    edits |= typed
    vars(card).update(edits)
    card.edited = [key for key in EDITABLE if key in edits]
    if stored:
        card.path, card.hash, card.kept, card.file = stored.path, stored.hash, stored.kept, stored.file
    if edits:
        named = {name for group in GROUPS for name in getattr(card, group)}
        card.shown_by = {name: file for name, file in card.shown_by.items() if name in named}
        if "stack" not in edits:
            card.stack = stack_line(card.languages, card.frameworks)
    card.checksums = _checksums(card)
    return card


def _edited_keys(card: Card) -> list[str]:
    written = card.checksums.split()
    if len(written) == len(EDITABLE):
        by_hand = [key for key, old, new in zip(EDITABLE, written, _checksums(card).split(), strict=True) if old != new]
    else:
        # BMAD+ wrote it. Its stack and status are its own guesses; the rest can only be a person's.
        by_hand = [key for key in ("description", *GROUPS) if getattr(card, key)]
        if card.name != os.path.basename(card.path):
            by_hand.append("name")
        if card.status not in (*STATUSES, "", "unknown"):
            by_hand.append("status")
    return [key for key in EDITABLE if key in card.edited or key in by_hand]


def _checksums(card: Card) -> str:
    values = (getattr(card, key) for key in EDITABLE)
    texts = (value if isinstance(value, str) else "\n".join(value) for value in values)
    return " ".join([f"{crc32(text.encode(errors='backslashreplace')):x}" for text in texts])
