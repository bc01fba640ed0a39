"""Source code as the tokens that carry its meaning: no comments, and none of a formatter's choices.

Stored hashes rest on this, so any change here is a change of format. The tokens are the source's own
text, never a grammar's names for its nodes, so that a newer grammar gives the same ones.
"""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from recall.code.symbols import literals
from recall.code.symbols.languages import Language
from recall.code.symbols.literals import between, text_of
from recall.code.symbols.punctuation import without_idle_punctuation

_END, _INDENT, _DEDENT = b"\1", b"\2", b"\3"
_WHOLE = frozenset(
    """string_content string_fragment string_literal raw_string_literal char_literal regex format_specifier
    interpreted_string_literal character_literal text_block template_literal_type
    escape_sequence ERROR""".split()  # noqa: SIM905
)
_COMMENTS = ("comment", "line_continuation")
# What a line break or a semicolon ends. Without a mark, two of them could read as one.
_ENDED = ("_statement", "_declaration", "_signature", "_spec", "_elem", "field_definition", "match_arm")
_GO_DIRECTIVE = re.compile(rb"//(go:|export )")
_GO_EXPECTED_OUTPUT = re.compile(rb"(?i)/[/*]\s*(unordered )?output:")


def is_comment(node: Node) -> bool:
    return node.type.endswith(_COMMENTS)


def is_directive(node: Node, language: Language) -> bool:
    """A comment such as `//go:embed`, which is Go's form of a decorator."""
    return language.family == "go" and is_comment(node) and bool(_GO_DIRECTIVE.match(text_of(node)))


def tokens(nodes: Iterable[Node], language: Language, without: Iterable[Node] = ()) -> Iterator[bytes]:
    left_out = {node.id for node in without}
    pending: list[Node | bytes] = [*reversed(list(nodes))]
    while pending:  # No recursion: generated code nests deeply.
        node = pending.pop()
        if isinstance(node, bytes):
            yield node
        elif node.id in left_out:
            continue
        elif (kind := node.type) in _WHOLE:
            yield text_of(node)
        elif node.child_count:
            pending += _parts(node, language)[::-1]
        elif kind in ("integer", "float", "number") and node.is_named:
            yield literals.number(text_of(node))
        elif text := (node.text or b"").strip():
            yield text


def _parts(node: Node, language: Language) -> list[Node | bytes]:
    kind, is_python = node.type, language.family == "python"
    children = _code_among(node.children, language)
    if kind in ("string", "concatenated_string"):
        if node.has_error:
            return [text_of(node)]
        if is_python:
            return [*literals.python_string([node] if kind == "string" else children)]
        return [literals.javascript_string(node)]
    if kind == "jsx_element":
        return [*literals.jsx_content(node)]
    if kind.startswith("token_repetition"):  # The separator in `$(...),*` has no node.
        close = next(child for child in reversed(children) if child.type == ")")
        return [*(c for c in children if c.end_byte <= close.end_byte), between(node, close.end_byte, node.end_byte)]
    is_lone_string = is_python and kind == "expression_statement" and [c.type for c in children] == ["string"]
    if is_lone_string and not node.has_error and (text := literals.docstring(children[0])):
        return [text, _END]
    parts: list[Node | bytes] = [*without_idle_punctuation(node, children, is_python)]
    if is_python and kind == "block":
        return [_INDENT, *parts, _DEDENT]
    return [*parts, _END] if kind.endswith(_ENDED) else parts


def _code_among(children: list[Node], language: Language) -> list[Node]:
    if language.family != "go":
        return [child for child in children if not child.type.endswith(_COMMENTS)]
    code, is_output = [], False
    for child in children:  # An example's closing comments are what it asserts.
        is_output = is_comment(child) and (is_output or bool(_GO_EXPECTED_OUTPUT.match(text_of(child))))
        if is_output or not is_comment(child) or is_directive(child, language):
            code.append(child)
    return code
