"""Reading the brain's entries. The hooks do this, so it loads nothing that writes."""

import os
from collections.abc import Iterator
from pathlib import Path

from indexer.base.errors import MemError
from indexer.sources import SourceFile, find_files
from recall.brain.location import brain_folder
from recall.entries.catalog import FILE_BY_TYPE, read_markdown
from recall.entries.view import View, view_of_files
from recall.project.root import Project

GLOBAL = "global"
_GENERATED = ("projects-index.md",)


def brain_view(project: Project, *, hurried: bool = False) -> View:
    warnings: list[str] = []
    files = list(brain_files(brain_folder(project), warnings))
    return view_of_files(project, "brain", files, warnings, hurried=hurried)


def global_view(own: View) -> View | None:
    """What is offered beside a project's own entries. None if there is nothing, or if it cannot be had now."""
    try:
        read = {file.path for file in own.files}
        files = [file for file in brain_files(brain_folder(own.project), []) if file.path not in read]
        return view_of_files(own.project, "brain", files, [], hurried=own.hurried) if files else None
    except (OSError, MemError):
        return None


def brain_files(brain: Path, warnings: list[str], *, any_name: bool = True) -> Iterator[SourceFile]:
    """Markdown at the brain's top, and all under `memory/`. Home notes lie elsewhere in it."""
    names = sorted(os.listdir(brain)) if any_name and brain.is_dir() else list(FILE_BY_TYPE.values())
    for name in [*(name for name in names if name.lower().endswith(".md") and name not in _GENERATED), "memory"]:
        yield from find_files(str(brain / name), (brain / name).as_posix(), str(brain), read_markdown, warnings)
