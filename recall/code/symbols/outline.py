"""Parsing a file into the hashes of its symbols."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import NamedTuple

import tree_sitter
from tree_sitter import Node

from indexer.base.digests import sha256_of
from recall.code.symbols.languages import Language
from recall.code.symbols.tokens import is_comment, is_directive, tokens

_MAX_DEPTH = 40
_DECORATORS = ("decorator", "attribute_item")  # In these grammars they stand before their symbol.
_RUN_IN_ORDER = (
    "field_declaration",
    "constant_declaration",
    "field_definition",
    "public_field_definition",
    "variable_declarator",
    "assignment_expression",
)
_TEST_CALL = r"(describe|suite|it|test)(\.\w+)?"


class _Symbol(NamedTuple):
    names: list[str]
    nodes: list[Node]
    body: Node | None
    kind: str = ""
    setting: tuple[Node, ...] = ()  # What it stands under and takes meaning from: `if WINDOWS:`, `impl Debug for`.


class Definition(NamedTuple):
    """Where a symbol stands. One that is defined twice has two of these."""

    name: str
    owner: str  # The symbol in whose body it stands, or "".
    nodes: list[Node]  # Its decorators, then itself.
    body: Node | None  # Only if it can hold symbols.
    kind: str
    is_conditional: bool
    is_misread: bool


def outline(source: bytes, language: Language) -> dict[str, tuple[str, str, str]]:
    """Each symbol's hash: whole, without the symbols or imports in it, and without its methods. "" names the file."""
    root = parse(source, language)
    outliner = _Outliner(language, source)
    outliner.add("", _Symbol([], [root], root), 0)
    outliner.join_methods_to_their_types()
    return {
        name: (_combined(whole), _combined(bare), _combined(own))
        for name, found in outliner.hashes.items()
        for whole, bare, own in [zip(*found, strict=True)]
    }


def symbol_names(source: bytes, language: Language) -> set[str]:
    """The names that `outline` would give, without the cost of hashing."""
    return {definition.name for definition in definitions(source, language)}


def definitions(source: bytes, language: Language) -> list[Definition]:
    """In the order of the file, each before those that it holds."""
    root = parse(source, language)
    return list(_Outliner(language, source).definitions_in("", _Symbol([], [root], root), 0))


def parse(source: bytes, language: Language) -> Node:
    return tree_sitter.Parser(_grammar(language)).parse(source).root_node


@cache
def _grammar(language: Language) -> tree_sitter.Language:
    """Only the compiled part is loaded, since the package around it imports the slow `importlib.resources`."""
    package = find_spec(language.module)
    binding = package and PathFinder.find_spec(f"{language.module}._binding", package.submodule_search_locations)
    if not (binding and binding.loader):
        raise ModuleNotFoundError(f"No module named {language.module!r}", name=language.module)
    module = module_from_spec(binding)
    binding.loader.exec_module(module)
    return tree_sitter.Language(getattr(module, language.loader)())


def _combined(hashes: Iterable[str]) -> str:
    """Overloads, accessors and `impl` blocks share a name, and together make one symbol."""
    ordered = sorted(hashes)
    return ordered[0] if len(ordered) == 1 else sha256_of(" ".join(ordered).encode())


