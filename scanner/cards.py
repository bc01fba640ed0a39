"""Project cards: `projects/<hash>.yaml` in the brain, one `key: JSON value` a line."""

import json
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from indexer.base.data import parse_yaml
from indexer.base.errors import MemError, describe
from indexer.base.storage import MIB, read_bytes
from indexer.base.text import decode

CARDS = "projects"
VERSION = 1
STATUSES = ("active", "paused", "archived")

_KEY_LINE = re.compile(r"""["']?([^\s#:"'-][^:"']{0,200})["']?:(?:\s+|$|(?=["\[{]))""")
# What JSON leaves bare, and YAML forbids or takes for a line end.
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff\ufffe\uffff]")
_encode = json.JSONEncoder(ensure_ascii=False).encode
_decode_start = json.JSONDecoder().raw_decode


@dataclass
class Card:
    path: str
    name: str = ""
    hash: str = ""
    stack: str = ""
    status: str = ""
    bmad_installed: bool = False
    has_git: bool = False
    last_scanned: str = ""
    description: str = ""
    languages: list[str] = field(default_factory=list)
    frameworks: list[str] = field(default_factory=list)
    databases: list[str] = field(default_factory=list)
    package_managers: list[str] = field(default_factory=list)
    test_runners: list[str] = field(default_factory=list)
    shown_by: dict[str, str] = field(default_factory=dict)  # For each name above, the file that shows it.
    members: list[str] = field(default_factory=list)
    worktrees: list[str] = field(default_factory=list)
    remote: str = ""
    last_activity: str = ""
    activity_from: str = ""  # `commit` or `files`.
    gone: bool = False
    edited: list[str] = field(default_factory=list)  # Keys that a rescan leaves alone.
    checksums: str = ""  # Of the editable values as last written, to notice an edit by hand.
    kept: str = ""  # Comments and keys that are not ours, as they were typed.
    file: str = ""  # The name that it was read under.


_KINDS = {key: type(value) for key, value in vars(Card("")).items() if key not in ("kept", "file")}
_ALWAYS = ("path", "name", "hash", "stack", "status", "bmad_installed", "has_git", "last_scanned")


def path_hash(path: str, digits: int = 8) -> str:
    from hashlib import sha256

    return sha256(path.encode(errors="backslashreplace")).hexdigest()[:digits]


def name_order(card: Card) -> tuple[str, str]:
    return card.name.casefold(), card.path


def read_cards(brain: Path, warnings: list[str]) -> list[Card]:
    """Every card that can be read, by name. The others are named in `warnings`."""
    folder = os.path.join(brain, CARDS)
    try:
        names = sorted(name for name in os.listdir(folder) if name.endswith((".yaml", ".yml")) and name[0] != ".")
    except FileNotFoundError:
        return []
    except OSError as error:
        warnings.append(f"Cannot read {folder}: {describe(error)}")
        return []
    cards = []
    for name in names:
        file = os.path.join(folder, name)
        try:
            cards.append(parse_card(decode(read_bytes(file, MIB)).text, name))
        except (OSError, MemError) as error:
            warnings.append(f"Skipped the card {file}: {describe(error)}")
    return sorted(cards, key=name_order)


def parse_card(text: str, name: str) -> Card:
    """The card in the file `name`. Raises MemError if it names no path or is of a later version."""
    values: dict[str, Any] = {}
    kept: list[str] = []
    for key, typed, lines in _blocks(text):
        if key not in _KINDS and key != "card_version":
            kept += lines
            continue
        value, comment = _value(key, typed, lines)
        values[key] = _as_kind(value, _KINDS.get(key, str))
        if comment:
            kept.append(comment)
    if (version := values.pop("card_version", "1")) != str(VERSION):
        raise MemError(f"It has format version {version!r}, and this mem reads up to {VERSION}.", "Upgrade mem.")
    if not values.get("path") or "\0" in values["path"]:
        raise MemError("It names no path.", 'Add the line path: "/the/project", or delete the card.')
    card = Card(**values, kept="\n".join(kept).strip("\n"), file=os.path.basename(name))
    card.name = card.name or re.split(r"[/\\]", card.path.rstrip("/\\"))[-1]
    card.hash = card.hash or path_hash(card.path)
    card.status = card.status.lower() if card.status.lower() in STATUSES else card.status
    return card


def render_card(card: Card) -> str:
    values = vars(card)
    lines = [f"{key}: {_encode(values[key])}\n" for key in _KINDS if values[key] or key in _ALWAYS]
    text = "".join(lines) + f"card_version: {VERSION}\n"
    if not text.isascii() or "\x7f" in text:
        text = _UNPRINTABLE.sub(lambda character: f"\\u{ord(character[0]):04x}", text)
    return text + (card.kept + "\n" if card.kept else "")


def _blocks(text: str) -> list[tuple[str, str, list[str]]]:
    """Each top-level key, the rest of its line, and all of its lines. Comments have the key ""."""
    blocks: list[tuple[str, str, list[str]]] = []
    current: list[str] = []
    for line in text.removeprefix("\ufeff").replace("\r\n", "\n").rstrip("\n").split("\n"):
        if match := _KEY_LINE.match(line):
            current = [line]
            blocks.append((match[1].rstrip(), line[match.end() :].rstrip(), current))
        elif line.startswith("#"):
            blocks.append(("", "", [line]))
        elif line.rstrip() not in ("---", "..."):
            current.append(line)
    return blocks


def _value(key: str, typed: str, lines: list[str]) -> tuple[Any, str]:
    """A key's value and the comment after it. Only what JSON cannot say needs YAML."""
    if len(lines) == 1 or not "".join(lines[1:]).strip():
        if not typed.startswith(('"', "[", "{", "'", "|", ">")):
            value, mark, comment = f" {typed}".partition(" #")
            return (None if value.strip() in ("null", "~") else value.strip()), (mark + comment).strip()
        try:
            value, end = _decode_start(typed)
            if typed[end:].lstrip()[:1] in ("", "#") and _is_text(value):
                return value, typed[end:].strip()
        except (ValueError, RecursionError):
            if re.fullmatch(r'"[^"]*"', typed):  # A Windows path, with its backslashes not doubled.
                return typed[1:-1], ""
    try:
        return parse_yaml("\n".join([f"key: {typed}", *lines[1:]]), key)["key"], ""
    except MemError as error:
        if len(lines) == 1:
            return typed, ""
        raise MemError(f"Its key {key} cannot be read.", "Write its value on one line, in double quotes.") from error


def _is_text(value: Any) -> bool:
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
    return all(isinstance(item, str) for item in items)


def _as_kind(value: Any, kind: type) -> Any:
    if kind is dict:
        return {key: item for key, item in value.items() if isinstance(item, str)} if isinstance(value, dict) else {}
    if isinstance(value, str):
        if kind is list:
            return [item.strip() for item in value.split(",") if item.strip()]
        return value.lower() in ("true", "yes", "on") if kind is bool else value
    items = [item for item in (value.values() if isinstance(value, dict) else value or []) if isinstance(item, str)]
    return items if kind is list else kind(", ".join(filter(None, items)))
