"""Cutting symbols out of a source file, and putting them into another version of it."""

import re
from collections.abc import Iterable, Sequence

from tree_sitter import Node

from recall.code.symbols.cache import as_utf8
from recall.code.symbols.languages import language_of
from recall.code.symbols.outline import Definition, definitions
from recall.code.symbols.tokens import is_comment
from recall.code.targets import OWN, is_member, is_test_name

_Edit = tuple[int, int, bytes]  # From, to, and what stands there instead.

_BLANK_LINES = re.compile(rb"(?:[ \t]*\n)*")
_TEST_MARK = re.compile(rb"#\[(\w+::)*\w*test\b|@\w*Test\b")
# Each is conditional where a compiler would object to the code after it.
_FAILURES = {
    "javascript": b" throw new Error();",
    "go": b" if true { panic(0) };",
    "rust": b" assert!(false);",
    "java": b" if (true) throw new Error();",
}


class Source:
    """A file's text, as UTF-8 with LF line ends. In a language that is not read, it has no symbols."""

    def __init__(self, path: str, data: bytes) -> None:
        language = language_of(path)
        self.data = as_utf8(data)
        self._family = language.family if language else ""
        self._definitions = definitions(self.data, language) if language else []

    def pieces(self) -> dict[str, str]:
        """Each symbol without those inside it, and under "" the rest of the file."""
        rest = self._without(found for found in self._definitions if not found.owner).decode()
        return {"": rest} | {found.name: self.text_of(found.name + OWN) for found in self._definitions}

    def text_of(self, symbol: str) -> str:
        """The symbol as written, or "" if there is none. The symbol "" is the whole file."""
        if not symbol:
            return self.data.decode()
        name = symbol.removesuffix(OWN)
        if symbol != name:
            members = [(*self._lines(found), b"") for found in self._definitions if found.owner == name]
            pieces = [self._edited(members, *self._span(found)) for found in self._named(name)]
        else:  # Go declares a type's methods beside it.
            apart = [d for d in self._definitions if is_member(d.name, name) and not _is_within(d.owner, name)]
            pieces = [self.data[slice(*self._span(found))] for found in self._named(name) + apart]
        return b"\n\n".join(piece.rstrip() for piece in pieces).decode()

    def without_other_tests(self, symbols: Sequence[str]) -> bytes:
        """A file that still runs these tests. A test or a base class that what is left mentions stays too."""
        if self._family not in ("python", "javascript"):  # A compiler may refuse what the cut leaves unused.
            return self.data
        others = [found for found in self._beside(symbols) if self._is_only_tests(found)]
        while True:
            kept = self._without(others)
            words = set(re.findall(r"\w+", kept.decode()))
            unused = [found for found in others if found.name.rpartition(".")[2] not in words]
            if len(unused) == len(others):
                return kept.rstrip() + b"\n"
            others = unused

    def only(self, symbols: Sequence[str]) -> bytes:
        """These symbols and what encloses them. It is enough to splice from, but may not run."""
        return self._without(self._beside(symbols))

    def with_symbol_from(self, other: "Source", symbol: str) -> bytes:
        """This file, with the symbol as `other` has it. What should enclose it, and is missing, comes along."""
        wanted = other._named(symbol)
        if not wanted:
            return self.data
        text = b"\n".join(other.data[slice(*other._span(found))] for found in wanted)
        if present := self._named(symbol):
            edits = [(*self._span(found), text if found is present[0] else b"") for found in present]
            return self._edited(edits)
        if not (owner := wanted[0].owner):
            return b"%s\n\n%s\n" % (self.data, text)
        bodies = [found.body for found in self._named(owner) if found.body]
        if not bodies:
            return self.with_symbol_from(other, owner)
        end = bodies[-1].end_byte if self._family == "python" else bodies[-1].end_byte - len("}")
        return self._edited([(end, end, b"\n%s\n" % text)])

    def with_failing(self, symbol: str) -> bytes | None:
        """This file, with the symbol's tests, or else its functions, made to fail at once. None if it has neither."""
        inside = [found for found in self._definitions if _is_within(found.name, symbol) and not found.body]
        edits = []
        for found in list(filter(self._is_test, inside)) or inside:
            if body := _function_body(found.nodes[-1]):
                if self._family == "python":
                    edits.append((body.start_byte, body.end_byte, b"raise AssertionError"))
                else:
                    edits.append((body.start_byte + 1, body.start_byte + 1, _FAILURES[self._family]))
        return self._edited(edits) if edits else None

    def _named(self, name: str) -> list[Definition]:
        return [found for found in self._definitions if found.name == name]

    def _beside(self, symbols: Sequence[str]) -> list[Definition]:
        """The outermost definitions that neither hold one of the symbols nor are part of one."""
        names = [symbol.removesuffix(OWN) for symbol in symbols]
        return [
            found
            for found in self._definitions
            if not any(_is_within(name, found.name) or _is_within(found.name, name) for name in names)
            and (not found.owner or any(is_member(name, found.owner) for name in names))
            and not (self._family == "python" and found.is_conditional)  # Its `if` would be left empty.
        ]

    def _is_only_tests(self, found: Definition) -> bool:
        members = [other for other in self._definitions if other.owner == found.name] if found.body else []
        return found.kind == "call_expression" or any(map(self._is_test, [found, *members]))

    def _is_test(self, found: Definition) -> bool:
        if found.body:
            return False
        if self._family == "javascript" and found.kind == "call_expression":
            return True
        if not found.kind.startswith(("function", "method")):
            return False
        body = _function_body(found.nodes[-1]) or found.nodes[-1]
        heading = self.data[found.nodes[0].start_byte : body.start_byte]
        is_fixture = re.search(rb"@[\w.]*fixture\b", heading)
        return bool(_TEST_MARK.search(heading)) or (is_test_name(found.name) and not is_fixture)

    def _span(self, found: Definition) -> tuple[int, int]:
        """With its indentation, if it starts a line."""
        start, end = found.nodes[0].start_byte, found.nodes[-1].end_byte
        line_start = self.data.rfind(b"\n", 0, start) + 1
        return start if self.data[line_start:start].strip() else line_start, end

    def _lines(self, found: Definition) -> tuple[int, int]:
        """With the blank lines after it."""
        start, end = self._span(found)
        blank = _BLANK_LINES.match(self.data, end)
        starts_line = self.data[start - 1 : start] in (b"", b"\n")
        return start, blank.end() if blank and starts_line else end

    def _without(self, unwanted: Iterable[Definition]) -> bytes:
        return self._edited((*self._lines(found), b"") for found in unwanted)

    def _edited(self, edits: Iterable[_Edit], at: int = 0, stop: int | None = None) -> bytes:
        """The text from `at` to `stop`. An edit that starts outside it, or inside an earlier edit, is dropped."""
        stop = len(self.data) if stop is None else stop
        pieces = []
        for start, end, instead in sorted(edits):
            if at <= start <= stop:
                pieces += [self.data[at:start], instead]
                at = end
        return b"".join([*pieces, self.data[at:stop]])


def _function_body(node: Node) -> Node | None:
    """The block of the function that the node is, decorates or, as in `it("works", () => {})`, is handed."""
    pending = [node]
    while pending:
        node = pending.pop()
        if (body := node.child_by_field_name("body")) and body.type.endswith("block"):
            return body
        pending += [child for child in node.named_children if not is_comment(child)]
    return None


def _is_within(name: str, outer: str) -> bool:
    return name == outer or is_member(name, outer)
