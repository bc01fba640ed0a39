"""Keeping the index in step with the files, beside other processes that do the same."""

from _thread import allocate_lock
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import tantivy

from indexer.base.errors import BusyError, MemError, describe
from indexer.base.storage import size_of
from indexer.corpus import Corpus, Progress
from indexer.lexical.manifest import Manifest, load_manifest, save_manifest
from indexer.lexical.snapshot import Snapshot
from indexer.sources import SourceFile

# How much changed text a caller in a hurry will still index: about a quarter of a second's work.
_HURRIED_BYTES = 1_000_000


def is_little_work(files: Sequence[SourceFile]) -> bool:
    return sum(size_of(file.signature) + 1000 for file in files) <= _HURRIED_BYTES


class LexicalIndex:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._parts_folder = str(folder / "tantivy")
        self._manifest_path = folder / "manifest"
        self._opened: tuple[tantivy.Index, Snapshot] | None = None
        self._threads = allocate_lock()

    def sync(
        self,
        files: Sequence[SourceFile],
        *,
        rebuild: bool = False,
        hurried: bool = False,
        progress: Progress | None = None,
    ) -> Snapshot:
        """The index of exactly these files. A hurried caller gets `BusyError` instead of a wait."""
        with self._threads:
            if not rebuild and (snapshot := self._current(files)):
                return snapshot
            from indexer.base.lock import locked

            with locked(self.folder, timeout=0.05 if hurried else 900, private=True):
                try:
                    return self._update(files, None if rebuild else self._open(), hurried, progress)
                except (OSError, ValueError):  # Tantivy's errors. Damage is the likely cause: start afresh.
                    pass
                try:
                    return self._update(files, None, hurried, progress)
                except (OSError, ValueError) as error:
                    raise MemError(f"Cannot write the index in {self.folder}: {describe(error)}") from error

    def is_intact(self, corpus: Corpus) -> bool:
        """Whether `sync` gave this corpus, and the index has been neither written nor damaged since."""
        return isinstance(corpus, Snapshot) and corpus.manifest.is_intact(self._parts_folder)

    def _current(self, files: Sequence[SourceFile]) -> Snapshot | None:
        opened = self._open()
        if opened is None:
            return None
        manifest = opened[1].manifest
        return opened[1] if len(manifest.files) == len(files) and not manifest.changed(files) else None

    def _open(self) -> tuple[tantivy.Index, Snapshot] | None:
        if self._opened and self._opened[1].manifest.is_intact(self._parts_folder):
            return self._opened
        self._opened = None
        manifest = load_manifest(self._manifest_path)
        if manifest is None or not manifest.is_intact(self._parts_folder):
            return None
        try:
            opened = self._read(manifest)
        except (OSError, ValueError):
            return None
        if manifest.is_intact(self._parts_folder):  # Else a writer came between the check and the opening.
            self._opened = opened
        return self._opened

    def _read(self, manifest: Manifest) -> tuple[tantivy.Index, Snapshot]:
        index = _without_watcher(tantivy.Index.open(self._parts_folder))
        return index, Snapshot(index, manifest)

    def _update(
        self,
        files: Sequence[SourceFile],
        opened: tuple[tantivy.Index, Snapshot] | None,
        hurried: bool,
        progress: Progress | None,
    ) -> Snapshot:
        from indexer.lexical.update import Update

        changed = opened[1].manifest.changed(files) if opened else list(files)
        if hurried and not is_little_work(changed):
            raise BusyError("The index is far behind the files.", "Run: mem index")
        index, before = opened or self._create()
        removed = before.manifest.files.keys() - {file.label for file in files}
        changed.sort(key=lambda file: file.label)
        manifest = Update(index, before).apply(self._parts_folder, changed, removed, progress)
        save_manifest(self._manifest_path, manifest)
        self._opened = self._read(manifest)
        return self._opened[1]

    def _create(self) -> tuple[tantivy.Index, Snapshot]:
        import shutil

        from indexer.lexical.documents import create_index

        self._opened = None
        for path in (self._manifest_path, Path(self._parts_folder)):  # Damage may leave either kind there.
            with suppress(OSError):
                path.unlink()
            shutil.rmtree(path, ignore_errors=True)
        Path(self._parts_folder).mkdir(mode=0o700, exist_ok=True)
        index = _without_watcher(create_index(self._parts_folder))
        return index, Snapshot(index, Manifest({}, 0, False, {}))


def _without_watcher(index: tantivy.Index) -> tantivy.Index:
    """By default a thread reopens the mapped files unasked, and one that was truncated would crash the process."""
    index.config_reader(reload_policy="manual")
    return index
