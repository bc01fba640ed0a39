"""Telling, without reading any file, that a project's memory is as it was."""

import os
from collections.abc import Iterable
from pathlib import Path

from indexer.base.storage import Signature, signature_at
from indexer.selection import holds_a_copy
from recall.entries.catalog import memory_files, source_places
from recall.project.repositories import git_folder
from recall.project.root import BMAD_MEMORY, EVIDENCE, MEMORY, OUTCOMES, Project
from recall.project.settings import SETTINGS

# A commit, a checkout or a pull changes one of these. It can add a fix, or move the code that entries are about.
_HEADS = ("logs/HEAD", "HEAD", "COMMIT_EDITMSG", "reftable/tables.list")


def memory_signatures(project: Project) -> dict[str, Signature | None]:
    """One of these changes when an entry, a record or a setting is added, edited or removed. None is for no file."""
    root = str(project.root)
    fixed = [f"{root}/{place}" for place in (MEMORY, BMAD_MEMORY, EVIDENCE, SETTINGS, OUTCOMES)]
    repository = git_folder(project.root) or project.root / ".git"
    fixed += [str(repository / name) for name in _HEADS]
    # A memory above the repository starts to count when its settings say so.
    above = [str(folder / SETTINGS) for folder in project.root.parents] if project.notices else []
    sources = [place.path for place in source_places(project, [])]
    folders = [folder for source in sources for folder in _folders(source, f"{root}/{EVIDENCE}")]
    signatures = {path: signature_at(path) for path in (*fixed, *above, *sources, *folders, str(project.state_file))}
    return signatures | {file.path: file.signature for file in memory_files(project, [])}


def signatures_of(paths: Iterable[Path]) -> dict[str, Signature | None]:
    return {path: signature_at(path) for path in map(str, paths)}


def _folders(top: str, skipped: str) -> list[str]:
    found = []
    for folder, inner, files in os.walk(top):
        found.append(folder)
        if folder != top and holds_a_copy(folder, [*inner, *files]):
            inner.clear()
        inner[:] = [name for name in inner if name not in (".git", "node_modules") and f"{folder}/{name}" != skipped]
    return found
