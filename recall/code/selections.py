"""The tests that a command selects by name, package or target, and not by their file."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from recall.code.crates import crate_of, integration_target
from recall.code.declared import DeclaredTests
from recall.code.targets import join_target

_CARGO_OPTION_WITH_VALUE = re.compile(
    r"-[pjFZ]|--(package|test|bin|example|bench|features|exclude|jobs|profile|target|target-dir|manifest-path"
    r"|color|config|skip|test-threads|format|message-format)"
)


def selected_by_name(declared: DeclaredTests, command: Sequence[str], cwd: str, files: Sequence[str]) -> list[str]:
    """`files` are those that the command names. A command that runs a whole project selects nothing."""
    words = [part for word in command for part in (word.split("=", 1) if word.startswith("-") else [word])]
    programs = [posixpath.basename(word).removesuffix(".exe") for word in words]
    arguments = words[words.index("test") + 1 :] if "test" in words else None
    if "go" in programs and arguments is not None:
        return list(_go(declared, arguments, cwd))
    if "cargo" in programs and arguments is not None:
        return list(_cargo(declared, arguments, cwd))
    if titles := _values(words, "-t", "--testNamePattern"):
        return list(_by_title(declared, titles[-1], files))
    return []


def _go(declared: DeclaredTests, arguments: Sequence[str], cwd: str) -> Iterator[str]:
    patterns = _values(arguments, "-run", "--run")
    if "{guards}" in arguments:
        return
    for package in [word for word in arguments if re.match(r"\.\.?(/|$)", word)] or ["."]:
        is_tree = package.endswith("...")
        folder = posixpath.normpath(posixpath.join(cwd, package.removesuffix("...")))
        if folder.startswith("..") or (not patterns and (is_tree or package not in arguments)):
            continue
        for file in declared.files_under(folder):
            if file.endswith("_test.go") and (is_tree or (posixpath.dirname(file) or ".") == folder):
                if not patterns and declared.is_test(file):
                    yield file
                names = [name for name in declared.names_in(file) if "." not in name] if patterns else []
                yield from (join_target(file, name) for name in names if _matches(patterns[-1].split("/")[0], name))


def _cargo(declared: DeclaredTests, arguments: Sequence[str], cwd: str) -> Iterator[str]:
    targets, packages = _values(arguments, "--test"), _values(arguments, "-p", "--package")
    filters = [
        word
        for before, word in pairwise(["", *arguments])
        if re.fullmatch(r"[\w:]+", word) and not _CARGO_OPTION_WITH_VALUE.fullmatch(before)
    ]
    if not (targets or filters):
        return
    for file in declared.files_under("." if packages else cwd):
        crate = crate_of(declared, file) if file.endswith(".rs") and declared.names_in(file) else None
        if crate is None or (packages and crate.name not in packages):
            continue
        target = integration_target(crate, file)
        if (targets and target not in targets) or (target and not targets and "--lib" in arguments):
            continue
        if not filters:
            yield file
        inside = posixpath.relpath(f"/{file}", f"/{crate.folder}")
        modules = [] if target else re.sub(r"(/(lib|main|mod))?\.rs$", "", inside).split("/")[1:]
        for symbol in declared.names_in(file):
            name = "::".join([*modules, *symbol.split(".")])
            if any(text == name if "--exact" in arguments else text in name for text in filters):
                yield join_target(file, symbol)


def _by_title(declared: DeclaredTests, pattern: str, files: Sequence[str]) -> Iterator[str]:
    """jest's and vitest's `-t`, which looks at a test's titles with spaces between them."""
    for file in files:
        names = declared.names_in(file) if not file.endswith(".py") else []
        yield from (join_target(file, name) for name in names if _matches(pattern, name.replace(".", " ")))


def _values(words: Sequence[str], *options: str) -> list[str]:
    return [value for word, value in pairwise(words) if word in options]


def _matches(pattern: str, name: str) -> bool:
    try:
        return bool(re.search(pattern, name))
    except re.error:
        return False
