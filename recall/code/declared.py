"""The tests that files declare, so that a guard that should run can be told from a helper or data."""

import ast
import os
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

from indexer.base.errors import MemError
from indexer.base.storage import read_bytes
from recall.code.symbols.cache import MAX_SOURCE_BYTES, as_utf8
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, is_test_file, is_test_name, split_target
from recall.project.files import is_environment

_FOREIGN_FOLDERS = {"__pycache__", "target", "vendor", "testdata"}
_PYTHON_TEST_CLASS = re.compile(r"^Test|(Tests?|TestCase)$")
_GO_TEST = re.compile(r"(?m)^func (?:\(\w* ?\*?(\w+)\) )?((?:Test|Fuzz|Example)(?![a-z])\w*)\(")
_RUST_TEST = re.compile(r"#\[(?:\w+::)*(?:rs)?test(?:_case)?\b[^{;]{0,2000}?\bfn\s+(\w+)")
_JAVA_TEST = re.compile(r"@(?:Parameterized|Repeated)?Test\b[^;]{0,2000}?\bvoid\s+(\w+)")
_JAVASCRIPT_TITLE = re.compile(r"""\b(?:describe|suite|it|test)(?:\.\w+)?\(\s*(["'])((?:\\.|(?!\1)[^\\\n])*)\1""")
_JAVASCRIPT_TEST = re.compile(r"\b(?:describe|suite|it|test)\b")
_SCRIPT_SUFFIXES = (".rb", ".php", ".cs", ".kt", ".swift", ".scala", ".exs", ".dart", ".lua", ".bats", ".c", ".cpp")


class DeclaredTests:
    """Each file is read once, so an instance describes one moment."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._names: dict[str, list[str]] = {}

    def is_test(self, target: str) -> bool:
        """Whether a runner is expected to run it, or something in it."""
        path, symbol = split_target(target)
        if os.path.isdir(self.root / path):
            return any(self.is_test(file) for file in self.files_under(path))
        if not os.path.isfile(self.root / path):
            return is_test_name(symbol) or _has_test_name(path)
        if not symbol:
            return self._is_test_file(path)
        if any(f"{name}.".startswith(f"{symbol}.") for name in self.names_in(path)):
            return True
        # One that is gone or inherited must still be seen to run. Only in Python and Go does its name tell.
        may_be_one = is_test_name(symbol) or not path.endswith((".py", ".go"))
        return may_be_one and symbol.removesuffix(OWN) not in self._symbols(path)

    def names_in(self, path: str) -> list[str]:
        """The file's tests, as symbols."""
        if path not in self._names:
            self._names[path] = self._read_names(path)
        return self._names[path]

    def files_under(self, folder: str) -> Iterator[str]:
        for place, folders, names in os.walk(self.root / folder):
            folders[:] = sorted(name for name in folders if not _is_foreign(Path(place, name)))
            yield from (Path(place, name).relative_to(self.root).as_posix() for name in sorted(names))

    def source(self, path: str) -> str:
        try:
            return as_utf8(read_bytes(self.root / path, MAX_SOURCE_BYTES)).decode(errors="replace")
        except (OSError, MemError):
            return ""

    def _is_test_file(self, path: str) -> bool:
        language = language_of(path)
        if language is None:
            return _has_test_name(path)
        if language.family == "python":
            return is_test_file(path) and (bool(self.names_in(path)) or _python_tree(self.source(path)) is None)
        if language.family in ("javascript", "typescript"):
            is_named = is_test_file(path) or "__tests__" in path.split("/")
            return is_named and bool(_JAVASCRIPT_TEST.search(self.source(path)))
        return bool(self.names_in(path))

    def _read_names(self, path: str) -> list[str]:
        language = language_of(path)
        if language is None or "testdata" in path.split("/"):
            return []
        source = self.source(path)
        if language.family == "python":
            tree = _python_tree(source)
            return list(_python_tests(tree)) if tree else []
        if language.family == "go":
            found = _GO_TEST.findall(source) if path.endswith("_test.go") else []
            return [f"{owner}.{name}" if owner else name for owner, name in found if name != "TestMain"]
        if language.family in ("rust", "java"):
            names = (_RUST_TEST if language.family == "rust" else _JAVA_TEST).findall(source)
        else:
            names = [title for _, title in _JAVASCRIPT_TITLE.findall(source)]
        endings = tuple(f".{name}" for name in names)
        return sorted(symbol for symbol in self._symbols(path) if f".{symbol}".endswith(endings)) if names else []

    def _symbols(self, path: str) -> set[str]:
        from recall.code.symbols.outline import symbol_names

        language = language_of(path)
        return symbol_names(self.source(path).encode(), language) if language else set()


def _has_test_name(path: str) -> bool:
    """`test_prices.json` is data."""
    return is_test_file(path) and (language_of(path) is not None or path.endswith(_SCRIPT_SUFFIXES))


def _is_foreign(folder: Path) -> bool:
    return folder.name.startswith(".") or folder.name in _FOREIGN_FOLDERS or is_environment(folder)


def _python_tree(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _python_tests(owner: ast.AST, prefix: str = "") -> Iterator[str]:
    for node in ast.iter_child_nodes(owner):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            is_fixture = any(re.match(r"[\w.]*fixture\b", ast.unparse(mark)) for mark in node.decorator_list)
            if node.name.startswith("test") and not is_fixture:
                yield prefix + node.name
        elif isinstance(node, ast.ClassDef):
            own = list(_python_tests(node, f"{prefix}{node.name}."))
            yield from own
            bases = [ast.unparse(base) for base in node.bases]
            may_inherit = any(re.search(r"Test|Base|Mixin", base) and not base.endswith("TestCase") for base in bases)
            if not own and may_inherit and _PYTHON_TEST_CLASS.search(node.name):
                yield prefix + node.name
        elif isinstance(node, ast.stmt | ast.ExceptHandler):
            yield from _python_tests(node, prefix)
