"""Writing the difference between the files and the index."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

import tantivy

from indexer.base.errors import MemError
from indexer.base.storage import is_settled
from indexer.corpus import Progress
from indexer.entries import Entry
from indexer.lexical.documents import fingerprint, to_document
from indexer.lexical.manifest import FileState, Manifest, list_parts
from indexer.lexical.snapshot import Snapshot
from indexer.passages import Analysed, analyse_entry, analysed_parts
from indexer.sources import SourceFile, skipped

if TYPE_CHECKING:
    from indexer.appends import Gaps

_WRITER_BYTES = 96_000_000
_LARGE_TEXT = 200_000  # In characters. A smaller file is cut whole in about the time that the imports take.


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
            done, total = 0, sum(file.signature[0] for file in changed)

            def report(share: float) -> None:
                if progress:
                    progress(done + int(share * file.signature[0]), total)

            for file in changed:
                report(0)
                self._files[file.label] = self._read(file, report)
                done += file.signature[0]
            if "_writer" in vars(self):
                self._writer.commit()
        finally:
            if "_writer" in vars(self):
                self._writer.wait_merging_threads()  # This also gives up tantivy's own lock.
        parts = list_parts(folder)
        return Manifest(self._files, self._total_length, any(name.endswith(".del") for name in parts), parts)

    def _read(self, file: SourceFile, report: Callable[[float], None]) -> FileState:
        signed = file.signature if is_settled(file.signature) else None
        known = self._files.get(file.label)
        warnings: list[str] = []
        try:
            text = file.text()
            start_hash, text_hash = _hashes(file, text, known[4] if known else 0)
            if known and known[1] == start_hash and self._add_appended(file, text, known[4], known[5]):
                return signed, text_hash, known[2], file.setting, len(text), known[5]
            entries = file.reader(file.label, text, warnings)
        except (OSError, MemError) as error:
            text, text_hash, entries, warnings = "", "", [], [skipped(file.label, error)]
            if isinstance(error, OSError):  # The cause may pass without the file changing.
                signed = None
        self._replace(file.label, entries, report)
        return signed, text_hash, tuple(warnings), file.setting, len(text), _gaps(text, entries)

    def _add_appended(self, file: SourceFile, text: str, length: int, gaps: "Gaps") -> bool:
        """Add the entries beyond the text's first `length` characters, unless it takes a full cut to find them."""
        if len(text) == length:
            return True
        if not gaps:
            return False
        from indexer.appends import appended_entries

        added = appended_entries(lambda sketch: file.reader(file.label, sketch, []), text, length, gaps)
        if added is None or any(e.file == file.label for e in self._before.find("id", [entry.id for entry in added])):
            return False
        for entry in added:
            self._add(analyse_entry(entry), fingerprint(entry))
        return True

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


def _hashes(file: SourceFile, text: str, length: int) -> tuple[str, str]:
    """Of the text's first `length` characters and of all of it, in one pass."""
    hasher = sha256(text[:length].encode(errors="surrogatepass"))
    of_start = hasher.hexdigest()
    hasher.update(text[length:].encode(errors="surrogatepass"))
    return of_start[:32] + file.setting, hasher.hexdigest()[:32] + file.setting


def _gaps(text: str, entries: list[Entry]) -> "Gaps":
    if len(text) < _LARGE_TEXT:
        return ()
    from indexer.appends import find_gaps

    return find_gaps(text, entries)
