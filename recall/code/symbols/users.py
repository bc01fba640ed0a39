"""Which tests in a Python file use a helper, such as a table of cases."""

import ast
import re
import warnings
from collections.abc import Iterable

from recall.code.targets import is_test_name


def with_their_tests(source: bytes, helpers: Iterable[str]) -> list[str] | None:
    """The helpers, and every top-level symbol that leads from them to a test. None if a use could be unseen."""
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse(source).body
            statements = [(_defined(node), set(re.findall(r"\w+", ast.unparse(node)))) for node in body]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None
    if any(words & {"globals", "eval", "exec", "modules"} for _, words in statements):
        return None
    pending = [helper.partition(".")[0] for helper in helpers]
    reached: set[str] = set()
    while pending:
        if (name := pending.pop()) in reached:
            continue
        reached.add(name)
        users = [names for names, words in statements if name in words and name not in names]
        own = [words for names, words in statements if name in names]
        # A runner finds fixtures, marks and set-up functions by itself, so a test need not name them.
        is_implicit = not users or any("fixture" in words for words in own)
        if not own or not all(users) or (is_implicit and not is_test_name(name)):
            return None
        pending += [user for names in users for user in names]
    return sorted(reached) if any(map(is_test_name, reached)) else None


def _defined(statement: ast.stmt) -> list[str]:
    if isinstance(statement, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return [statement.name]
    if isinstance(statement, ast.Assign | ast.AnnAssign):
        targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        names = [target.id for target in targets if isinstance(target, ast.Name)]
        return names if len(names) == len(targets) else []
    return []
