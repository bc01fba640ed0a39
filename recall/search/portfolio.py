"""What `--scope portfolio` searches besides the project. It has one index of its own."""

import os
from pathlib import Path

from indexer.entries import Entry
from indexer.errors import MemError
from indexer.sources import SourceFile, find_files
from recall.entries.catalog import read_markdown
from recall.entries.view import View, view_of_files


class Portfolio:
    def __init__(self, own: View, folder: str | None = None) -> None:
        self._warnings: list[str] = []
        self._owners: dict[str, str] = {}
        self._files: dict[str, SourceFile] = {}
        self._own_paths = {file.path for file in own.files}
        if folder is not None:
            root = Path(os.path.realpath(os.path.expanduser(folder)))
            if not root.is_dir():
                raise MemError(f"There is no portfolio folder {folder}.", "Name the folder that holds `memory/`.")
            self._add(root.name, root / "memory", root)
        files = list(self._files.values())
        self.view = view_of_files(own.project, "portfolio", files, self._warnings, no_index=not own.is_indexed)

    def owner(self, entry: Entry) -> str:
        """The name of the project, or other place, that the entry belongs to."""
        return self._owners[entry.file]

    def _add(self, owner: str, path: Path, boundary: Path) -> None:
        for file in find_files(str(path), path.as_posix(), str(boundary), read_markdown, self._warnings):
            if file.path not in self._own_paths:
                self._files.setdefault(file.label, file)
                self._owners.setdefault(file.label, owner)
