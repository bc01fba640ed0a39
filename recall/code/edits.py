"""A change: the commit that it starts from, and each file before and after it."""

import os
import posixpath
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.storage import MAX_FILE_BYTES, read_bytes
from recall.code.hashes import normalised
from recall.code.trees import File, Tree
from recall.project.files import is_code, is_environment
from recall.project.git import DEEPEN, git, git_fault, is_shallow
from recall.project.repositories import nearest_with, submodules_below
from recall.project.root import Project
from recall.project.wording import list_some
from recall.project.worktree import ChangedFiles


class Change(NamedTuple):
    base: str
    commit: str | None = None  # Where it ends. Without one, it ends in today's files.
    within: tuple[str, ...] = ()  # The scope that the user named. Only that part of the change is undone.
    moves: tuple[tuple[str, str], ...] = ()  # Each target of `commit` that has moved, and where it is today.


class Edit(NamedTuple):
    path: str
    before: File | None
    after: File | None

    @property
    def texts(self) -> tuple[bytes | None, bytes | None]:
        """Before and after."""
        return self.before.data if self.before else None, self.after.data if self.after else None


def find_change(project: Project, since: str | None = None, commit: str | None = None) -> Change | None:
    """The uncommitted change, all since `since`, or that of `commit`. None if nothing was ever committed."""
    root = project.root
    if since and commit:
        raise MemError("--since and --commit each name a change.", "Give only one of them.")
    if not (since or commit) and (head := _resolved(root, "HEAD")):
        return Change(head)
    if commit:
        return change_of_commit(project, commit)
    _require_git(root)
    return Change(_where_we_left(root, since)) if since else None


def change_of_commit(project: Project, name: str) -> Change:
    _require_git(project.root)
    return _change_of(project.root, _named_commit(project.root, name))


def edits_of(project: Project, change: Change | None, counts: Callable[[str], bool] = is_code) -> list[Edit]:
    """With no change, every file is new. `counts` chooses among the paths."""
    base = Tree(project.root, change.base) if change else None
    if change and change.commit and base:
        end = Tree(project.root, change.commit)
        paths = [path for path, _ in base.files.items() ^ end.files.items() if counts(path)]
        after = end.read(set(paths))
    else:
        paths = _without_installed(project.root, list(_touched(project.root, change, base, "", counts)))
        after = _on_disk(project.root, paths)
    before = base.read(set(paths)) if base else {}
    edits = (Edit(path, before.get(path), after.get(path)) for path in sorted(set(paths)))
    return [edit for edit in edits if _content(edit.before) != _content(edit.after)]


def _require_git(root: Path) -> None:
    if fault := git_fault(root):
        raise fault
    if nearest_with(root, ".git") is None:
        raise MemError("There is no git history to take a change from.", "Name the code with --scope alone.")


def _resolved(root: Path, name: str) -> str:
    return (git(root, "rev-parse", "--verify", "-q", "--end-of-options", f"{name}^{{commit}}") or "").strip()


def _named_commit(root: Path, name: str) -> str:
    if found := _resolved(root, name):
        return found
    if is_shallow(root):
        raise MemError(f"This is a shallow clone, and it holds no commit called {name!r}.", DEEPEN)
    branches = git(root, "for-each-ref", "--sort=-committerdate", "--format=%(refname:short)", "refs/heads") or ""
    known = f" The branches here: {list_some(branches.split())}." if branches.strip() else ""
    raise MemError(f"git knows no commit called {name!r}.", f"Give a branch, a tag or HEAD~1.{known}")


def _change_of(root: Path, commit: str) -> Change:
    if parent := _resolved(root, f"{commit}^1"):
        return Change(parent, commit)
    if "\nparent " in (git(root, "cat-file", "commit", commit) or "").partition("\n\n")[0]:
        raise MemError(f"This is a shallow clone, and it lacks the commit before {commit[:10]}.", DEEPEN)
    raise MemError(
        f"{commit[:10]} is the first commit, so there is no earlier code to compare it with.",
        "Name a later commit, or name the code with --scope alone.",
    )


def _where_we_left(root: Path, since: str) -> str:
    """Where this branch left `since`, so that what others added there is not taken for our change."""
    if base := git(root, "merge-base", _named_commit(root, since), "HEAD"):
        return base.strip()
    if is_shallow(root):
        raise MemError(f"This is a shallow clone, and it lacks the commit at which this branch left {since}.", DEEPEN)
    raise MemError(f"This branch has no commit in common with {since}.", "Give a commit that it started from.")


def _touched(
    folder: Path, change: Change | None, base: Tree | None, prefix: str, counts: Callable[[str], bool]
) -> Iterator[str]:
    yield from (prefix + path for path in ChangedFiles(Project(folder), change.base if change else None).paths(counts))
    for inner in submodules_below(folder):
        path = prefix + inner.relative_to(folder).as_posix()
        recorded = base.submodules.get(path) if base else None
        yield from _touched(inner, Change(recorded) if recorded else None, base, f"{path}/", is_code)


def _without_installed(root: Path, paths: list[str]) -> list[str]:
    """A virtual environment is nobody's change, even where git does not ignore it."""

    @cache
    def is_installed(folder: str) -> bool:
        return bool(folder) and (is_installed(posixpath.dirname(folder)) or is_environment(root / folder))

    return [path for path in paths if not is_installed(posixpath.dirname(path))]


def _on_disk(root: Path, paths: list[str]) -> dict[str, File]:
    """Without those whose folder has become a link."""
    folders = set(map(posixpath.dirname, paths))
    real = {folder for folder in folders if os.path.realpath(root / folder) == str(root / folder)}
    return {path: file for path in paths if posixpath.dirname(path) in real and (file := _read(root / path))}


def _read(path: Path) -> File | None:
    if path.is_symlink():
        return File(os.fsencode(os.readlink(path)), is_link=True)
    if not path.is_file():
        return None
    try:
        return File(read_bytes(path, MAX_FILE_BYTES), is_executable=os.access(path, os.X_OK))
    except MemError:  # Too large to compare, so git's word that it changed is taken.
        return File(b"\0")
    except OSError:
        return None


def _content(file: File | None) -> bytes | None:
    return None if file is None else normalised(file.data)
