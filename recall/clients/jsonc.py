"""Reads JSON with comments and trailing commas, noting where each value stands in the text."""

import json
import re
from dataclasses import dataclass, field
from typing import Any

from indexer.base.data import MAX_NESTING
from indexer.base.errors import MemError

_TRIVIA = re.compile(r"(?:[ \t\r\n]++|//[^\r\n]*+|/\*.*?\*/)*+", re.DOTALL)
_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"|-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?(?:[eE][-+]?[0-9]+)?|true|false|null')


@dataclass
class Node:
    start: int
    end: int
    value: Any
    lead: int  # Where its key starts, if it has one.
    key: str | int = ""
    comma: int | None = None
    children: list["Node"] = field(default_factory=list)


def parse(text: str, name: str) -> Node | None:
    """The outermost value, or None if the text holds only comments and space."""
    scanner = _Scanner(text, name)
    if not scanner.peek():
        return None
    root = scanner.value(1)
    if scanner.peek():
        raise scanner.expected("the end of the file")
    return root


class _Scanner:
    def __init__(self, text: str, name: str) -> None:
        self._text, self._name, self._at = text, name, 0

    def peek(self) -> str:
        """The next character that is neither space nor comment."""
        if trivia := _TRIVIA.match(self._text, self._at):
            self._at = trivia.end()
        return self._text[self._at : self._at + 1]

    def expected(self, what: str) -> MemError:
        lines = re.split(r"\r\n|\r|\n", self._text[: self._at])
        place = f"line {len(lines)}, column {len(lines[-1]) + 1}"
        return MemError(f"{self._name} is not valid JSON: expected {what} at {place}.", "Correct it in an editor.")

    def value(self, depth: int) -> Node:
        if self.peek() in ("{", "["):
            return self._container(depth)
        found = _SCALAR.match(self._text, self._at)
        try:
            value = json.loads(found[0] if found else "")
        except ValueError:
            raise self.expected("a well-formed value") from None
        start = self._at
        self._at = found.end() if found else start
        return Node(start, self._at, value, start)

    def _container(self, depth: int) -> Node:
        if depth > MAX_NESTING:
            raise MemError(f"{self._name} is nested deeper than the limit of {MAX_NESTING} levels.")
        start, is_object = self._at, self._text[self._at] == "{"
        closer = "}" if is_object else "]"
        self._at += 1
        children: list[Node] = []
        while self.peek() != closer:
            if children and children[-1].comma is None:
                raise self.expected(f"a comma or {closer}")
            lead = self._at
            key = self._key(depth) if is_object else len(children)
            child = self.value(depth + 1)
            child.lead, child.key = lead, key
            if self.peek() == ",":
                child.comma = self._at
                self._at += 1
            children.append(child)
        self._at += 1
        value = {child.key: child.value for child in children} if is_object else [child.value for child in children]
        return Node(start, self._at, value, start, children=children)

    def _key(self, depth: int) -> str:
        if self.peek() != '"':
            raise self.expected("a name in double quotes")
        key = str(self.value(depth).value)
        if self.peek() != ":":
            raise self.expected("a colon")
        self._at += 1
        return key
