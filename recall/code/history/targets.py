"""The source symbols and the tests that a commit's hunks touch in one file."""

import re
from typing import TYPE_CHECKING, NamedTuple

from indexer.secrets import mask
from recall.code.changes import is_test_path
from recall.code.history.diffs import Hunk
from recall.code.symbols.cache import as_utf8
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, clean_target, is_test_name, join_target

if TYPE_CHECKING:
    from recall.code.symbols.outline import Definition

_RUST_TEST = re.compile(rb"#\[(\w+::)*(rs)?test(_case)?\b")
_RUST_TEST_MODULE = re.compile(r"(\w+\.)*tests?(\.|$)")
_LAYOUT = re.compile(rb"\s+|,(?=\s*[)\]}])")
_STOCK_LINE = re.compile(r"\W*(else|try|finally|pass|break|continue|return( None| nil| null)?)?\W*$|(import|from|use) ")


class Touched(NamedTuple):
    path: str
    scope: tuple[str, ...] = ()
    guards: tuple[str, ...] = ()
    added: tuple[str, ...] = ()  # Source lines that say something, without their margins.
    lines_changed: int = 0


def touched_by(path: str, data: bytes, hunks: list[Hunk]) -> Touched:
    """`data` is the file after the change. The file itself is a target only if none of its symbols is."""
    from recall.code.history.locating import Locator

    language = language_of(path)
    if language is None or not hunks:
        return Touched(path)
    locator, in_tests = Locator(as_utf8(data), language), is_test_path(path)
    source, tests, helpers, added, lines = [], [], [], [], 0
    for hunk in (hunk for hunk in hunks if not _is_layout(hunk)):
        is_source = False
        for definition, text in locator.changes(hunk):
            name = definition.name if definition else ""
            if definition and _is_test(definition, language.family, in_tests):
                tests.append(name)
            elif in_tests or (language.family == "rust" and _RUST_TEST_MODULE.match(name)):
                helpers += [name] if text else []
            else:
                is_source = True
                source.append(name + OWN if definition and definition.body else name)
                added.append(as_utf8(text).decode().strip())
                lines += 1 if text else 0
        lines += len(hunk.removed) if is_source else 0
    telling = mask("\n".join(line for line in dict.fromkeys(added) if not _STOCK_LINE.match(line))).splitlines()
    guards = _targets(path, tests or ([""] if helpers and in_tests else []))
    return Touched(path, _targets(path, source), guards, tuple(telling), lines)


def _is_test(definition: "Definition", family: str, in_tests: bool) -> bool:
    if family == "rust":
        return any(_RUST_TEST.match(attribute.text or b"") for attribute in definition.nodes[:-1])
    if not in_tests or definition.body is not None:
        return False
    if family == "java":
        return b"Test" in (definition.nodes[-1].text or b"").partition(b"{")[0]
    if family == "go":
        return is_test_name(definition.name) or definition.name.startswith(("Fuzz", "Example"))
    if family == "python":
        return is_test_name(definition.name) and definition.kind == "function_definition"
    return definition.kind == "call_expression"


def _is_layout(hunk: Hunk) -> bool:
    """Lines that were only wrapped or spaced anew. A new depth can change what code means."""
    before, after = (_LAYOUT.sub(b"", b"".join(lines)).replace(b"'", b'"') for lines in (hunk.removed, hunk.added))
    depths = {len(lines[0]) - len(lines[0].lstrip()) for lines in (hunk.removed, hunk.added) if lines}
    return before == after and len(depths) == 1


def _targets(path: str, symbols: list[str]) -> tuple[str, ...]:
    named = [join_target(path, symbol) for symbol in dict.fromkeys(symbols) if symbol]
    if named and all(_is_spellable(target) for target in named):
        return tuple(named)
    return (path,) if symbols else ()


def _is_spellable(target: str) -> bool:
    """A test's title can be any text."""
    symbol = target.partition("::")[2]
    return clean_target(f"file::{symbol}", "scope") == f"file::{symbol}"
