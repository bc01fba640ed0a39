"""The lines that an edit changed."""

from typing import NamedTuple

from recall.code.edits import Edit
from recall.code.symbols.cache import as_utf8
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN
from recall.code.trees import File

_MAX_COMPARED = 5000  # Past this many lines between the first and last change, all of them are one hunk.


class Hunk(NamedTuple):
    old_line: int  # Counted from 1.
    removed: list[bytes]
    line: int
    added: list[bytes]

    @property
    def lines(self) -> range:
        """In the new file. Where lines were only removed, it is the line before the gap."""
        if self.added:
            return range(self.line, self.line + len(self.added))
        return range(max(self.line - 1, 1), max(self.line, 2))


def hunks_of(edit: Edit) -> list[Hunk]:
    from difflib import SequenceMatcher

    old, new = _lines(edit.before), _lines(edit.after)
    start = _common_length(old, new)
    end = _common_length(old[start:][::-1], new[start:][::-1])
    old, new = old[start : len(old) - end], new[start : len(new) - end]
    if max(len(old), len(new)) > _MAX_COMPARED:
        return [Hunk(start + 1, old, start + 1, new)]
    return [
        Hunk(start + old_start + 1, old[old_start:old_end], start + new_start + 1, new[new_start:new_end])
        for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if tag != "equal"
    ]


def changed_lines(edit: Edit, symbol: str = "") -> range | None:
    """The first changed lines of this symbol, or of the file, as it is now. None if the file is gone."""
    if edit.after is None or not (hunks := hunks_of(edit)):
        return None
    name = symbol.removesuffix(OWN)
    spans = _spans(edit.path, edit.after, name)
    for hunk in hunks:
        for span in spans:
            if shared := range(max(span.start, hunk.lines.start), min(span.stop, hunk.lines.stop)):
                return shared
    # It was removed, or lost only its first lines.
    old_spans = _spans(edit.path, edit.before, name)
    removing = (
        hunk
        for hunk in hunks
        for span in old_spans
        if hunk.old_line < span.stop and span.start < hunk.old_line + len(hunk.removed)
    )
    return next(removing, hunks[0]).lines


def lines_instead_of(edit: Edit, old_line: int) -> range | None:
    """What stands where this line stood, or else the first changed lines. None if the file is gone."""
    if edit.after is None or not (hunks := hunks_of(edit)):
        return None
    return next((hunk for hunk in hunks if 0 <= old_line - hunk.old_line < len(hunk.removed)), hunks[0]).lines


def _spans(path: str, file: File | None, symbol: str) -> list[range]:
    if not symbol or file is None or (language := language_of(path)) is None:
        return []
    from recall.code.symbols.outline import definitions

    source = as_utf8(file.data)
    found = (definition.nodes for definition in definitions(source, language) if definition.name == symbol)
    return [
        range(source.count(b"\n", 0, nodes[0].start_byte) + 1, source.count(b"\n", 0, nodes[-1].end_byte - 1) + 2)
        for nodes in found
    ]


def _lines(file: File | None) -> list[bytes]:
    text = as_utf8(file.data) if file else b""
    return text.removesuffix(b"\n").split(b"\n") if text else []


def _common_length(old: list[bytes], new: list[bytes]) -> int:
    differing = (position for position, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
