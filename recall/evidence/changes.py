"""Choosing a scope and guards from what was just changed."""

import os
import re

from indexer.errors import MemError
from recall.evidence.checkout import Checkout
from recall.evidence.hashes import content_digest
from recall.evidence.symbols.cache import Outline
from recall.evidence.targets import clean_target, is_inside, is_test_name, join_target, split_target
from recall.evidence.targets import is_test_file as is_test_file
from recall.project.git import git, git_bytes
from recall.project.root import Project
from recall.project.worktree import changed_files

_TEST_PLACE = re.compile(r"(?i)(^|/)((tests?|specs?|__tests__|testdata|e2e)/|conftest\.py$)")
_INLINE_TESTS = re.compile(r"\.rs::(\w+\.)*tests?(\.|$)")
# Prose, and the settings of tools: a check rarely depends on them, and they change all the time.
_INCIDENTAL = re.compile(
    r"(?i)\.(md|rst|adoc|lock|png|svg)$|^docs?/|(^|/)(\.[^/]+(/|$)|(changes|changelog|news|readme|authors)(\.txt)?$)"
)


def targets_of_change(project: Project, since: str | None = None) -> tuple[list[str], list[str]]:
    """The scope and the guards: changed source symbols, and changed tests."""
    base = _base_commit(project, since)
    checkout = Checkout(project)
    scope: list[str] = []
    guards: list[str] = []
    for path in changed_files(project, base):
        before = git_bytes(project.root, "cat-file", "blob", f"{base}:./{path}") if base else None
        is_test = is_test_file(path) or bool(_TEST_PLACE.search(path))
        for target in _changed_targets(checkout, path, before, is_test):
            (guards if is_test or _INLINE_TESTS.search(target) else scope).append(target)
    scope = [target for target in scope if not _INCIDENTAL.search(split_target(target)[0])] or scope
    if not scope:
        period = f"since {since}" if since else "since the last commit"
        raise MemError(
            f"No {'code but tests' if guards else 'code'} has changed {period}, so there is no scope to take.",
            "Name one with --scope, or look further back with --since HEAD~1.",
        )
    return scope, guards


def _base_commit(project: Project, since: str | None) -> str | None:
    if git(project.root, "rev-parse", "--git-dir") is None:
        raise MemError("There is no scope, and no git history to take one from.", "Name one with --scope.")
    commit = git(project.root, "rev-parse", "--verify", "-q", "--end-of-options", f"{since or 'HEAD'}^{{commit}}")
    if commit is None and since:
        raise MemError(f"git knows no commit called {since!r}.", "Give a branch, a tag or HEAD~1.")
    # From where this branch left `since`, so that what others added there is not taken for our change.
    return commit and (git(project.root, "merge-base", commit.strip(), "HEAD") or commit).strip()


def _changed_targets(checkout: Checkout, path: str, before: bytes | None, is_test: bool) -> list[str]:
    if os.path.islink(checkout.project.root / path):
        return []
    now = checkout.hashes([path]).get(path)
    if now is None or (before is not None and content_digest(before) == now):
        return []
    new = checkout.outlines.of(path)
    try:
        old = checkout.outlines.of_content(path, before or b"")
    except MemError:
        old = {}
    if not new or not old:
        return [path]
    symbols = _changed_symbols(old, new)
    loose_code_changed = old[""][1] != new[""][1]
    targets = [join_target(path, symbol) for symbol in symbols]
    if any(clean_target(target, "scope") != target for target in targets):  # A test's title can be any text.
        return [path]
    if is_test_file(path) and path.endswith((".py", ".go")) and not any(map(is_test_name, symbols)):
        targets = []  # A helper alone would leave the tests that use it unguarded.
    if targets and (is_test or not loose_code_changed):
        return targets
    if old == new:  # Only comments and layout differ.
        return []
    return [path, *filter(_INLINE_TESTS.search, targets)]


def _changed_symbols(old: Outline, new: Outline) -> list[str]:
    """The innermost symbols that differ. A removed one is a change to the symbol around it."""
    changed = {name for name in new if name and old.get(name, ("", ""))[1] != new[name][1]}
    changed |= {parent for name in old.keys() - new.keys() if (parent := name.rpartition(".")[0]) in new}
    differing = {name for name in new if name in old and old[name][0] != new[name][0]}
    # With nothing in it changed, a symbol can still differ in the order of its parts.
    changed |= {name for name in differing if not any(other.startswith(f"{name}.") for other in differing | changed)}
    changed.discard("")
    return sorted(
        name for name in changed if not any(is_inside(f"::{name}", f"::{other}") for other in changed - {name})
    )
