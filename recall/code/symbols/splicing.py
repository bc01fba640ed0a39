"""Taking some symbols from one version of a file into another."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from recall.code.symbols.languages import Language
from recall.code.symbols.outline import definitions, parse
from recall.code.targets import OWN, is_member

_RUST_TEST_MARK = re.compile(rb"#\[(cfg\((all\()?test\b|(\w+::)*(rs)?test\b)")


class _Span(NamedTuple):
    name: str
    owner: str
    start: int
    end: int


class _Replacement(NamedTuple):
    start: int
    end: int
    text: bytes


def with_old_symbols(new: bytes, old: bytes, symbols: Iterable[str], language: Language) -> bytes:
    """`new` with these symbols as they were, and with the helpers and imports that they then used."""
    source = new
    for symbol in symbols:
        name = symbol.removesuffix(OWN)
        before, source = source, _spliced(source, old, language, _within(name))
        if name != symbol:
            source = _spliced(source, before, language, _within(name, itself=False))
    # Without these a test would fail on a missing name, which says nothing about the fix.
    gone = {span.name for span in _spans(old, language)} - {span.name for span in _spans(new, language)}
    while used := {name for name in gone if _words(name.rpartition(".")[2].encode()) <= _words(source)}:
        source = _spliced(source, old, language, used.__contains__)
        gone -= used
    return _with_lost_imports(source, old, language)


def with_tests_of(source: bytes, tested: bytes, guards: Iterable[str], language: Language) -> bytes:
    """`source` with the tests of `tested` in place of its own: these guards, and all that Rust marks as tests."""
    if language.family == "rust":
        marked = {
            found.name
            for version in (source, tested)
            for found in definitions(version, language)
            if any(_RUST_TEST_MARK.match(attribute.text or b"") for attribute in found.nodes[:-1])
        }
        source = _spliced(source, tested, language, marked.__contains__)
    for guard in guards:
        source = _spliced(source, tested, language, _within(guard))
    return source


def _within(outer: str, *, itself: bool = True) -> Callable[[str], bool]:
    return lambda name: is_member(name, outer) or (itself and name == outer)


def _spliced(source: bytes, donor: bytes, language: Language, is_chosen: Callable[[str], bool]) -> bytes:
    """The chosen symbols become the donor's: each is replaced, added or removed."""
    ours, theirs = _spans(source, language), _spans(donor, language)
    replacements = []
    for name in dict.fromkeys(s.name for s in theirs + ours if is_chosen(s.name) and not is_chosen(s.owner)):
        places, given = ([span for span in spans if span.name == name] for spans in (ours, theirs))
        texts = [donor[span.start : span.end] for span in given]
        if not places:
            at = _place_for(given[0], theirs, ours, len(source))
            replacements += [] if at is None else [_Replacement(at, at, b"\n" + b"\n".join(texts) + b"\n")]
            continue
        if len(texts) != len(places):
            texts = [*(b"" for _ in places[1:]), b"\n".join(texts)]
        replacements += [_Replacement(span.start, span.end, text) for span, text in zip(places, texts, strict=True)]
    parts, position = [], 0
    for start, end, text in sorted(replacements, key=lambda replacement: replacement[:2]):
        if start >= position:  # `A = B = 1` has two names and one place.
            parts += [source[position:start], text]
            position = end
    return b"".join([*parts, source[position:]])


def _place_for(missing: _Span, theirs: list[_Span], ours: list[_Span], end_of_file: int) -> int | None:
    """Beside its nearest neighbour that both versions have. None if what held it is not there."""
    here = {span.name: span for span in ours}
    neighbours = [span for span in theirs if span.owner == missing.owner and span.name in here]
    if earlier := [span for span in neighbours if span.start < missing.start]:
        return here[earlier[-1].name].end
    if neighbours:
        return here[neighbours[0].name].start
    if strangers := [span for span in ours if span.owner == missing.owner]:
        return strangers[0].start
    return None if missing.owner else end_of_file


def _with_lost_imports(source: bytes, old: bytes, language: Language) -> bytes:
    ours, theirs = (
        [node for node in parse(version, language).children if node.type in language.imports]
        for version in (source, old)
    )
    unbound = _words(source) - {word for node in ours for word in _words(node.text or b"")} - {b"import", b"from"}
    texts = [node.text or b"" for node in theirs]
    lost = [text for text in texts if text not in source and (_words(text) & unbound or b"*" in text)]
    if not lost:
        return source
    at = ours[-1].end_byte if ours else min((span.start for span in _spans(source, language)), default=0)
    return b"\n".join([source[:at], *lost, source[at:]])


def _spans(source: bytes, language: Language) -> list[_Span]:
    """With the indentation before each."""
    spans = []
    for found in definitions(source, language):
        start = found.nodes[0].start_byte
        line = source.rfind(b"\n", 0, start) + 1
        start = start if source[line:start].strip() else line
        spans.append(_Span(found.name, found.owner, start, found.nodes[-1].end_byte))
    return spans


def _words(text: bytes) -> set[bytes]:
    return set(re.findall(rb"[\w$\x80-\xff]+", text))
