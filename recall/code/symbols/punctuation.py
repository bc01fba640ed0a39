"""The brackets, commas and semicolons that a formatter adds or drops. In doubt, they stay."""

from tree_sitter import Node

from recall.code.symbols.literals import between, text_of


def _kinds(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Where one expression stands alone, so that brackets around it only help to wrap a line.
_LONE_EXPRESSION = _kinds(
    """assignment augmented_assignment return_statement assert_statement keyword_argument pair argument_list
    arguments variable_declarator assignment_expression augmented_assignment_expression throw_statement
    raise_statement parenthesized_expression array jsx_expression arrow_function"""
)
_LONE_IN_PYTHON = _kinds(
    """if_statement elif_clause while_statement for_statement match_statement delete_statement except_clause
    expression_statement with_item if_clause default_parameter typed_default_parameter type lambda yield
    list set tuple expression_list case_pattern"""
)
_PYTHON_ATOMS = _kinds("identifier call attribute subscript string concatenated_string list dictionary set")
_NEEDS_BRACKETS = _kinds("sequence_expression named_expression")
_BARE_TUPLE_PLACES = _kinds("assignment augmented_assignment return_statement for_statement for_in_clause yield")
_COMMA_MAKES_TUPLE = _kinds(
    "tuple tuple_expression tuple_pattern tuple_type expression_list pattern_list subscript expression_statement"
)
_SEMICOLON_MATTERS = _kinds("for_statement for_clause array_expression array_type")
_STATEMENT_LISTS = _kinds("program statement_block")


def without_idle_punctuation(node: Node, children: list[Node], is_python: bool) -> list[Node]:
    kind = node.type
    if kind.startswith("token_") and kind != "token_tree":  # A macro's rules mean every mark in them.
        return children
    if _has_idle_brackets(node, children, is_python):
        children = [child for child in children if child.type not in ("(", ")")]
    elif kind == "block" and not is_python and _only_wraps_a_value(node, children):
        return children[1:-1]
    if kind not in _SEMICOLON_MATTERS and kind != "token_tree":
        children = [child for child in children if child.type != ";"]
    if kind in _STATEMENT_LISTS:
        return [child for child in children if child.type != "empty_statement"]
    if kind in ("object_type", "interface_body"):
        return [child for child in children if child.type != ","]
    if kind == "union_type" and children[0].type == "|":
        return children[1:]
    comma = _trailing_comma(node, children)
    return children if comma is None else children[:comma] + children[comma + 1 :]


def _has_idle_brackets(node: Node, children: list[Node], is_python: bool) -> bool:
    kind = node.type
    if kind in ("import_from_statement", "future_import_statement", "with_clause"):
        return is_python
    if kind not in ("formal_parameters", "argument_list", "tuple", "tuple_pattern", "parenthesized_expression"):
        return False
    place = node.parent.type if node.parent else ""
    if kind == "formal_parameters":  # `(x) => ...` and `x => ...`
        inner = [child for child in children if child.is_named]
        return place == "arrow_function" and len(inner) == 1 and text_of(inner[0]).decode().isidentifier()
    if kind == "argument_list":  # `class A():`
        return place == "class_definition" and len(children) == 2
    if len(children) < 3:
        return False
    if kind != "parenthesized_expression":
        return is_python and place in _BARE_TUPLE_PLACES
    inside = children[1]
    if inside.type in _NEEDS_BRACKETS or (
        inside.type == "yield" and place not in ("assignment", "expression_statement")
    ):
        return False
    if is_python:
        return place in _LONE_EXPRESSION or place in _LONE_IN_PYTHON or inside.type in _PYTHON_ATOMS
    if place == "arrow_function" and text_of(inside).startswith(b"{"):  # An object, not a block.
        return False
    is_markup = inside.type in ("jsx_element", "jsx_self_closing_element")
    return place in _LONE_EXPRESSION or (is_markup and place in ("ternary_expression", "binary_expression"))


def _only_wraps_a_value(block: Node, children: list[Node]) -> bool:
    """Rust's `=> { value }` and `|x| { value }`."""
    is_body = block.parent is not None and block.parent.type in ("match_arm", "closure_expression")
    return is_body and len(children) == 3 and not children[1].type.endswith(("_statement", "_declaration", "_item"))


def _trailing_comma(node: Node, children: list[Node]) -> int | None:
    at = len(children) - 1
    if at > 0 and children[at].type in (")", "]", "}", ">"):
        at -= 1
    if at < 1 or children[at].type != "," or children[at - 1].type in (",", "["):  # `[a,,]` has a hole.
        return None
    is_only_comma = sum(child.type == "," for child in children) == 1
    return None if is_only_comma and _could_be_tuple(node) else at


def _could_be_tuple(node: Node) -> bool:
    parent = node.parent
    if parent and node.type == "token_tree":  # In a macro's arguments, only a name before it marks a call.
        before = between(parent, node.start_byte - 1, node.start_byte)
        return parent.type == "token_tree" and text_of(node).startswith(b"(") and not before.isalnum()
    if parent and node.type == "type_parameter":  # `Kind[int,]` in an annotation
        return parent.type == "generic_type"
    return node.type in _COMMA_MAKES_TUPLE
