"""Which tests a test run covers, by the arguments that its runner was given."""

import os
import re

_NAME_OPTIONS = frozenset({"-k", "-run", "--run", "-t", "--testNamePattern"})
_OPTIONS_WITH_A_PATH = frozenset({"-c", "--config", "--cov", "--rootdir", "--ignore", "--deselect", "--manifest-path"})


class Run:
    def __init__(self, root: str, folder: str, arguments: list[str]) -> None:
        self._places: list[str] = []
        self._names: list[str] = []
        for previous, word in zip(["", *arguments], arguments, strict=False):
            path, _, symbol = word.removesuffix("/...").partition("::")
            full = os.path.join(folder, path)
            if word.startswith("-") or previous in _OPTIONS_WITH_A_PATH:
                continue
            if previous in _NAME_OPTIONS:
                self._names += [] if "not " in word else re.findall(r"\w+", word)
            elif os.path.exists(full):
                # Not `relpath`, which refuses a path on another drive.
                place = os.path.join(os.path.realpath(full), "").removeprefix(os.path.join(root, ""))
                self._places.append(_dotted(place.replace(os.sep, "/").rstrip("/"), symbol.partition("[")[0]))
            elif "test" in word.lower() and not previous.startswith("--"):  # unittest's module, or cargo's filter.
                self._names.append(word.replace("::", "."))

    def covers(self, test: str) -> bool:
        """`test` is `FILE::Name`, and may lack either."""
        path, _, symbol = test.partition("::")
        dotted = _dotted(path, symbol)
        is_placed = path.endswith(".py") or "/" in path
        in_place = any(not place or f"{dotted}.".startswith(f"{place}.") for place in self._places)
        if self._places and is_placed and not in_place:
            return False
        return not self._names or any(name.lower() in dotted.lower() for name in self._names)


def _dotted(path: str, symbol: str) -> str:
    return ".".join(filter(None, [path.removesuffix(".py").replace("/", "."), symbol.replace("::", ".")]))
