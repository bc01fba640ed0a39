"""Parsing a file into the hashes of its symbols."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from importlib import import_module
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from recall.evidence.symbols.languages import Language
from recall.evidence.symbols.tokens import is_comment, tokens

_MAX_DEPTH = 40
_DECORATORS = ("decorator", "attribute_item")  # In these grammars they stand before their symbol.
_TEST_CALL = re.compile(r"(describe|suite|it|test)(\.\w+)?")


class _Symbol(NamedTuple):
    names: list[str]
    nodes: list[Node]
    body: Node | None


def outline(source: bytes, language: Language) -> dict[str, tuple[str, str]]:
    """Each symbol's hash, and its hash without the symbols or imports in it. "" names the file."""
    tree = tree_sitter.Parser(_grammar(language)).parse(source)
    outliner = _Outliner(language)
    outliner.add("", [tree.root_node], tree.root_node, 0)
    return {
        name: (_combined(whole for whole, _ in found), _combined(own for _, own in found))
        for name, found in outliner.hashes.items()
    }


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    return tree_sitter.Language(getattr(import_module(language.module), language.loader)())


def _combined(hashes: Iterable[str]) -> str:
    """Overloads, accessors and `impl` blocks share a name, and together make one symbol."""
    ordered = sorted(hashes)
    return ordered[0] if len(ordered) == 1 else sha256(" ".join(ordered).encode()).hexdigest()


class _Outliner:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._is_python = language.module == "tree_sitter_python"
        self.hashes: dict[str, list[tuple[str, str]]] = defaultdict(list)

    def add(self, name: str, nodes: list[Node], body: Node | None, depth: int) -> str:
        members = list(self._symbols_in(body, depth)) if body and depth < _MAX_DEPTH else []
        hidden = [node for member in members for node in member.nodes]
        top_level = body.children if body and not depth else []
        imports = [node for node in top_level if node.type in self._language.imports]
        own = self._hash(nodes, hidden + imports)
        inner = [
            self.add(f"{name}.{short}" if name else short, member.nodes, member.body, depth + 1)
            for member in members
            for short in member.names
        ]
        whole = _combined([own, *inner, *(self._hash([node], []) for node in imports)])
        if self._is_python:  # Here a later definition replaces an earlier one, so their order counts.
            whole = _combined([whole, *(earlier[::-1] for earlier, _ in self.hashes[name][-1:])])
        self.hashes[name].append((whole, own))
        return whole

    def _hash(self, nodes: list[Node], without: list[Node]) -> str:
        return sha256(b"\0".join(tokens(nodes, is_python=self._is_python, without=without))).hexdigest()

    def _symbols_in(self, body: Node, depth: int) -> Iterator[_Symbol]:
        pending = body.named_children[::-1]
        decorators: list[Node] = []
        while pending:
            node = pending.pop()
            if is_comment(node):
                continue
            if node.type in _DECORATORS:
                decorators.append(node)
                continue
            if node.type in self._language.groups:
                pending += node.named_children[::-1]
            elif symbol := self._symbol(node, depth):
                yield symbol._replace(nodes=decorators + symbol.nodes)
            decorators = []

    def _symbol(self, outer: Node, depth: int) -> _Symbol | None:
        language = self._language
        inner = [outer]
        while len(inner) == 1 and inner[0].type in language.wrappers:
            known = language.definitions | language.containers | language.wrappers
            inner = [child for child in inner[0].named_children if child.type in known]
        if not inner or inner[0].type not in language.definitions | language.containers:
            return None
        node = inner[0]
        if node.type == "assignment" and depth:  # The order of a class's attributes matters.
            return None
        if node.type == "const_spec" and node.parent and _counts_by_position(node.parent):
            outer = node.parent
        names = [name for definition in inner for name in _names(definition) if name]
        body = node.child_by_field_name("body") if node.type in language.containers else _test_group(node)
        return _Symbol(names, [outer], body) if names else None


def _names(node: Node) -> list[str]:
    field = node.child_by_field_name
    if node.type == "call_expression":  # JavaScript tests have titles, not names.
        title = (field("arguments") or node).named_children[:1]
        is_test = _TEST_CALL.fullmatch(_text(field("function"))) and title and title[0].type == "string"
        return [_text(title[0])[1:-1]] if is_test else []
    if node.type == "impl_item":
        return [_bare_type(_text(field("type")))]
    if receiver := field("receiver"):
        owner = receiver.named_children[0].child_by_field_name("type") if receiver.named_children else None
        return [f"{_bare_type(_text(owner))}.{_text(field('name'))}"]
    if declarators := node.children_by_field_name("declarator"):
        return [_text(declarator.child_by_field_name("name")) for declarator in declarators]
    if left := field("left"):
        assigned = re.sub(r"^(module\.)?exports\.|prototype\.|\[.*", "", _text(left))
        is_name = re.fullmatch(r"[\w$.]+", assigned) and left.type not in ("attribute", "subscript")
        return [assigned] if is_name else []
    named = node.children_by_field_name("name") or node.children_by_field_name("property")
    return [_text(name) for name in named if name.is_named and not name.type.endswith("_pattern")]


def _test_group(node: Node) -> Node | None:
    if node.type != "call_expression" or not _text(node).startswith(("describe", "suite")):
        return None
    return (node.child_by_field_name("arguments") or node).named_children[-1].child_by_field_name("body")


def _counts_by_position(declaration: Node) -> bool:
    """Go constants that take their value from `iota`, or from the line above."""
    values = [spec.child_by_field_name("value") for spec in declaration.children if spec.type == "const_spec"]
    return any(value is None or "iota" in _text(value) for value in values)


def _bare_type(spelling: str) -> str:
    """`Cache` from `*Cache[K]` or `crate::Cache<T>`."""
    words: list[str] = re.findall(r"\w+", re.split(r"(?<=\w)[<\[]", spelling)[0])
    return words[-1] if words else ""


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
