"""What the last commit holds of the files that have changed since. A hook asks after each edit, so it is cached."""

import os

from indexer.base.errors import MemError
from indexer.base.storage import MIB, Signature, is_settled, load_cached, save_cached, signature
from recall.code.removed import repository_stamp
from recall.code.symbols.languages import language_of
from recall.project.files import is_code
from recall.project.root import Project

_CACHE_VERSION = 1
_MAX_FILES = 2000  # Among more, git finds the changed ones sooner than we do.
_MAX_BYTES = 2 * MIB

_Seen = dict[str, Signature | None]  # Each committed file as it was, or None if it must be looked at again.


def changed_files(project: Project) -> list[str]:
    """With the untracked ones."""
    from recall.project.worktree import ChangedFiles

    return ChangedFiles(project, "HEAD").paths()


def committed_texts(project: Project) -> dict[str, bytes]:
    """Of each changed file that has symbols or was deleted. A file that was only touched may be among them."""
    if (stamp := repository_stamp(project.root)) is None:
        return {}
    cache, version = project.cache / "uncommitted", (_CACHE_VERSION, stamp)
    cached: tuple[_Seen, dict[str, bytes]] = load_cached(cache, version) or ({}, {})
    seen, texts = cached
    differing = [path for path, was in seen.items() if path not in texts and not _is_as(was, project, path)]
    if seen and not _of_interest(project, differing):
        return texts
    from recall.code.trees import Tree

    try:
        head = Tree(project.root, "HEAD")
        if not seen:
            seen = _look_at(project, [path for path, file in head.files.items() if file.repository == project.root])
            differing = changed_files(project)
        texts |= {path: file.data for path, file in head.read(_of_interest(project, differing)).items()}
    except MemError:  # Nothing was ever committed, or git refuses, which `mem health` reports.
        return {}
    texts = dict(sorted(texts.items()))
    if seen and sum(map(len, texts.values())) <= _MAX_BYTES:
        save_cached(cache, version, (seen, texts))
    return texts


def _of_interest(project: Project, paths: list[str]) -> list[str]:
    return [path for path in paths if language_of(path) or not os.path.lexists(f"{project.root}/{path}")]


def _look_at(project: Project, paths: list[str]) -> _Seen:
    """A missing file is left out: either git reports it as deleted, or it is outside a sparse checkout."""
    code = list(filter(is_code, paths))
    signed = {path: _signature(project, path) for path in code} if len(code) <= _MAX_FILES else {}
    return {path: found if is_settled(found) else None for path, found in signed.items() if found}


def _is_as(was: Signature | None, project: Project, path: str) -> bool:
    return was is not None and _signature(project, path) == was


def _signature(project: Project, path: str) -> Signature | None:
    try:
        return signature(os.lstat(f"{project.root}/{path}"))
    except OSError:
        return None
