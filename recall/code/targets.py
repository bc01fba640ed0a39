"""Scopes and guards. A target is a file, a folder or `FILE::Symbol`."""

import re
from collections.abc import Iterable

from recall.project.root import Project, clean_path, is_under

OWN = ".@own"  # After a class's name: its heading and its attributes, without its methods.
_TEST_FILE = r"(^|/)(test_[^/]*|tests?\.\w+|[^/]*([._-](test|spec)s?|Tests?|[a-z]IT)\.\w+)$"


def is_test_file(path: str) -> bool:
    return bool(re.search(_TEST_FILE, path))


def is_test_name(symbol: str) -> bool:
    return symbol.rpartition(".")[2].startswith(("test", "Test"))


def split_target(target: str) -> tuple[str, str]:
    path, _, symbol = target.partition("::")
    return path, symbol


def join_target(path: str, symbol: str) -> str:
    return f"{path}::{symbol}" if symbol else path


def typed_target(project: Project, typed: str, what: str) -> str:
    path, symbol = split_target(typed.strip())
    return join_target(project.typed_path(path, what), _clean_symbol(symbol))


def clean_target(target: str, what: str) -> str:
    path, symbol = split_target(target)
    return join_target(clean_path(path, what), _clean_symbol(symbol))


def is_inside(inner: str, outer: str) -> bool:
    (inner_path, inner_symbol), (outer_path, outer_symbol) = split_target(inner), split_target(outer)
    if not outer_symbol:
        return is_under(inner_path, outer_path)
    return inner_path == outer_path and f"{inner_symbol}.".startswith(f"{outer_symbol}.")


def is_member(symbol: str, owner: str) -> bool:
    return symbol.startswith(f"{owner}.")


def folders_above(files: Iterable[str]) -> set[str]:
    """Without the project's root."""
    return {"/".join(file.split("/")[:depth]) for file in files for depth in range(1, file.count("/") + 1)}


def overlap(first: Iterable[str], second: Iterable[str]) -> bool:
    others = list(second)
    return any(is_inside(one, other) or is_inside(other, one) for one in first for other in others)


def _clean_symbol(symbol: str) -> str:
    """pytest's `Class::test[case]` names the symbol `Class.test`."""
    name = re.sub(r"(?s)(?<=\w)\[.*\]$", "", symbol) if "[" in symbol else symbol
    return name.replace("::", ".")


def by_file(targets: Iterable[str]) -> dict[str, list[str]]:
    grouped: dict[str, list[str]] = {}
    for target in dict.fromkeys(targets):
        grouped.setdefault(split_target(target)[0], []).append(target)
    return grouped
