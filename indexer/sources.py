"""The files to be searched, and how each is read."""

import errno
import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from indexer.base.errors import MemError, describe
from indexer.base.storage import Signature, read_bytes, signature
from indexer.base.text import decode, well_formed
from indexer.entries import Entry
from indexer.selection import Selection, is_document

# Takes a file's label and text, and a list to add warnings to.
Reader = Callable[[str, str, list[str]], list[Entry]]


class SourceFile(NamedTuple):
    label: str  # What hits call the file: its path in the project, or its absolute path.
    path: str
    signature: Signature
    reader: Reader
    setting: str = ""  # What the reader was told. The file is read again when this changes.

    def text(self) -> str:
        return decode(read_bytes(self.path)).text


def skipped(label: str, error: BaseException) -> str:
    return f"{label} was skipped: {describe(error)}"


def read_entries(file: SourceFile, warnings: list[str]) -> list[Entry]:
    try:
        return file.reader(file.label, file.text(), warnings)
    except (OSError, MemError) as error:
        warnings.append(skipped(file.label, error))
        return []


def is_within(path: str, root: str) -> bool:
    """Whether `path` stays in `root` once its links are followed. `root` has none."""
    return is_inside(os.path.realpath(path), root)


def is_inside(path: str, folder: str) -> bool:
    """By their spelling alone."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def link_fault(path: str, real: str, root: str) -> str | None:
    """Why `path`, which resolves to `real`, must be neither read nor written. Links come with a clone."""
    if not is_inside(real, root):
        return "leads outside the project"
    if ".git" in real[len(root) :].lower().split(os.sep):
        return "leads into git's own folder"
    try:
        os.stat(path)
    except OSError as error:
        if error.errno == errno.ELOOP:  # `realpath` gives up at a loop, and leaves the links after it unresolved.
            return "is a link that goes round in a circle"
    if os.path.realpath(real) != real:
        return "is a link that cannot be followed"
    is_same_kind = is_document(real) if is_document(path) else real.endswith(".ndjson") or not path.endswith(".ndjson")
    return None if is_same_kind or os.path.isdir(real) else "is a link to another kind of file"


def find_files(
    path: str,
    label: str,
    root: str,
    reader: Reader,
    warnings: list[str],
    selection: Selection | None = None,
    setting: str = "",
) -> Iterator[SourceFile]:
    """The file at `path`, or the documents below it that `selection` takes."""
    if not os.path.lexists(path):
        return
    selection, top = selection or Selection(), label
    pending = [(path, label, True)]
    visited: set[str] = set()
    while pending:
        path, label, may_be_link = pending.pop()
        try:
            real = os.path.realpath(path) if may_be_link else path
            if may_be_link and (fault := link_fault(path, real, root)):
                raise MemError(f"It {fault}.")
            if not os.path.isdir(real):
                yield SourceFile(label, real, signature(os.stat(real)), reader, setting)
                continue
            if real in visited:
                continue
            visited.add(real)
            with os.scandir(real) as listing:
                children = list(listing)
        except (OSError, MemError) as error:
            warnings.append(skipped(label, error))
            continue
        if label != top and not selection.stays_in(label, real, children):
            continue
        # Links are followed last, so that a file is known by its own name.
        for child in sorted(children, key=lambda child: (not child.is_symlink(), child.name)):
            name = well_formed(child.name)
            child_label = name if label == "." else f"{label}/{name}"
            is_plain = child.is_file(follow_symlinks=False)
            if not is_plain and (child.is_dir(follow_symlinks=False) or os.path.isdir(child.path)):
                if selection.enters(child_label, name):
                    pending.append((child.path, child_label, child.is_symlink()))
            elif not selection.takes_file(child_label, name):
                continue
            elif is_plain:
                try:
                    yield SourceFile(child_label, child.path, signature(child.stat()), reader, setting)
                except OSError as error:
                    warnings.append(skipped(child_label, error))
            else:
                pending.append((child.path, child_label, child.is_symlink()))
