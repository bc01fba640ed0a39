"""Making a command and its environment speak of the copy where they spoke of the project."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from recall.proving.scratch.copying import Copy


def rerooted_command(command: Sequence[str], copy: Copy, typed_in: Path) -> list[str]:
    return [_rerooted(_anchored(word, copy, typed_in), copy) for word in command]


def rerooted_variables(copy: Copy) -> dict[str, str]:
    """The search paths: PATH, PYTHONPATH, NODE_PATH and their like."""
    return {name: _rerooted(value, copy) for name, value in os.environ.items() if name.endswith("PATH")}


def _anchored(word: str, copy: Copy, typed_in: Path) -> str:
    """In full, a path that leaves what was copied, or that enters it through a link."""
    if word.startswith(("../", "..\\")):
        path = Path(os.path.normpath(typed_in / word))
        return word if path.is_relative_to(copy.original) else str(path)
    if os.path.isabs(word) and not Path(word).is_relative_to(copy.original):
        for folder in (*reversed(Path(word).parents), Path(word)):
            if Path(real := os.path.realpath(folder)).is_relative_to(copy.original):
                return os.path.normpath(real / Path(word).relative_to(folder))
    return word


def _rerooted(text: str, copy: Copy) -> str:
    def replacement(match: re.Match[str]) -> str:
        path = Path(os.path.normpath(match[0]))
        return match[0] if copy.place_of(path) == path else str(copy.top) + match[1]

    return re.sub(rf"(?<![\w.-]){re.escape(str(copy.original))}(?![\w.-])([^\s:;,'\"]*)", replacement, text)