class _Outliner:
    def __init__(self, language: Language, source: bytes) -> None:
        self._language = language
        self._source = source
        self._named_kinds = language.definitions | language.containers
        self._declared_apart: list[tuple[str, str]] = []
        self.hashes: dict[str, list[tuple[str, str, str]]] = defaultdict(list)

    def add(self, name: str, symbol: _Symbol, depth: int) -> str:
        body, nodes = symbol.body, [*symbol.setting, *symbol.nodes]
        members = list(self._symbols_in(symbol, depth))
        top_level = body.children if body and not depth else []
        imports = [node for node in top_level if node.type in self._language.imports]
        bare = self._hash(nodes, [node for member in members for node in member.nodes] + imports)
        parts = [bare, *(self._hash([node], []) for node in imports)]
        inner = []
        for member in members:
            for short in member.names:
                full = f"{name}.{short}" if name else short
                inner.append(self.add(full, member, depth + 1))
                if "." in short:
                    self._declared_apart.append((full, inner[-1]))
        if any(member.kind in _RUN_IN_ORDER for member in members):
            movable = [node for member in members if member.kind not in _RUN_IN_ORDER for node in member.nodes]
            parts.append(self._hash(nodes, movable + imports))
        # In other languages the order of namesakes decides which counts.
        earlier = [] if self._language.family in ("java", "rust") else self.hashes[name][-1:]
        if depth and _is_misread(symbol.nodes[-1]):  # Where it ends is then unknown.
            parts.append(sha256_of(self._source))
        whole = _combined([*parts, *inner, *(its_whole[::-1] for its_whole, _, _ in earlier)])
        own = _combined([*parts, *(its_own[::-1] for _, _, its_own in earlier)])
        self.hashes[name].append((whole, bare, own))
        return whole

    def definitions_in(self, name: str, symbol: _Symbol, depth: int) -> Iterator[Definition]:
        for member in self._symbols_in(symbol, depth):
            for short in member.names:
                full, is_misread = f"{name}.{short}" if name else short, _is_misread(member.nodes[-1])
                yield Definition(full, name, member.nodes, member.body, member.kind, bool(member.setting), is_misread)
                yield from self.definitions_in(full, member, depth + 1)

    def join_methods_to_their_types(self) -> None:
        """`Cache` covers `Cache.get`, also where that is declared beside it, as in Go."""
        methods = defaultdict(list)
        for name, found in self._declared_apart:
            while name := name.rpartition(".")[0]:
                methods[name].append(found)
        for name in methods.keys() & self.hashes.keys():
            whole, bare, own = self.hashes[name][-1]
            self.hashes[name][-1] = _combined([whole, *methods[name]]), bare, own

    def _hash(self, nodes: list[Node], without: list[Node]) -> str:
        return sha256_of(b"\0".join(tokens(nodes, self._language, without)))

    def _symbols_in(self, owner: _Symbol, depth: int) -> Iterator[_Symbol]:
        if (body := owner.body) is None or depth >= _MAX_DEPTH:
            return
        heading = _heading_for_members(owner, body)
        pending = [(node, heading) for node in reversed(body.named_children)]
        decorators: list[Node] = []
        while pending:
            node, setting = pending.pop()
            if node.type in _DECORATORS or is_directive(node, self._language):
                decorators.append(node)
            elif not is_comment(node):
                if node.type in self._language.groups:
                    pending += reversed(list(_grouped(node, (*setting, *decorators))))
                elif symbol := self._symbol(node, depth):
                    yield symbol._replace(nodes=decorators + symbol.nodes, setting=setting)
                decorators = []

    def _symbol(self, outer: Node, depth: int) -> _Symbol | None:
        language = self._language
        inner = [outer]
        while len(inner) == 1 and inner[0].type in language.wrappers:
            known = self._named_kinds | language.wrappers
            inner = [child for child in inner[0].named_children if child.type in known]
        if not inner or inner[0].type not in self._named_kinds:
            return None
        node = inner[0]
        if node.type in ("assignment", "augmented_assignment") and depth:  # The order of a class's attributes matters.
            return None
        if node.type == "const_spec" and node.parent and _counts_by_position(node.parent):
            outer = node.parent
        names = [name for definition in inner for name in _names(definition) if name]
        body = node.child_by_field_name("body") if node.type in language.containers else _test_group(node)
        return _Symbol(names, [outer], body, node.type) if names else None


def _grouped(group: Node, setting: tuple[Node, ...]) -> Iterator[tuple[Node, tuple[Node, ...]]]:
    """Each child of a group, with the keywords and conditions that lead to it."""
    if group.type.endswith("_declaration"):  # Go's `const`, `var` or `type`
        setting += (group.children[0],)
    has_conditions = group.type.endswith(("_statement", "_clause"))
    for child in group.children:
        if child.is_named and (not has_conditions or child.type == "block" or child.type.endswith("_clause")):
            yield child, setting
        if has_conditions:
            parts = child.children if child.type.endswith("_clause") else [child]
            setting += tuple(part for part in parts if part.type != "block" and not is_comment(part))


def _heading_for_members(owner: _Symbol, body: Node) -> tuple[Node, ...]:
    """A method's name leaves out its trait, and a test's name that its group is skipped."""
    if owner.kind == "impl_item":
        return *owner.nodes[:-1], *(n for n in owner.nodes[-1].children if n != body and not is_comment(n))
    if owner.kind == "call_expression":
        return *owner.setting, owner.nodes[-1].named_children[0].children[0]
    return owner.setting


def _is_misread(node: Node) -> bool:
    following = node.next_sibling
    return node.has_error or (following is not None and following.is_error)


def _names(node: Node) -> list[str]:
    field = node.child_by_field_name
    if node.type == "call_expression":  # JavaScript tests have titles, not names.
        title = (field("arguments") or node).named_children[:1]
        is_test = re.fullmatch(_TEST_CALL, _text(field("function"))) and title and title[0].type == "string"
        return [_text(title[0])[1:-1]] if is_test else []
    if node.type == "impl_item":
        return [_bare_type(_text(field("type")))]
    if receiver := field("receiver"):
        owner = receiver.named_children[0].child_by_field_name("type") if receiver.named_children else None
        return [f"{_bare_type(_text(owner))}.{_text(field('name'))}"]
    if declarators := node.children_by_field_name("declarator"):
        return [_text(declarator.child_by_field_name("name")) for declarator in declarators]
    if node.type == "assignment":
        return _assigned_names(node)
    if left := field("left"):
        assigned = re.sub(r"^(module\.)?exports\.|prototype\.|\[.*", "", _text(left))
        is_name = re.fullmatch(r"[\w$.]+", assigned) and left.type not in ("attribute", "subscript")
        return [assigned] if is_name else []
    named = node.children_by_field_name("name") or node.children_by_field_name("property")
    return [_text(name) for name in named if name.is_named and not name.type.endswith("_pattern")]


def _assigned_names(assignment: Node) -> list[str]:
    """Every name in `A = B = 1` or `A, B = 1, 2`."""
    names, pending = [], [assignment]
    while pending:
        node = pending.pop()
        if node.type == "identifier":
            names.append(_text(node))
        elif node.type == "assignment":
            pending += [node.children[0], *(child for child in node.children if child.type == "assignment")]
        elif "pattern" in node.type:
            pending += node.named_children
    return names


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
