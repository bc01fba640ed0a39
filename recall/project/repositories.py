"""Where a repository ends. Every command and hook asks, so the answer comes from files, with no git process."""

import os
import re
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.storage import MIB, read_bytes
from indexer.base.text import unify_newlines


def nearest_with(start: Path, *signs: str) -> Path | None:
    """The nearest folder, from `start` upward, that holds one of these paths."""
    upward = (start, *start.parents)
    return next((folder for folder in upward if any(os.path.exists(folder / sign) for sign in signs)), None)


def git_folder(start: Path) -> Path | None:
    """Where git keeps the state of the checkout around `start`. In a worktree or a submodule, `.git` only names it."""
    top = nearest_with(start, ".git")
    if top is None or os.path.isdir(top / ".git"):
        return top and top / ".git"
    try:
        return top / os.fsdecode(read_bytes(top / ".git", MIB)).partition("gitdir:")[2].strip().replace("\0", "")
    except (OSError, MemError):
        return None


def outermost_superproject(repository: Path) -> Path:
    """`repository` itself, unless it is a submodule. A linked worktree, or a clone inside another, is none."""
    outer = nearest_with(repository.parent, ".git")
    if outer is None or outer == repository or repository not in _listed_submodules(outer):
        return repository
    return outermost_superproject(outer)


def is_submodule(folder: Path) -> bool:
    return outermost_superproject(folder) != folder


def submodules_below(folder: Path) -> list[Path]:
    """Those that are checked out, without the ones inside them."""
    top = nearest_with(folder, ".git")
    listed = _listed_submodules(top) if top else []
    below = (inner for inner in listed if folder in inner.parents and os.path.realpath(inner) == str(inner))
    return [inner for inner in below if os.path.exists(inner / ".git")]


def _listed_submodules(top: Path) -> list[Path]:
    try:
        listed = unify_newlines(os.fsdecode(read_bytes(top / ".gitmodules", MIB)))  # Git, too, takes paths as bytes.
    except (OSError, MemError):
        return []
    values = re.findall(r'(?m)^[ \t]*(?i:path)[ \t]*=[ \t]*(?:"([^"\n\0]+)"|([^#;\n\0]+))', listed)
    return [top / (quoted or bare.strip()) for quoted, bare in values]
