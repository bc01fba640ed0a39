"""Whether a test is unchanged, judged with Python's own parser so that `mem` does not mark its own work."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path

from recall.code.targets import join_target, split_target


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
        nodes: list[ast.AST] = [ast.parse(source)]
    except (SyntaxError, ValueError):
        return source.hex()
    if not path.endswith(".py"):
        return source.hex()
    for name in names:
        nodes = [child for node in nodes for child in _definitions(node, name)]
    return "".join(map(ast.dump, nodes))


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
