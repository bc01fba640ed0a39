"""What a person's `identity.yaml` says, as lines for a brief."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from indexer.base.data import parse_yaml
from indexer.base.errors import MemError
from indexer.base.storage import MIB, derived, read_text
from indexer.secrets import mask
from recall.brain.location import IDENTITY, brain_folder
from recall.project.root import Project

_CACHE_VERSION = 1
# With aliases, a small file can stand for any amount of text.
_MAX_VALUES = 2000
_LONGEST_LINE = 2000


def read_preferences(project: Project) -> tuple[list[str], list[str]]:
    """The lines, and warnings. They are cached, so that a session's start need not load the YAML parser."""
    path = brain_folder(project) / IDENTITY
    try:
        return derived(path, project.cache / "identity", (_CACHE_VERSION, str(path)), lambda: _read(path))
    except MemError as error:
        return [], [str(error)]


def _read(path: Path) -> tuple[list[str], list[str]]:
    text = re.sub(r"(?m)^```.*", "", read_text(path, MIB))  # An agent may have left it in a code fence.
    if not text:
        return [], []
    try:
        document = parse_yaml(text, str(path))
    except MemError as error:  # A slip in the syntax must not cost someone their preferences.
        typed = (line.strip().removeprefix("- ") for line in mask(text).split("\n"))
        lines = [line for line in typed if line and not line.startswith(("#", "version:", "---"))]
        return lines, [f"{error} Until then, its lines are shown as typed."]
    if isinstance(document, dict):
        document = [item if key == "preferences" else {key: item} for key, item in document.items() if key != "version"]
    lines = list(islice(_lines(document), _MAX_VALUES + 1))
    warnings = [f"Only the first {_MAX_VALUES:,} values of {path} were read."] if len(lines) > _MAX_VALUES else []
    return [mask(line) for line in dict.fromkeys(lines[:_MAX_VALUES]) if line], warnings


def _lines(document: object) -> Iterator[str]:
    """Each text after the keys that lead to it. Every other value gives "", so that a limit counts it too."""
    waiting: list[Iterator[tuple[str, object]]] = [iter([("", document)])]  # Aliases can nest too deep to recurse.
    while waiting:
        if (pair := next(waiting[-1], None)) is None:
            waiting.pop()
            continue
        keys, value = pair
        says_something = isinstance(value, str) and value not in ("", "~", "null")
        yield f"{keys}{value}"[:_LONGEST_LINE] if says_something else ""
        waiting.append(_inside(keys, value))


def _inside(keys: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict):
        yield from ((f"{keys}{key}: "[:_LONGEST_LINE], item) for key, item in value.items())
    elif isinstance(value, list):
        yield from ((keys, item) for item in value)
