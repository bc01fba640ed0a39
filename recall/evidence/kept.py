"""An entry that a receipt or a link names stays an entry, however its file would be cut today.

Which files hold such entries follows from the files and the receipts alone. The cache only spares the search.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple
from zlib import crc32

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import Signature, is_settled, load_cached, save_cached, signature
from indexer.corpus import Corpus, Progress
from indexer.entries import ID_LENGTH, short_id
from indexer.selection import MARKDOWN
from indexer.sources import SourceFile
from recall.entries.catalog import memory_files
from recall.entries.view import View, view_of_files
from recall.project.root import EVIDENCE, OUTCOMES, Project

_CACHE_VERSION = 1
_HURRIED_BYTES = 200_000
_Name = tuple[str, str]  # An entry's id, and the hash of its body if that is known.


class _Search(NamedTuple):
    stamp: int | None  # Of all files and receipts.
    sought: dict[str, tuple[Signature, int]]  # By file: how it was, and a checksum of the names sought in it.
    found: dict[str, list[_Name]]


def open_kept_view(
    project: Project,
    *,
    no_index: bool = False,
    rebuild: bool = False,
    hurried: bool = False,
    progress: Progress | None = None,
) -> View:
    """The project's entries, with those that its files' own cut would hide."""
    warnings: list[str] = []
    files = memory_files(project, warnings)
    return kept_view_of(
        project, files, warnings, no_index=no_index, rebuild=rebuild, hurried=hurried, progress=progress
    )


def kept_view_of(project: Project, files: Sequence[SourceFile], warnings: Sequence[str], **options: Any) -> View:
    """`options` are those of `view_of_files`."""
    path = project.cache / "kept"
    stored = None if options.get("no_index") else load_cached(path, _CACHE_VERSION)
    before = _Search(*stored) if stored else _Search(None, {}, {})
    view = view_of_files(project, "memory", _carved(files, before.found), warnings, **options)
    corpus, hurried = view.corpus, view.hurried
    signatures = [file.signature for file in files]
    for place in (EVIDENCE, OUTCOMES):
        with suppress(OSError):
            signatures.append(signature((project.root / place).stat()))
    stamp = hash(tuple(signatures))
    if stamp == before.stamp or not files:
        return view
    try:
        lost = _lost(corpus, {*_linked(corpus), *_proved(project, hurried)}, before.found)
        sought, found = _search(files, lost, before, hurried)
    except MemError:  # The evidence cannot be read, or not in a hurry. Whoever asks for a verdict is told so.
        return view
    if view.is_indexed:
        save_cached(path, _CACHE_VERSION, (stamp if all(map(is_settled, signatures)) else None, sought, found))
    return (
        view if found == before.found else view_of_files(project, "memory", _carved(files, found), warnings, **options)
    )


def _linked(corpus: Corpus) -> Iterator[tuple[str, _Name]]:
    """A link does not say in which file its entry is."""
    ids = [value for value in corpus.values("supersedes") if len(value) == ID_LENGTH]
    for entry in corpus.find("supersedes", ids) if ids else ():
        yield from (("", link.partition(":")[::2]) for link in entry.supersedes)


def _proved(project: Project, hurried: bool) -> Iterator[tuple[str, _Name]]:
    if (project.root / EVIDENCE).exists():
        from recall.evidence.index import RecordIndex
        from recall.evidence.kinds import Section
        from recall.evidence.summary import ENTRY, SEQUENCE

        index = RecordIndex(project, hurried=hurried)
        receipts = index.section(Section.RECEIPT)
        for receipt_id, rows in index.section(Section.STEP).items():
            named = [(step[SEQUENCE], *step[ENTRY]) for _, step in rows if any(step[ENTRY])]
            if named and receipt_id in receipts:
                sequence, entry_id, body_hash = max(named)  # As the latest renewal knew it, perhaps in another file.
                _, (file, *_) = receipts[receipt_id][0]
                yield "" if sequence else file, (entry_id, body_hash)
    if (project.root / OUTCOMES).exists():
        from recall.evidence.nexus_receipts import NexusReceipts

        for receipt in NexusReceipts(project).receipts:
            yield receipt.file, (short_id(receipt.file, receipt.heading, "1"), "")


def _lost(corpus: Corpus, names: set[tuple[str, _Name]], kept: dict[str, list[_Name]]) -> dict[str, set[_Name]]:
    """The names that no file's own cut gives, by the file to seek them in. Those under "" may be in any."""
    entries = {entry.id: entry for entry in corpus.find("id", {name[0] for _, name in names})} if names else {}
    lost: dict[str, set[_Name]] = {}
    for file, name in names:
        entry = entries.get(name[0])
        if entry is None:
            lost.setdefault(file, set()).add(name)
            continue
        # The id of an entry with no marker also fits a longer or shorter piece under the same heading.
        is_other_piece = entry.body_hash != name[1] and entry.id == short_id(entry.file, entry.title, "1")
        if name in kept.get(entry.file, ()) or (is_other_piece and name[1]):
            lost.setdefault(entry.file, set()).add(name)
    return lost


def _search(
    files: Sequence[SourceFile], lost: dict[str, set[_Name]], before: _Search, hurried: bool
) -> tuple[dict[str, tuple[Signature, int]], dict[str, list[_Name]]]:
    sought, found, work = {}, {}, 0
    anywhere = lost.get("", set())
    common = _checksum(anywhere)
    for file in files if lost else ():
        own = lost.get(file.label, set())
        if not (own or anywhere) or not file.label.lower().endswith(MARKDOWN) or file.label.endswith(".memlog.md"):
            continue
        state, names = (file.signature, common + _checksum(own)), before.found.get(file.label, [])
        if before.sought.get(file.label) != state:
            from recall.entries.carving import names_in

            work += file.signature[0]
            if hurried and work > _HURRIED_BYTES:
                raise BusyError("There is too much to search.")
            with suppress(OSError, MemError):  # The index warns of a file that cannot be read.
                names = names_in(file.label, file.text(), own | anywhere)
        if is_settled(file.signature):
            sought[file.label] = state
        if names:
            found[file.label] = names
    return sought, found


def _checksum(names: set[_Name]) -> int:
    return crc32(ascii(sorted(names)).encode())


def _carved(files: Sequence[SourceFile], found: dict[str, list[_Name]]) -> Sequence[SourceFile]:
    if not found:
        return files
    from recall.entries.carving import read_around

    return [
        file._replace(
            reader=partial(read_around, file.reader, names), setting=f"{file.setting} {_checksum(set(names))}"
        )
        if (names := found.get(file.label))
        else file
        for file in files
    ]
