"""Keeping the vectors in step with the lexical index, beside other processes that do the same."""

from collections.abc import Callable, Iterable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import apsw

from indexer.base.errors import BusyError, MemError, describe
from indexer.base.storage import Signature, load_cached, make_folder, save_cached, signature
from indexer.corpus import Progress
from indexer.lexical.manifest import INDEX_VERSION as CUTTING_VERSION
from indexer.lexical.snapshot import Snapshot
from indexer.vectors.models import INDEX_AGAIN, Embedder
from indexer.vectors.noise import DECOYS
from indexer.vectors.store import VERSION, Store

_BATCH = 64  # The most work that an interruption loses.
_DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, apsw.ConstraintError, apsw.IOError, UnicodeDecodeError)
T = TypeVar("T")


class VectorIndex:
    """Each model has a file of its own, so vectors cannot mix. Each call has its own connection."""

    def __init__(self, folder: Path, embedder: Embedder) -> None:
        self.embedder = embedder
        self._path = folder / f"{embedder.model.identity}-{VERSION}.sqlite"
        self._seal = folder.with_name(f"{folder.name}-seal")
        self._patience = 3

    def build(self, snapshot: Snapshot, *, rebuild: bool = False, progress: Progress | None = None) -> int:
        """Embed every passage that waits, and return how many that was. Other models' vectors are deleted."""
        from indexer.base.lock import locked

        def embed_all(store: Store) -> int:
            store.check()
            if rebuild:
                store.clear()
            self._follow(store, snapshot)
            done, total = 0, store.count_waiting()
            while count := self._embed(store, _BATCH):
                done += count
                if progress:
                    progress(done, max(done, total))
            return done

        self._patience = 60
        with locked(self._path.parent, timeout=900, private=True):
            self._remove(p for p in self._path.parent.iterdir() if not p.name.startswith(self._path.name))
            return self.using(embed_all)

    def catch_up(self, snapshot: Snapshot, most: int) -> int:
        """Note what changed, embed at most so many passages, and return how many still wait."""

        def embed_some(store: Store) -> int:
            self._follow(store, snapshot)
            with suppress(apsw.BusyError):
                self._embed(store, most)
            waiting = store.count_waiting()
            if waiting and not store.has_vectors():
                raise MemError("No passage is embedded yet.", INDEX_AGAIN)
            return waiting

        return self.using(embed_some)

    def using(self, work: Callable[[Store], T]) -> T:
        """Do `work` on the store. If that is damaged, start it afresh and try once more."""
        try:
            before = self._signature()
            try:
                return self._attempt(work)
            except apsw.ReadOnlyError:  # Also what SQLite says when another process has started the file afresh.
                return self._attempt(work)
            except (*_DAMAGE, apsw.CantOpenError):
                if self._signature() != before:  # Another process may have mended it already.
                    with suppress(*_DAMAGE, apsw.CantOpenError):
                        return self._attempt(work)
                self._remove(self._path.parent.glob(f"{self._path.name}*"))
                return self._attempt(work)
        except apsw.BusyError as error:
            raise BusyError("Another process is writing the vectors.", "Try again when it ends.") from error
        except (apsw.Error, OSError, ValueError) as error:
            raise MemError(
                f"Cannot use the vectors in {self._path.parent}: {describe(error).rstrip('.')}.",
                f"Check the free space and the permissions. {INDEX_AGAIN}",
            ) from error

    def _attempt(self, work: Callable[[Store], T]) -> T:
        make_folder(self._path.parent, private=True)
        with closing(Store(self._path, self._patience, self._set_seal)) as store:
            if store.is_new():
                store.create(self.embedder.passages(DECOYS))
            elif load_cached(self._seal, VERSION) != (signed := self._signature()):
                store.check()
                save_cached(self._seal, VERSION, signed)
            return work(store)

    def _set_seal(self) -> None:
        """The store's signature as we left it. Any other means a killed writer, a copy or damage."""
        save_cached(self._seal, VERSION, self._signature())

    def _signature(self) -> Signature | None:
        try:
            return signature(self._path.stat())
        except OSError:
            return None

    def _follow(self, store: Store, snapshot: Snapshot) -> None:
        """Only files whose text changed are read."""
        known = store.stamps()
        prefix = str(CUTTING_VERSION)
        stamps = {label: prefix + state[1] for label, state in snapshot.manifest.files.items()}
        if stamps == known:
            return
        changed = sorted(label for label in stamps.keys() | known if stamps.get(label) != known.get(label))
        store.replace_files((label, stamps.get(label), snapshot.find("file", [label])) for label in changed)

    def _embed(self, store: Store, most: int) -> int:
        if texts := store.next_waiting(most):
            store.add(texts, self.embedder.passages(list(texts.values())))
        return len(texts)

    def _remove(self, paths: Iterable[Path]) -> None:
        import shutil

        for path in list(paths):
            with suppress(OSError):
                path.unlink()
            shutil.rmtree(path, ignore_errors=True)
