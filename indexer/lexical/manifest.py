"""The record of what the index was built from, and of the files that it consists of."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import Stemmer

from indexer.base.storage import Signature, load_cached, save_cached, signature
from indexer.sources import SourceFile

# Raise the number whenever cutting, masking, analysis or the schema changes. Old indexes are then rebuilt.
INDEX_VERSION = (17, Stemmer.version())

# The file's signature (None if it must be read again), the hash of its text and setting, its warnings, its setting,
# the length of its text, and the gaps that `indexer.appends` found in it. It is a plain tuple, since every
# recall loads one for each file, and marshal stores no named one.
FileState = tuple[Signature | None, str, tuple[str, ...], str, int, tuple[tuple[int, int], ...]]

_UNKNOWN: FileState = (None, "", (), "", 0, ())


class Manifest(NamedTuple):
    files: dict[str, FileState]
    total_length: int
    has_deletions: bool
    parts: dict[str, Signature]  # Tantivy's own files. If one differs, it was damaged or half written.

    def changed(self, files: Iterable[SourceFile]) -> list[SourceFile]:
        found = []
        for file in files:
            signed, _, _, setting, _, _ = self.files.get(file.label, _UNKNOWN)
            if signed != file.signature or setting != file.setting:
                found.append(file)
        return found

    def warnings(self) -> list[str]:
        """In the order of their files."""
        by_label = {label: warnings for label, (_, _, warnings, _, _, _) in self.files.items() if warnings}
        return [warning for label in sorted(by_label) for warning in by_label[label]]

    def is_intact(self, folder: str) -> bool:
        try:
            return all(signature(os.stat(f"{folder}/{name}")) == was for name, was in self.parts.items())
        except OSError:
            return False


def load_manifest(path: Path) -> Manifest | None:
    stored = load_cached(path, INDEX_VERSION)
    return Manifest(*stored) if stored else None


def save_manifest(path: Path, manifest: Manifest) -> bool:
    return save_cached(path, INDEX_VERSION, tuple(manifest))


def list_parts(folder: str) -> dict[str, Signature]:
    with os.scandir(folder) as listing:
        return {
            part.name: signature(os.stat(part.path))
            for part in listing
            if not part.name.startswith((".tantivy", ".tmp"))
        }
