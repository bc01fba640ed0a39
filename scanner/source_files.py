"""The few questions that only the opening of a source file can answer."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from scanner.watch import Watch

MAX_OPENED = 300
_GENERATED = re.compile(
    rb"(?im)^[ \t]*(?://|#|/?\*|--|;|').{0,200}?"
    rb"(?:generated\b.{0,200}\bdo not (?:edit|modify)|@generated\b|<auto-?generated)"
)
_GO_IMPORT = re.compile(rb'(?m)^[ \t]*(?:import[ \t(]+)?(?:[\w.]+[ \t]+)?"([\w.-]+\.\w+/[\w./-]+)"')


def are_all_generated(watch: Watch, paths: Iterable[str]) -> bool:
    """It stops at the first that a person wrote, which is usually the first of all."""
    return all(_GENERATED.search(watch.opening(path, 2048)) for path in islice(paths, MAX_OPENED))


def go_imports(watch: Watch, paths: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each file with the signs of the packages that it imports, and of the modules that those may lie in."""
    for path in islice((path for path in paths if not path.endswith("_test.go")), MAX_OPENED):
        for package in _GO_IMPORT.findall(watch.opening(path, 8192)):
            parts = package.decode().split("/")
            yield from ((path, f"go:{'/'.join(parts[:length])}") for length in range(2, len(parts) + 1))
