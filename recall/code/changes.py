"""Choosing a scope and guards from what was just changed."""

import re
from typing import NamedTuple

from recall.code.checkout import Checkout
from recall.code.edits import Change, Edit, edits_of
from recall.code.symbols.cache import BARE, MAX_NAMED_BYTES, WHOLE, WITHOUT_METHODS, Outline, Outlines
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, clean_target, is_member, is_test_file, is_test_name, join_target, split_target
from recall.project.root import Project

_TEST_PLACE = re.compile(r"(?i)(^|/)((tests?|specs?|__tests__|testdata|e2e)/|conftest\.py$)")
_INLINE_TESTS = re.compile(r"\.rs::(\w+\.)*tests?(\.|$)")
_READS_DOCSTRINGS = re.compile(rb"__doc__|getdoc")
# Prose, and the settings of tools: a check rarely depends on them, and they change all the time.
_INCIDENTAL = re.compile(
    r"(?i)\.(md|rst|adoc|lock|png|svg)$|^docs?/|(^|/)(\.[^/]+(/|$)|(changes|changelog|news|readme|authors)(\.txt)?$)"
)


class _Targets(NamedTuple):
    targets: list[str]
    essential: list[str]  # Leaving out docstrings that only people read, and tests that were only removed.


def is_test_path(path: str) -> bool:
    """Tests, with their fixtures and data."""
    return is_test_file(path) or bool(_TEST_PLACE.search(path))


def targets_of_change(project: Project, change: Change | None) -> tuple[list[str], list[str]]:
    """The scope and the guards: changed source symbols, and changed tests. Either may be empty."""
    outlines = Checkout(project).outlines
    source, tests = _Targets([], []), _Targets([], [])
    for edit in edits_of(project, change):
        is_test = is_test_path(edit.path)
        for targets, in_source, in_tests in zip(_targets_of(outlines, edit, is_test), source, tests, strict=True):
            for target in targets:
                (in_tests if is_test or _INLINE_TESTS.search(target) else in_source).append(target)
    scope = _without_incidentals(source.essential)
    if not any(language_of(split_target(target)[0]) for target in scope):
        scope = _without_incidentals(source.targets) or source.targets
    has_test = any(is_test_name(split_target(target)[1]) for target in tests.essential)
    return scope, tests.essential if has_test else tests.targets


def _without_incidentals(targets: list[str]) -> list[str]:
    return [target for target in targets if not _INCIDENTAL.search(split_target(target)[0])]


def _targets_of(outlines: Outlines, edit: Edit, is_test: bool) -> _Targets:
    if edit.after is None or edit.after.is_link:
        return _Targets([], [])
    path, before, after = edit.path, edit.before.data if edit.before else b"", edit.after.data
    if max(len(before), len(after)) > MAX_NAMED_BYTES:
        return _Targets([path], [path])
    old, new = outlines.of_content(path, before), outlines.of_content(path, after)
    if not new or not old:
        return _Targets([path], [path])
    targets = _changed_targets(path, old, new, after, is_test)
    if not path.endswith((".py", ".pyi")) or _READS_DOCSTRINGS.search(before + after):
        return _Targets(targets, targets)
    old, new = outlines.without_prose(path, before), outlines.without_prose(path, after)
    if is_test and _only_loses_tests(old, new):
        return _Targets(targets, [])
    return _Targets(targets, _changed_targets(path, old, new, after, is_test))


def _changed_targets(path: str, old: Outline, new: Outline, source: bytes, is_test: bool) -> list[str]:
    if old == new:  # Only comments and layout differ.
        return []
    symbols = _changed_symbols(path, old, new, is_test)
    loose_code_changed = old[""][BARE] != new[""][BARE]
    if is_test_file(path) and path.endswith((".py", ".go")) and not any(map(is_test_name, symbols)):
        # A helper alone would leave the tests that use it unguarded.
        symbols = _with_their_tests(source, symbols, new) if path.endswith(".py") and not loose_code_changed else []
    targets = [join_target(path, symbol) for symbol in symbols]
    if any(clean_target(target, "scope") != target for target in targets):  # A test's title can be any text.
        return [path]
    if targets and (is_test or not loose_code_changed):
        return targets
    return [path, *filter(_INLINE_TESTS.search, targets)]


def _with_their_tests(source: bytes, helpers: list[str], outline: Outline) -> list[str]:
    from recall.code.symbols.users import with_their_tests

    symbols = with_their_tests(source, helpers) or []
    return symbols if all(symbol in outline for symbol in symbols) else []


def _only_loses_tests(old: Outline, new: Outline) -> bool:
    removed = old.keys() - new.keys()
    loose_code_is_same = old[""][WITHOUT_METHODS] == new[""][WITHOUT_METHODS]
    rest_is_same = loose_code_is_same and all(old.get(name) == new[name] for name in new if name)
    return bool(removed) and rest_is_same and all(map(is_test_name, removed))


def _changed_symbols(path: str, old: Outline, new: Outline, is_test: bool) -> list[str]:
    """The innermost symbols that differ. A removed one is a change to the whole symbol around it."""
    changed = {name for name in new if name and (name not in old or old[name][BARE] != new[name][BARE])}
    whole = {parent for name in old.keys() - new.keys() if (parent := name.rpartition(".")[0]) in new}
    differing = {name for name in new if name in old and old[name][WHOLE] != new[name][WHOLE]}
    # With nothing in it changed, a symbol can still differ in the order of its parts.
    whole |= {name for name in differing - changed if not any(is_member(o, name) for o in differing | changed)}
    if not is_test:  # A test group's own code bears on each test in it, and those must be run.
        classes = {name for name in changed & old.keys() if any(is_member(other, name) for other in new)}
        classes = {name for name in classes if not _INLINE_TESTS.search(join_target(path, name))}
        changed = changed - classes | {name + OWN for name in classes}
    changed = (changed | whole) - {""}
    return sorted(name for name in changed if not any(is_member(name, other) for other in changed))
