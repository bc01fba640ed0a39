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


def outermost_superproject(repository: Path) -> Path:
    """`repository` itself, unless it is a submodule. A linked worktree, or a clone inside another, is none."""
    outer = nearest_with(repository.parent, ".git")
    if outer is None or outer == repository or not _lists_submodule(outer, repository):
        return repository
    return outermost_superproject(outer)


def _lists_submodule(outer: Path, inner: Path) -> bool:
    try:
        listed = unify_newlines(os.fsdecode(read_bytes(outer / ".gitmodules", MIB)))  # Git, too, takes paths as bytes.
    except (OSError, MemError):
        return False
    path = re.escape(inner.relative_to(outer).as_posix())
    return bool(re.search(rf'(?m)^[ \t]*(?i:path)[ \t]*=[ \t]*"?{path}/?"?[ \t]*(?:[#;].*)?$', listed))
