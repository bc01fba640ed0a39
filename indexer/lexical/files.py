"""Reading one file for the index: its entries, and what the manifest notes of it."""

from collections.abc import Callable
from hashlib import sha256
from typing import TYPE_CHECKING

from indexer.base.errors import MemError
from indexer.base.storage import is_settled
from indexer.entries import Entry
from indexer.lexical.manifest import FileState
from indexer.sources import SourceFile, skipped

if TYPE_CHECKING:
    from indexer.appends import Gaps

_LARGE_TEXT = 200_000  # In characters. A smaller file is cut whole in about the time that the imports take.


def read_whole(file: SourceFile) -> tuple[FileState, list[Entry]]:
    signed = file.signature if is_settled(file.signature) else None
    warnings: list[str] = []
    try:
        text = file.text()
        entries = file.reader(file.label, text, warnings)
    except (OSError, MemError) as error:
        may_pass = isinstance(error, OSError)  # Without the file changing.
        return (None if may_pass else signed, "", (skipped(file.label, error),), file.setting, 0, ()), []
    return (signed, _hashes(file, text, 0)[1], tuple(warnings), file.setting, len(text), _gaps(text, entries)), entries


def read_end(
    file: SourceFile, known: FileState, is_known: Callable[[str], bool]
) -> tuple[FileState, list[Entry]] | None:
    """The entries that were added since `known`, or None if it takes `read_whole` to tell what changed.

    `is_known` says whether the index has an entry of this file with an id.
    """
    _, known_hash, warnings, _, length, gaps = known
    signed = file.signature if is_settled(file.signature) else None
    try:
        text = file.text()
        start_hash, text_hash = _hashes(file, text, length)
        added = _added(file, text, length, gaps, is_known) if start_hash == known_hash else None
    except (OSError, MemError):
        return None
    if added is None:
        return None
    return (signed, text_hash, warnings, file.setting, len(text), gaps), added


def _hashes(file: SourceFile, text: str, length: int) -> tuple[str, str]:
    """Of the text's first `length` characters and of all of it, in one pass."""
    hasher = sha256(text[:length].encode(errors="surrogatepass"))
    of_start = hasher.hexdigest()
    hasher.update(text[length:].encode(errors="surrogatepass"))
    return of_start[:32] + file.setting, hasher.hexdigest()[:32] + file.setting


def _added(
    file: SourceFile, text: str, length: int, gaps: "Gaps", is_known: Callable[[str], bool]
) -> list[Entry] | None:
    if len(text) == length:
        return []
    if not gaps:
        return None
    from indexer.appends import appended_entries

    return appended_entries(lambda sketch: file.reader(file.label, sketch, []), text, length, gaps, is_known)


def _gaps(text: str, entries: list[Entry]) -> "Gaps":
    if len(text) < _LARGE_TEXT:
        return ()
    from indexer.appends import find_gaps

    return find_gaps(text, entries)
