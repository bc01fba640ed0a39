"""Writing the difference between the files and the index."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

import tantivy

from indexer.base.storage import size_of
from indexer.corpus import Progress
from indexer.entries import Entry
from indexer.lexical.documents import fingerprint, to_document
from indexer.lexical.files import read_end, read_whole
from indexer.lexical.manifest import FileState, Manifest, list_parts
from indexer.lexical.snapshot import Snapshot
from indexer.passages import Analysed, analyse_entry, analysed_parts
from indexer.sources import SourceFile

if TYPE_CHECKING:
    from indexer.lexical.helper import Helper

_WRITER_BYTES = 96_000_000
_BYTES_WORTH_HELP = 4_000_000  # About a second of work, of which starting a second process takes a tenth.


class Update:
    """One commit. Only entries that differ are analysed and written, so an append costs one entry."""

    def __init__(self, index: tantivy.Index, before: Snapshot) -> None:
        self._index = index
        self._before = before
        self._files = dict(before.manifest.files)
        self._total_length = before.total_length

    def apply(
        self, folder: str, changed: Sequence[SourceFile], removed: Collection[str], progress: Progress | None
    ) -> Manifest:
        try:
            for label in removed:
                self._replace(label, [])
                del self._files[label]
            done, total = 0, sum(size_of(file.signature) for file in changed)

            def report(share: float) -> None:
                if progress:
                    progress(done + int(share * size_of(file.signature)), total)

            with self._helper(changed) as helper:
                for file in changed:
                    report(0)
                    self._files[file.label] = self._read(file, helper, report)
                    done += size_of(file.signature)
            if "_writer" in vars(self):
                self._writer.commit()
        finally:
            if "_writer" in vars(self):
                self._writer.wait_merging_threads()  # This also gives up tantivy's own lock.
        parts = list_parts(folder)
        return Manifest(self._files, self._total_length, any(name.endswith(".del") for name in parts), parts)

    def _helper(self, changed: Sequence[SourceFile]) -> "AbstractContextManager[Helper | None]":
        new = [file for file in changed if file.label not in self._files]
        if sum(size_of(file.signature) for file in new) < _BYTES_WORTH_HELP:
            return nullcontext()
        from indexer.lexical.helper import started

        return started(new)

    def _read(self, file: SourceFile, helper: "Helper | None", report: Callable[[float], None]) -> FileState:
        def is_known(entry_id: str) -> bool:
            return any(entry.file == file.label for entry in self._before.find("id", [entry_id]))

        if helper and (prepared := helper.take(file)):
            state, items = prepared
            for item, mark in items:
                self._add(item, mark)
        elif (known := self._files.get(file.label)) and (end := read_end(file, known, is_known)):
            state, entries = end
            for entry in entries:
                self._add(analyse_entry(entry), fingerprint(entry))
        else:
            state, entries = read_whole(file)
            self._replace(file.label, entries, report)
        return state

    def _replace(self, label: str, entries: list[Entry], report: Callable[[float], None] | None = None) -> None:
        outdated = self._before.lengths_by_fingerprint(label) if label in self._files else {}
        new = [(entry, mark) for entry in entries if outdated.pop(mark := fingerprint(entry), None) is None]
        # An insertion shifts every entry below it. Loading their terms takes a tenth of the time of analysing them.
        is_shift = min(len(new), len(outdated)) > len(entries) / 10
        known = {analysed_parts(item.entry): item for item in self._before.analysed_in(label)} if is_shift else {}
        for position, (entry, mark) in enumerate(new):
            if report and position % 256 == 0:  # One file can be most of the work.
                report(position / len(new))
            same = known.get(analysed_parts(entry)) if known else None
            self._add(same._replace(entry=entry) if same else analyse_entry(entry), mark)
        if outdated:
            query = tantivy.Query.term_set_query(self._index.schema, "fingerprint", list(outdated))
            self._writer.delete_documents_by_query(query)
            self._total_length -= sum(outdated.values())

    def _add(self, item: Analysed, mark: int) -> None:
        self._writer.add_document(to_document(item, mark))
        self._total_length += item.length

    @cached_property
    def _writer(self) -> tantivy.IndexWriter:
        return self._index.writer(_WRITER_BYTES, num_threads=1)
