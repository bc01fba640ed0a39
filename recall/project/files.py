"""Which files count as a project's code: not what git ignores, nor litter, other checkouts or the memory."""

import os
import posixpath
from collections.abc import Callable, Container, Iterator
from pathlib import Path
from typing import Any

from indexer.base.errors import MemError
from indexer.base.storage import read_text
from recall.project.git import git_paths
from recall.project.repositories import is_submodule
from recall.project.root import BMAD_MEMORY, MEMORY, Project

_NEVER_CODE = (f"{MEMORY}/", f"{BMAD_MEMORY}/", ".bmad-plus/nexus/")
# Running a check makes these, whether or not anyone thought of ignoring them.
_LITTER = frozenset({".git", "__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis", ".DS_Store"})


def is_code(path: str) -> bool:
    return not f"{path}/".startswith(_NEVER_CODE) and _LITTER.isdisjoint(path.split("/"))


def is_other_checkout(folder: Path) -> bool:
    """A worktree or a clone that lies in the project without being part of it, as a submodule is."""
    return os.path.lexists(folder / ".git") and not is_submodule(folder)


def is_environment(folder: Path) -> bool:
    """Whether it holds installed packages."""
    return folder.name == "node_modules" or any(os.path.exists(folder / sign) for sign in ("pyvenv.cfg", "conda-meta"))


def code_files(project: Project, folder: str = ".", expected: Container[str] = ()) -> list[str]:
    """The files below `folder`. If the disk holds only `expected` ones, git need not be asked."""
    found = []
    for path in _walk(project, folder, lambda _: False):
        if path not in expected:
            break
        found.append(path)
    else:
        return sorted(found)
    listed = git_paths(project.root, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", folder)
    if not listed:  # No repository, or the project lies in an ignored folder of someone else's.
        return sorted(_walk(project, folder, _IgnoreRules(project).ignores))
    return sorted({file for path in listed if is_code(path) for file in _files_at(project, path.rstrip("/"), folder)})


def _files_at(project: Project, path: str, asked_for: str) -> Iterator[str]:
    full = f"{project.root}/{path}"
    if os.path.isfile(full) or os.path.islink(full):
        yield path
    elif os.path.isdir(full) and (path == asked_for or not is_other_checkout(Path(full))):
        yield from (f"{path}/{inner}" for inner in code_files(Project(full)))


def _walk(project: Project, start: str, is_ignored: Callable[[str], bool]) -> Iterator[str]:
    pending = [start]
    while pending:
        folder = pending.pop()
        try:
            children = list(os.scandir(project.root / folder))
        except OSError:
            continue
        for child in children:
            path = child.name if folder == "." else f"{folder}/{child.name}"
            is_folder = child.is_dir(follow_symlinks=False)
            if not is_code(path) or is_ignored(f"{path}/" if is_folder else path):
                continue
            if is_folder:
                if not _is_linked_worktree(child.path):  # Clones count: several may share the memory above them.
                    pending.append(path)
            elif child.is_symlink() or child.is_file():
                yield path


def _is_linked_worktree(folder: str) -> bool:
    return os.path.isfile(f"{folder}/.git") and not is_submodule(Path(folder))


class _IgnoreRules:
    """`.gitignore` files, for a project that was copied without its repository."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._specs: dict[str, Any] = {}

    def ignores(self, path: str) -> bool:
        folder = path.rstrip("/")
        while folder:
            folder = posixpath.dirname(folder)
            verdict = self._spec(folder).check_file(path[len(folder) :].lstrip("/")).include
            if verdict is not None:
                return bool(verdict)
        return False

    def _spec(self, folder: str) -> Any:
        from pathspec import GitIgnoreSpec

        if folder not in self._specs:
            try:
                text = read_text(self._project.path(posixpath.join(folder, ".gitignore")))
                self._specs[folder] = GitIgnoreSpec.from_lines(text.split("\n"))
            except (MemError, ValueError):
                self._specs[folder] = GitIgnoreSpec.from_lines([])
        return self._specs[folder]
