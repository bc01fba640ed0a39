"""Source code as the tokens that carry its meaning: no comments, and none of a formatter's choices.

Stored hashes rest on this, so any change here is a change of format. The tokens are the source's own
text, never a grammar's names for its nodes, so that a newer grammar gives the same ones.
"""

from collections.abc import Iterable, Iterator

from tree_sitter import Node

_END, _INDENT, _DEDENT = b"\1", b"\2", b"\3"
_WHOLE = frozenset(
    """string_content string_fragment format_specifier string_literal raw_string_literal char_literal regex
    interpreted_string_literal character_literal text_block""".split()  # noqa: SIM905
)
# Where one expression stands alone, so that brackets around it only help to wrap a line.
_LONE_EXPRESSION = frozenset(
    """assignment augmented_assignment return_statement assert_statement keyword_argument pair argument_list
    arguments variable_declarator assignment_expression throw_statement raise_statement
    parenthesized_expression""".split()  # noqa: SIM905
)
_PYTHON_CONDITION = frozenset({"if_statement", "elif_clause", "while_statement", "for_statement"})
_NEEDS_BRACKETS = frozenset({"sequence_expression", "named_expression", "yield"})
_COMMA_MAKES_TUPLE = frozenset(
    {
        "tuple",
        "tuple_expression",
        "tuple_pattern",
        "tuple_type",
        "expression_list",
        "pattern_list",
        "subscript",
    }
)
_SEMICOLON_MATTERS = frozenset({"for_statement", "for_clause", "token_tree", "array_expression", "array_type"})


def is_comment(node: Node) -> bool:
    return node.type.endswith("comment") or node.type == "line_continuation"


def tokens(nodes: Iterable[Node], *, is_python: bool, without: Iterable[Node] = ()) -> Iterator[bytes]:
    left_out = {node.id for node in without}
    pending: list[Node | bytes] = [*reversed(list(nodes))]
    while pending:  # No recursion: generated code nests deeply.
        node = pending.pop()
        if isinstance(node, bytes):
            yield node
        elif node.id in left_out or is_comment(node):
            continue
        elif node.child_count == 0 or node.type in _WHOLE:
            yield from _leaf(node)
        else:
            pending += _parts(node, is_python)[::-1]


def _leaf(node: Node) -> Iterator[bytes]:
    text = node.text or b""
    if node.type == "jsx_text":
        yield from text.split()
    elif node.type in ("string_start", "string_end"):
        yield text.rstrip(b"'\"").lower().replace(b"u", b"") + b'"'
    elif text:
        yield b'"' if node.type == "'" and node.parent and node.parent.type == "string" else text


def _parts(node: Node, is_python: bool) -> list[Node | bytes]:
    kind = node.type
    children = [child for child in node.children if not is_comment(child)]
    if is_python and kind == "expression_statement" and [child.type for child in children] == ["string"]:
        # A formatter indents a docstring again. Its words still count: programs read them.
        return [b" ".join((children[0].text or b"").strip(b"'\"").split()), _END]
    if _has_idle_brackets(node, children, is_python):
        children = [child for child in children if child.type not in ("(", ")")]
    if kind not in _SEMICOLON_MATTERS:
        children = [child for child in children if child.type != ";"]
    if (comma := _trailing_comma(kind, children)) is not None:
        del children[comma]
    parts: list[Node | bytes] = [*children]
    if is_python and kind == "block":
        return [_INDENT, *parts, _DEDENT]
    return [*parts, _END] if kind.endswith(("_statement", "_declaration")) else parts


def _has_idle_brackets(node: Node, children: list[Node], is_python: bool) -> bool:
    if node.type == "formal_parameters":  # `(x) => ...` and `x => ...`
        inner = [child for child in children if child.is_named]
        is_arrow = node.parent is not None and node.parent.type == "arrow_function"
        return is_arrow and len(inner) == 1 and (inner[0].text or b"").isalnum()
    if node.type not in ("parenthesized_expression", "tuple") or node.parent is None or len(children) < 3:
        return is_python and node.type in ("import_from_statement", "with_clause")
    place = node.parent.type
    if node.type == "tuple":
        return place in ("assignment", "return_statement", "for_statement")
    stands_alone = place in _LONE_EXPRESSION or (is_python and place in _PYTHON_CONDITION)
    return stands_alone and children[1].type not in _NEEDS_BRACKETS


def _trailing_comma(kind: str, children: list[Node]) -> int | None:
    at = len(children) - 1
    if at > 0 and children[at].type in (")", "]", "}", ">"):
        at -= 1
    if at < 1 or children[at].type != "," or children[at - 1].type in (",", "["):  # `[a,,]` has a hole.
        return None
    is_only_comma = sum(child.type == "," for child in children) == 1
    return None if is_only_comma and kind in _COMMA_MAKES_TUPLE else at
