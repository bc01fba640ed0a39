"""Edits JSON text in place. Every character outside the edit stays, and `remove` undoes `add`."""

import json
import re
from typing import Any

from indexer.base.errors import MemError
from recall.clients.jsonc import Node, parse

Place = tuple[str | int, ...]

_SPACE = " \t\r\n"
_COMMENT = re.compile(r"//[^\r\n]*|/\*.*?\*/", re.DOTALL)
_REST_OF_LINE = re.compile(r"(?:[ \t]*+(?:/\*.*?\*/|(//[^\r\n]*+)))*+(?:[ \t]++(?=[\r\n]))?", re.DOTALL)
_LINE_END = re.compile(r"[ \t]*[\r\n]")


class Document:
    """The text must hold a value. Of two equal keys the last counts, as it does for the clients."""

    def __init__(self, text: str, name: str, newline: str = "\n") -> None:
        self.name, self.newline = name, newline
        self._load(text)
        indents = (self._own_indent(child) for child in self._root.children)
        self._step = next((indent for indent in indents if indent is not None), "  ")

    def get(self, place: Place) -> Any:
        node = self._find(place)
        return None if node is None else node.value

    def has(self, place: Place) -> bool:
        return self._find(place) is not None

    def blank(self, place: Place) -> str | None:
        """The text of an object or list that holds nothing, not even a comment."""
        node = self._find(place)
        if node and isinstance(node.value, dict | list) and not self._inside(node).strip(_SPACE):
            return self.text[node.start : node.end]
        return None

    def put(self, place: Place, value: object) -> None:
        """Set the value, making the objects that lead to it."""
        if not self.has(place[:-1]):
            self.put(place[:-1], {place[-1]: value})
        elif not self.has(place):
            self.add(place[:-1], value, str(place[-1]))
        elif self.get(place) != value:
            self.rewrite(place, json.dumps(value, ensure_ascii=False))

    def rewrite(self, place: Place, text: str) -> None:
        node = self._node(place)
        self._splice((node.start, node.end, text))

    def add(self, place: Place, value: object, key: str | None = None) -> None:
        """Add a last item, laid out like the one before it."""
        parent = self._node(place)
        if not parent.children:
            self._add_first(parent, value, key)
            return
        last = parent.children[-1]
        at, ends_in_comment = self._rest_of_line(last.end if last.comma is None else last.comma + 1)
        indent = self._own_indent(last)
        if indent is None and ends_in_comment:
            indent = self._line_indent(parent.start) + self._step
        item = self._item(value, key, indent)
        if last.comma is None:
            self._splice((last.end, last.end, ","), (at, at, item))
        else:
            self._splice((at, at, item + ","))

    def remove(self, place: Place) -> None:
        """Remove an item and its comma. Comments beside it stay."""
        node, siblings = self._node(place), self._node(place[:-1]).children
        cuts = [(self._cut_from(node), node.end, "")]
        if node.comma is not None:
            cuts.append((node.comma, node.comma + 1, ""))
        elif len(siblings) > 1 and (comma := siblings[-2].comma) is not None:
            cuts.insert(0, (comma, comma + 1, ""))
        self._splice(*cuts)

    def _add_first(self, parent: Node, value: object, key: str | None) -> None:
        outer = self._line_indent(parent.start)
        item = self._item(value, key, outer + self._step)
        if self._inside(parent).strip(_SPACE):
            at = self._rest_of_line(parent.start + 1 + len(self._inside(parent).rstrip(_SPACE)))[0]
            self._splice((at, at, item))
        else:
            self._splice((parent.start + 1, parent.end - 1, item + self.newline + outer))

    def _item(self, value: object, key: str | None, indent: str | None) -> str:
        label = "" if key is None else json.dumps(key, ensure_ascii=False) + ": "
        if indent is None:
            return " " + label + json.dumps(value, ensure_ascii=False)
        text = "\n" + label + self._laid_out(value)
        return text.replace("\n", self.newline + indent)

    def _laid_out(self, value: object) -> str:
        """Indented, but with a list of plain values on one line, as `put` writes it."""
        if isinstance(value, dict) and value:
            marks = "{}"
            items = [f"{json.dumps(key, ensure_ascii=False)}: {self._laid_out(item)}" for key, item in value.items()]
        elif isinstance(value, list) and any(isinstance(item, dict) for item in value):
            marks, items = "[]", [self._laid_out(item) for item in value]
        else:
            return json.dumps(value, ensure_ascii=False)
        return marks[0] + ("\n" + ",\n".join(items)).replace("\n", "\n" + self._step) + "\n" + marks[1]

    def _cut_from(self, node: Node) -> int:
        indent = self._own_indent(node)
        if indent is None:
            return node.lead - (self.text[node.lead - 1] == " ")
        start = node.lead - len(indent)
        start -= 2 if self.text.endswith("\r\n", 0, start) else 1
        after = node.end + (node.comma == node.end)
        if _LINE_END.match(self.text, after):
            return start
        # What shares the item's line moves up, unless it would join a comment or is one.
        comments = _COMMENT.finditer(self.text, self._gap_start(node), start)
        follows_comment = any(found.end() == start and found[0].startswith("//") for found in comments)
        return node.lead if follows_comment or self.text[after:].lstrip(" \t").startswith("/") else start

    def _gap_start(self, node: Node) -> int:
        """The end of the last value, or opening bracket, before the node."""
        parent = self._root
        while not any(child is node for child in parent.children):
            parent = next(child for child in parent.children if child.start < node.start < child.end)
        return max((child.end for child in parent.children if child.end <= node.lead), default=parent.start + 1)

    def _rest_of_line(self, at: int) -> tuple[int, bool]:
        """The place after the comments that follow on this line, and whether they run to its end."""
        found = _REST_OF_LINE.match(self.text, at)
        assert found
        return found.end(), found[1] is not None

    def _own_indent(self, node: Node) -> str | None:
        """None unless the item starts its line."""
        before = self.text[self._line_start(node.lead) : node.lead]
        return None if before.strip(" \t") else before

    def _line_indent(self, at: int) -> str:
        before = self.text[self._line_start(at) : at]
        return before[: len(before) - len(before.lstrip(" \t"))]

    def _line_start(self, at: int) -> int:
        return max(self.text.rfind("\n", 0, at), self.text.rfind("\r", 0, at)) + 1

    def _inside(self, node: Node) -> str:
        return self.text[node.start + 1 : node.end - 1]

    def _find(self, place: Place) -> Node | None:
        node = self._root
        for key in place:
            found = [child for child in node.children if child.key == key]
            if not found:
                return None
            node = found[-1]
        return node

    def _node(self, place: Place) -> Node:
        node = self._find(place)
        assert node, place
        return node

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, replacement in reversed(edits):
            text = text[:start] + replacement + text[end:]
        self._load(text)

    def _load(self, text: str) -> None:
        root = parse(text, self.name)
        if root is None or not isinstance(root.value, dict):
            raise MemError(f"{self.name} is not a JSON object.", "It must start with { and end with }.")
        self.text, self._root = text, root
