"""Where Cargo and Rust put things: a file's package and target, and the file of a module path."""

import os
import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple

from indexer.base.data import Json, parse_toml
from indexer.base.errors import MemError
from recall.code.declared import DeclaredTests
from recall.project.shapes import fits


class Crate(NamedTuple):
    folder: str
    name: str
    integration_tests: dict[str, str]  # The names of those that Cargo.toml places itself, by file.


def crate_of(declared: DeclaredTests, path: str) -> Crate | None:
    while True:
        manifest = _manifest(declared, posixpath.join(path, "Cargo.toml"))
        if fits(manifest, {"package": {"name": str}}):
            listed = manifest["test"] if fits(manifest, {"test": list}) else []
            placed = [test for test in listed if fits(test, {"name": str, "path": str})]
            tests = {posixpath.normpath(posixpath.join(path, test["path"])): test["name"] for test in placed}
            return Crate(path, manifest["package"]["name"], tests)
        if not path:
            return None
        path = posixpath.dirname(path)


def integration_target(crate: Crate, path: str) -> str | None:
    """The name that `cargo test --test` takes for this file."""
    inside = posixpath.relpath(f"/{path}", f"/{crate.folder}")
    usual = re.fullmatch(r"tests/([^/]+)(?:\.rs|/main\.rs)", inside)
    return crate.integration_tests.get(path) or (usual[1] if usual else None)


def locate(declared: DeclaredTests, crate_root: str, names: Sequence[str]) -> tuple[str, tuple[str, ...]]:
    """The file that holds `a::b::test`, and the names that are left inside it."""
    file, folder, start = crate_root, posixpath.dirname(crate_root), 0
    for position, name in enumerate(names[:-1]):
        declaration = rf'(?:#\[path\s*=\s*"([^"]+)"\][^;{{]{{0,200}}?)?\bmod\s+{re.escape(name)}\s*;'
        folder = posixpath.join(folder, name)
        if found := re.search(declaration, declared.source(file)):
            placed = posixpath.normpath(posixpath.join(posixpath.dirname(file), found[1])) if found[1] else None
            candidates = [placed] if placed else [f"{folder}.rs", f"{folder}/mod.rs"]
            if existing := [path for path in candidates if os.path.isfile(declared.root / path)]:
                file, start = existing[0], position + 1
                folder = posixpath.dirname(file) if placed else folder
    return file, tuple(names[start:])


def _manifest(declared: DeclaredTests, path: str) -> Json:
    try:
        return parse_toml(declared.source(path), path)
    except MemError:
        return {}
