"""The brain's entries: reading them, and adding to them."""

import os
from collections.abc import Iterator
from pathlib import Path

from indexer.base.errors import MemError
from indexer.secrets import MASK
from indexer.sources import SourceFile, find_files
from recall.brain.location import brain_folder
from recall.entries.catalog import FILE_BY_TYPE, read_markdown
from recall.entries.remember import Destination, Remembered, remember
from recall.entries.view import View, view_of_files
from recall.project.root import Project

_GENERATED = ("projects-index.md",)


def brain_files(brain: Path, warnings: list[str], *, any_name: bool = True) -> Iterator[SourceFile]:
    """Markdown at the brain's top, and all under `memory/`. Home notes lie elsewhere in it."""
    names = sorted(os.listdir(brain)) if any_name and brain.is_dir() else list(FILE_BY_TYPE.values())
    for name in [*(name for name in names if name.lower().endswith(".md") and name not in _GENERATED), "memory"]:
        yield from find_files(str(brain / name), (brain / name).as_posix(), str(brain), read_markdown, warnings)


def brain_destination(project: Project) -> Destination:
    brain, warnings = brain_folder(project), list[str]()
    view = view_of_files(project, "brain", list(brain_files(brain, warnings)), warnings)
    folder = brain / "memory" if (brain / "memory").is_dir() else brain
    return Destination(view, folder, folder.as_posix(), is_private=True)


def promote(view: View, reference: str) -> Remembered:
    """Copy an entry to the brain, with its origin. Its evidence stays behind."""
    entry = view.entry(reference)
    if entry.is_event or MASK in entry.text:
        cause = "is a journal event" if entry.is_event else "holds a credential"
        raise MemError(f"The entry {entry.id} {cause}, so it was not copied.", "Use: mem remember ... --global")
    entry_type = entry.type if entry.type in FILE_BY_TYPE else "lesson"
    body = entry.text.removeprefix(f"{entry.title}\n") if entry.text != entry.title else ""
    origin = f"{view.project.root.name}, {entry.file}, entry {entry.id}"
    return remember(brain_destination(view.project), entry_type, entry.title, body, [("Origin", origin)])
