"""What counts as a symbol in each language, in the node types of its tree-sitter grammar."""

import posixpath
from typing import NamedTuple


class Language(NamedTuple):
    family: str
    module: str
    loader: str
    definitions: frozenset[str]  # Named symbols with no symbols inside them.
    containers: frozenset[str]  # Named symbols whose `body` holds more.
    wrappers: frozenset[str]  # They belong to the one symbol inside them: `export`, decorators.
    groups: frozenset[str]  # Looked through in search of symbols.
    imports: frozenset[str]


def _language(module: str, loader: str = "language", **kinds: str) -> Language:
    family = module.removeprefix("tree_sitter_")
    return Language(family, module, loader, **{field: frozenset(types.split()) for field, types in kinds.items()})


_PYTHON = _language(
    "tree_sitter_python",
    definitions="function_definition assignment augmented_assignment type_alias_statement",
    containers="class_definition",
    wrappers="decorated_definition expression_statement",
    groups="if_statement elif_clause else_clause try_statement except_clause finally_clause with_statement block",
    imports="import_statement import_from_statement future_import_statement",
)
_JAVASCRIPT = _language(
    "tree_sitter_javascript",
    definitions="""function_declaration generator_function_declaration function_signature method_definition
        method_signature abstract_method_signature field_definition public_field_definition variable_declarator
        interface_declaration enum_declaration type_alias_declaration assignment_expression call_expression""",
    containers="class_declaration abstract_class_declaration internal_module",
    wrappers="export_statement ambient_declaration expression_statement lexical_declaration variable_declaration",
    groups="",
    imports="import_statement",
)
_TYPESCRIPT = _JAVASCRIPT._replace(module="tree_sitter_typescript", loader="language_typescript")
_GO = _language(
    "tree_sitter_go",
    definitions="function_declaration method_declaration type_spec type_alias const_spec var_spec",
    containers="",
    wrappers="",
    groups="type_declaration const_declaration var_declaration var_spec_list",
    imports="import_declaration",
)
_RUST = _language(
    "tree_sitter_rust",
    definitions="""function_item function_signature_item struct_item enum_item union_item const_item
        static_item type_item macro_definition""",
    containers="impl_item trait_item mod_item",
    wrappers="",
    groups="",
    imports="use_declaration",
)
_JAVA = _language(
    "tree_sitter_java",
    definitions="""method_declaration constructor_declaration compact_constructor_declaration field_declaration
        constant_declaration annotation_type_element_declaration""",
    containers="""class_declaration interface_declaration enum_declaration record_declaration
        annotation_type_declaration""",
    wrappers="",
    groups="enum_body_declarations",
    imports="import_declaration",
)

_BY_SUFFIX = {
    **dict.fromkeys((".py", ".pyi"), _PYTHON),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    ".tsx": _TYPESCRIPT._replace(loader="language_tsx"),
    ".go": _GO,
    ".rs": _RUST,
    ".java": _JAVA,
}
SUFFIXES = tuple(_BY_SUFFIX)
LANGUAGE_NAMES = "Python, JavaScript, TypeScript, Go, Rust and Java"


def language_of(path: str) -> Language | None:
    return _BY_SUFFIX.get(posixpath.splitext(path)[1].lower())
