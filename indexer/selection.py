"""Which of the files and folders below a source are read."""

import os
from collections.abc import Callable, Collection, Container

from indexer.base.errors import MemError
from indexer.base.storage import read_bytes

MARKDOWN = (".md", ".markdown", ".mdx", ".mdc")
RESTRUCTURED_TEXT = (".rst", ".rest")
ASCIIDOC = (".adoc", ".asciidoc")
_DOCUMENTS = (*MARKDOWN, *RESTRUCTURED_TEXT, *ASCIIDOC)
_HIDDEN_COPIES = (".#", "._")  # An editor's lock, and macOS's notes on a file.

_NEVER_READ = frozenset({".git", "node_modules", "__pycache__", ".venv"})
# A person may give a folder of notes such a name too, so within a source they are read.
_USUALLY_BUILT = frozenset({"build", "dist", "target"})
_COPIES = _USUALLY_BUILT | {
    *("_build", "_site", ".docusaurus", ".next", ".nuxt", ".svelte-kit", ".tox", ".nox", ".ipynb_checkpoints"),
    *("site-packages", "dist-packages", "bower_components", "__macosx", ".stversions"),
    *(".trash", ".trashes", "$recycle.bin"),
}
_LEFT_BY_TOOLS = frozenset({"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG", "CMakeCache.txt", ".buildinfo"})


def is_document(name: str) -> bool:
    return name.lower().endswith(_DOCUMENTS)


def names_a_copy(folder_name: str) -> bool:
    name = folder_name.lower()
    return name in _NEVER_READ or name in _COPIES or name.startswith(".trash-")


def holds_a_copy(folder: str, names: Collection[str]) -> bool:
    """Whether a folder with these names in it is an environment, a tool's output or a worktree."""
    return not _LEFT_BY_TOOLS.isdisjoint(names) or (".git" in names and _is_worktree(folder))


class Selection:
    """Takes every document, as befits the folders that `mem` writes in."""

    def __init__(self, elsewhere: Container[str] = ()) -> None:
        self._elsewhere = elsewhere  # Labels that are read on their own, or not as documents.

    def takes_file(self, label: str, name: str) -> bool:
        return is_document(name) and not name.startswith(_HIDDEN_COPIES) and label not in self._elsewhere

    def enters(self, label: str, name: str) -> bool:
        return name not in _NEVER_READ and label not in self._elsewhere

    def stays_in(self, label: str, path: str, children: list[os.DirEntry[str]]) -> bool:
        return True


class SourceSelection(Selection):
    """Leaves out copies and what the source excludes, and notes what it left out unasked."""

    def __init__(self, elsewhere: Container[str], excludes: Callable[[str], bool] | None) -> None:
        super().__init__(elsewhere)
        self._excludes = excludes
        self.passed_over: list[str] = []
        self.other_files: list[str] = []  # Excluded ones too, so that a recall matches no glob against them.

    def is_excluded(self, label: str) -> bool:
        return self._excludes is not None and self._excludes(label)

    def takes_file(self, label: str, name: str) -> bool:
        if name.lower().endswith(_DOCUMENTS) and not name.startswith(_HIDDEN_COPIES):
            return label not in self._elsewhere and not (self._excludes and self._excludes(label))
        self.other_files.append(label)
        return False

    def enters(self, label: str, name: str) -> bool:
        if not super().enters(label, name) or self.is_excluded(label):
            return False
        return self._unless(names_a_copy(name) and name.lower() not in _USUALLY_BUILT, label)

    def stays_in(self, label: str, path: str, children: list[os.DirEntry[str]]) -> bool:
        return self._unless(holds_a_copy(path, [child.name for child in children]), label)

    def _unless(self, is_copy: bool, label: str) -> bool:
        if is_copy:
            self.passed_over.append(label)
        return not is_copy


def _is_worktree(folder: str) -> bool:
    """A submodule's `.git` is a file too, but names a folder under `modules`."""
    try:
        named = read_bytes(f"{folder}/.git", 8192)
    except (OSError, MemError):
        return False
    return named.strip().replace(b"\\", b"/").rstrip(b"/").split(b"/")[-2:-1] == [b"worktrees"]
