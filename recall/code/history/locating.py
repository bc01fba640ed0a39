"""The symbols in which changed lines stand. Parsing each version of a file whole would take most of an index's time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from recall.code.history.diffs import Hunk
from recall.code.symbols.languages import Language
from recall.code.symbols.outline import Definition, definitions, parse

_COMMENT = {"python": (b"#",)}
_C_COMMENT = (b"//", b"/*", b"* ", b"*/")
_LONG_QUOTES = {"python": (b'"""', b"'''"), "java": (b'"""',), "rust": ()}
_CONTINUES = re.compile(rb"\s*([)\]}{#/*]|(else|elif|except|finally)\b)")
_CONTAINER = re.compile(rb"(export |default |abstract |pub |public |final )*(class|impl|mod|describe)\b.*[:{]\s*$")
_SMALL_BLOCK = 40  # In lines.


class Located(NamedTuple):
    definition: Definition | None  # None for a line that is in no symbol.
    added: bytes  # Empty where lines were only removed.


class _Excerpt(NamedTuple):
    lines: range
    heading: bytes = b""  # Of the class that the lines stand in.
    closing: bytes = b""


class Locator:
    """It parses only the block around a line, and the whole file if that block makes no sense alone."""

    def __init__(self, source: bytes, language: Language) -> None:
        self._lines = source.split(b"\n")
        self._language = language
        self._parsed: list[tuple[_Excerpt, list[Definition]]] = []

    def changes(self, hunk: Hunk) -> Iterator[Located]:
        """Blank lines, comments and docstrings are left out."""
        added = [(hunk.line - 1 + offset, text) for offset, text in enumerate(hunk.added) if self._is_code(text)]
        removed = [text for text in hunk.removed if self._is_code(text)]
        for number, text in added:
            yield from self._locate(number, text, None)
        if removed and not added:
            number = max(hunk.line - 1, 0)
            while 0 < number < len(self._lines) and not self._is_code(self._lines[number]):
                number -= 1
            yield from self._locate(number, b"", _indent(removed[0]))

    def _locate(self, number: int, added: bytes, gap_indent: int | None) -> Iterator[Located]:
        if number >= len(self._lines):
            return
        excerpt, found = self._around(number)
        row = number - excerpt.lines.start + excerpt.heading.count(b"\n")
        holders = [one for one in found if one.nodes[0].start_point[0] <= row <= one.nodes[-1].end_point[0]]
        if gap_indent is not None:  # What stood after a symbol, at its own depth, was no part of it.
            holders = [one for one in holders if one.nodes[0].start_point[1] < gap_indent]
        if not holders:
            yield Located(None, added)
        elif not self._is_docstring(holders[-1], row, number, is_gap=gap_indent is not None):
            yield Located(holders[-1], added)

    def _is_docstring(self, holder: Definition, row: int, number: int, *, is_gap: bool) -> bool:
        point = row, _indent(self._lines[number])
        node = holder.nodes[-1].descendant_for_point_range(point, point)
        while node and node.type.startswith(("string_", "escape_")):
            node = node.parent
        if not (node and node.type == "string" and node.parent and node.parent.type == "expression_statement"):
            return False
        return not (is_gap and node.end_point[0] == row)

    def _is_code(self, line: bytes) -> bool:
        text = line.strip()
        return text not in (b"", b"*") and not text.startswith(_COMMENT.get(self._language.family, _C_COMMENT))

    def _around(self, number: int) -> tuple[_Excerpt, list[Definition]]:
        for excerpt, found in self._parsed:
            if number in excerpt.lines:
                return excerpt, found
        for excerpt in self._excerpts(number):
            text = b"\n".join(self._lines[excerpt.lines.start : excerpt.lines.stop])
            source = excerpt.heading + text + b"\n" + excerpt.closing
            found = definitions(source, self._language)
            is_sound = not _has_error(found, source, self._language)
            if is_sound and not self._starts_in_a_string(excerpt.lines.start):
                break
        self._parsed.append((excerpt, found))
        return excerpt, found

    def _excerpts(self, number: int) -> Iterator[_Excerpt]:
        """From the narrowest to the whole file."""
        whole = range(len(self._lines))
        block = self._block(number, 0, whole)
        opening = next((at for at in block if not _indent(self._lines[at]) and _CONTAINER.match(self._lines[at])), None)
        if len(block) > _SMALL_BLOCK and opening is not None and opening < number:
            end = next((at for at in range(opening + 1, block.stop) if self._is_outermost(at)), block.stop)
            body = range(opening + 1, end)
            if number in body:
                depth = next((_indent(self._lines[at]) for at in body if self._lines[at].strip()), 0)
                closing = self._lines[end] if end < block.stop and self._lines[end].startswith(b"}") else b""
                yield _Excerpt(self._block(number, depth, body), self._lines[opening] + b"\n", closing)
        yield _Excerpt(block)
        yield _Excerpt(whole)

    def _is_outermost(self, number: int) -> bool:
        return bool(self._lines[number][:1].strip())

    def _block(self, number: int, depth: int, within: range) -> range:
        """Between two lines that follow a blank one, and begin something new at this depth."""
        lines = self._lines

        def begins(at: int) -> bool:
            if lines[at - 1].strip() or not lines[at].strip() or _indent(lines[at]) != depth:
                return False
            return not _CONTINUES.match(lines[at]) or lines[at].lstrip().startswith((b"#[", b"/**", b"//"))

        start = next((at for at in range(number, within.start, -1) if begins(at)), within.start)
        return range(start, next((at for at in range(number + 1, within.stop) if begins(at)), within.stop))

    def _starts_in_a_string(self, number: int) -> bool:
        before = b"\n".join(self._lines[:number])
        if self._language.family == "rust":
            return before.count(b'r#"') > before.count(b'"#')
        return any(before.count(quotes) % 2 for quotes in _LONG_QUOTES.get(self._language.family, (b"`",)))


def _has_error(found: list[Definition], source: bytes, language: Language) -> bool:
    node = found[0].nodes[0] if found else parse(source, language)
    while node.parent:
        node = node.parent
    return node.has_error


def _indent(line: bytes) -> int:
    return len(line) - len(line.lstrip())
