"""Writing the difference between the files and the index."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

import tantivy

from indexer.base.errors import MemError
from indexer.base.storage import is_settled
from indexer.corpus import Progress
from indexer.entries import Entry, digest
from indexer.lexical.documents import fingerprint, to_document
from indexer.lexical.manifest import FileState, Manifest, list_parts
from indexer.lexical.snapshot import Snapshot
from indexer.passages import Analysed, analyse_entry, analysed_parts
from indexer.sources import SourceFile, skipped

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
            text_hash = _hash(file, text)
            if known and (added := [] if known[1] == text_hash else self._appended(file, text, known)) is not None:
                for entry in added:
                    self._add(analyse_entry(entry), fingerprint(entry))
                return signed, text_hash, known[2], file.setting, len(text), known[5]
            entries = file.reader(file.label, text, warnings)
        except (OSError, MemError) as error:
            text, text_hash, entries, warnings = "", "", [], [skipped(file.label, error)]
            if isinstance(error, OSError):  # The cause may pass without the file changing.
                signed = None
        self._replace(file.label, entries, report)
        return signed, text_hash, tuple(warnings), file.setting, len(text), _gaps(text, entries)

    def _appended(self, file: SourceFile, text: str, known: FileState) -> list[Entry] | None:
        """The new entries, if the text only grew and they can be found without a full cut."""
        _, known_hash, _, _, length, gaps = known
        if not gaps or len(text) <= length or _hash(file, text[:length]) != known_hash:
            return None
        from indexer.appends import appended_entries

        added = appended_entries(lambda sketch: file.reader(file.label, sketch, []), text, length, gaps)
        namesakes = self._before.find("id", [entry.id for entry in added or ()])
        return None if any(entry.file == file.label for entry in namesakes) else added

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


def _hash(file: SourceFile, text: str) -> str:
    return digest(text)[:32] + file.setting


def _gaps(text: str, entries: list[Entry]) -> tuple[tuple[int, int], ...]:
    if len(text) < _LARGE_TEXT:
        return ()
    from indexer.appends import find_gaps

    return find_gaps(text, entries)
