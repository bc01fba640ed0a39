"""What each file must hold for the source part of a change to be undone."""

from collections.abc import Sequence

from recall.code.changes import is_test_path
from recall.code.edits import Change, Edit, edits_of
from recall.code.hashes import normalised
from recall.code.symbols.languages import language_of
from recall.code.symbols.splicing import with_old_symbols, with_rust_tests
from recall.code.targets import is_inside, is_test_file, split_target
from recall.code.trees import File
from recall.project.root import Project


def undone_files(project: Project, change: Change, guards: Sequence[str]) -> dict[str, File | None]:
    """Only the files that differ then. None stands for one that must go."""
    undone = {}
    for edit in edits_of(project, change):
        named = [target for target in change.within if is_inside(edit.path, split_target(target)[0])]
        if (change.within and not named) or _belongs_to_the_tests(edit.path, named, guards):
            continue
        symbols = [split_target(target)[1] for target in named]
        file = _reversed(edit, symbols if all(symbols) else [])
        if file is None or edit.after is None or normalised(file.data) != normalised(edit.after.data):
            undone[edit.path] = file
    return undone


def _belongs_to_the_tests(path: str, named: list[str], guards: Sequence[str]) -> bool:
    """A fix can lie in a helper or a fixture, but only a scope that names it says so."""
    if is_test_file(path):
        return True
    if any(is_inside(path, guard) for guard in guards) and not path.endswith(".rs"):
        return True
    return is_test_path(path) and not any(is_test_path(split_target(target)[0]) for target in named)


def _reversed(edit: Edit, symbols: list[str]) -> File | None:
    """With no symbols, the whole file is reversed."""
    language = language_of(edit.path)
    if language is None or edit.after is None or (edit.before is None and not symbols):
        return edit.before
    old = edit.before or edit.after._replace(data=b"")
    if old.is_link or edit.after.is_link:
        return edit.before
    source, new = normalised(old.data), normalised(edit.after.data)
    if symbols:
        source = with_old_symbols(new, source, symbols, language)
    if language.family == "rust":
        source = with_rust_tests(source, new, language)
    return old if source == normalised(old.data) else old._replace(data=source)
