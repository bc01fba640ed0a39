"""What each file must hold for the source part of a change to be undone."""

import re
from collections.abc import Sequence

from recall.code.changes import is_test_path
from recall.code.edits import Change, Edit, edits_of
from recall.code.hashes import normalised
from recall.code.symbols.languages import language_of
from recall.code.symbols.outline import outline
from recall.code.symbols.splicing import with_old_symbols, with_tests_of
from recall.code.targets import is_inside, overlap, split_target
from recall.code.trees import File
from recall.project.root import Project

# A test that fails for want of its data says nothing about a fix.
_TEST_DATA = re.compile(r"(?i)(^|/)(__(snapshots|mocks|fixtures)__|snapshots|fixtures|golden|test[_-]\w+)/|\.snap$")


def undone_files(project: Project, change: Change, guards: Sequence[str]) -> dict[str, File | None]:
    """Only the files that differ then. None stands for one that must go."""
    undone = {}
    for edit in edits_of(project, change):
        named = [target for target in change.within if is_inside(edit.path, split_target(target)[0])]
        if (change.within and not named) or _belongs_to_the_tests(edit.path, named, guards):
            continue
        symbols = [split_target(target)[1] for target in named]
        inline = [symbol for path, symbol in map(split_target, guards) if path == edit.path and symbol]
        file = _reversed(edit, symbols if all(symbols) else [], inline)
        if file is None or edit.after is None or normalised(file.data) != normalised(edit.after.data):
            undone[edit.path] = file
    return undone


def _belongs_to_the_tests(path: str, named: list[str], guards: Sequence[str]) -> bool:
    if not _serves_tests(path):  # Rust's tests share a file with their code.
        return any(is_inside(path, guard) for guard in guards) and not path.endswith(".rs")
    # A fix can lie in a helper or a fixture, but only a scope that names it says so.
    return overlap([path], guards) or not any(_serves_tests(split_target(target)[0]) for target in named)


def _serves_tests(path: str) -> bool:
    return is_test_path(path) or bool(_TEST_DATA.search(path))


def _reversed(edit: Edit, symbols: list[str], guards: list[str]) -> File | None:
    """With no symbols, the whole file is reversed, but for the guards in it."""
    language = language_of(edit.path)
    if language is None or edit.after is None or (edit.before is None and not symbols):
        return edit.before
    old = edit.before or edit.after._replace(data=b"")
    if old.is_link or edit.after.is_link:
        return edit.before
    source, new = normalised(old.data), normalised(edit.after.data)
    if symbols:
        source = with_old_symbols(new, source, symbols, language)
    source = with_tests_of(source, new, guards, language)
    if source == normalised(old.data):
        return old
    return edit.after if outline(source, language) == outline(new, language) else old._replace(data=source)
