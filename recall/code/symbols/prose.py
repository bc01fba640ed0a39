"""Python source without the docstrings that only people read."""

from collections.abc import Iterator

from tree_sitter import Node

from recall.code.symbols.languages import Language
from recall.code.symbols.literals import docstring, text_of
from recall.code.symbols.outline import parse
from recall.code.symbols.tokens import is_comment

_HOLDS_DEFINITIONS = ("block", "_definition", "_statement", "_clause")


def without_prose(source: bytes, language: Language) -> bytes:
    if language.family != "python":
        return source
    root = parse(source, language)
    if root.has_error:
        return source
    kept, at = [], 0
    for node, filler in sorted(_prose(root), key=lambda found: found[0].start_byte):
        kept += [source[at : node.start_byte], filler]
        at = node.end_byte
    return b"".join([*kept, source[at:]])


def _prose(root: Node) -> Iterator[tuple[Node, bytes]]:
    """Each such docstring, and what must stand in its place."""
    pending = [root]
    while pending:
        node = pending.pop()
        pending += [child for child in node.named_children if child.type.endswith(_HOLDS_DEFINITIONS)]
        body = node.child_by_field_name("body") if node.type.endswith("_definition") else None
        if node.parent and (body is None or node.parent.type == "decorated_definition"):
            continue  # A decorator may read it, as for a command's help.
        first, *rest = [child for child in (body or root).children if not is_comment(child)] or [root]
        if _is_prose(first) and not (rest and rest[0].type == ";"):
            yield first, b"pass" if body and not rest else b""


def _is_prose(statement: Node) -> bool:
    if statement.type != "expression_statement" or [child.type for child in statement.children] != ["string"]:
        return False
    return docstring(statement.children[0]) is not None and b">>>" not in text_of(statement)
