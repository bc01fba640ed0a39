"""Whether tests are unchanged and whether they pass, judged apart from `mem` so that it does not mark its own work."""

import ast
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.lifetime.results import Tests
from recall.code.targets import is_test_file, is_test_name, join_target, split_target

TIMEOUT = 60


def pytest_command(python: str) -> list[str]:
    return [python, "-m", "pytest", "-qx", "--assert=plain", "--tb=line"]


def run_tests(python: str, root: Path, guards: Sequence[str]) -> Tests:
    selected = [f"{path}::{symbol.replace('.', '::')}" if symbol else path for path, symbol in _tests_among(guards)]
    try:
        done = subprocess.run([*pytest_command(python), *selected], cwd=root, capture_output=True, timeout=TIMEOUT)
    except subprocess.TimeoutExpired:
        return Tests.TIMED_OUT
    return Tests.FAILED if done.returncode else Tests.PASSED


def weaken(root: Path, guards: Sequence[str]) -> None:
    """Replace the body of each test among the guards with `assert True`, and leave the rest of its file as it is."""
    for path, symbol in _tests_among(guards):
        source = (root / path).read_bytes()
        inside = [node for found in _named(ast.parse(source), symbol) for node in ast.walk(found)]
        functions = [node for node in inside if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)]
        lines = source.splitlines(keepends=True)
        # From the last to end, which puts an outer function before those that it holds.
        done_from = len(lines) + 1
        for test in sorted(functions, key=lambda node: (-(node.end_lineno or 0), node.lineno)):
            if is_test_name(test.name) and test.lineno < done_from:
                first = test.body[0]
                start = min(node.lineno for node in [first, *getattr(first, "decorator_list", [])])
                lines[start - 1 : test.end_lineno] = [lines[start - 1][: first.col_offset] + b"assert True\n"]
                done_from = test.lineno
        (root / path).write_bytes(b"".join(lines))


def _tests_among(guards: Sequence[str]) -> list[tuple[str, str]]:
    """A helper stands for its whole file, unless a test of that file is a guard too."""
    targets = [target for target in map(split_target, guards) if is_test_file(target[0]) and target[0].endswith(".py")]
    tests = [(path, symbol) for path, symbol in targets if is_test_name(symbol)]
    return [*tests, *dict.fromkeys((path, "") for path, _ in targets if path not in dict(tests))]


def fingerprints(root: Path, guards: Sequence[str]) -> dict[str, str]:
    return {guard: _fingerprint(root, *split_target(guard)) for guard in guards}


def unchanged_guards(root: Path, recorded: dict[str, str], files: Sequence[str]) -> list[str] | None:
    """Where each guard is now, among `files` if it has moved. None if any was edited or removed."""
    located = []
    for guard, wanted in recorded.items():
        path, symbol = split_target(guard)
        places = [path] if _fingerprint(root, path, symbol) else files
        found = [place for place in places if wanted and _fingerprint(root, place, symbol) == wanted]
        if len(found) != 1:
            return None
        located.append(join_target(found[0], symbol))
    return located


def _fingerprint(root: Path, path: str, symbol: str) -> str:
    if not (root / path).is_file():
        return ""
    source = (root / path).read_bytes()
    names = symbol.split(".") if symbol else []
    if not all(name.encode() in source for name in names):
        return ""
    try:
        module = ast.parse(source)
    except (SyntaxError, ValueError):
        return source.hex()
    if not path.endswith(".py"):
        return source.hex()
    return "".join(map(ast.dump, _named(module, symbol)))


def _named(module: ast.Module, symbol: str) -> list[ast.AST]:
    nodes: list[ast.AST] = [module]
    for name in filter(None, symbol.split(".")):
        nodes = [child for node in nodes for child in _definitions(node, name)]
    return nodes


def _definitions(parent: ast.AST, name: str) -> Iterator[ast.AST]:
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            if node.name == name:
                yield node
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            if any(isinstance(part, ast.Name) and part.id == name for target in targets for part in ast.walk(target)):
                yield node
        elif isinstance(node, ast.stmt | ast.ExceptHandler):
            yield from _definitions(node, name)
