"""A proof's `sources`: the text of its entry, its scope and its guards, and finding that text again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.text import decode
from indexer.entries import Entry
from indexer.secrets import find_secret
from recall.code.changes import is_test_path
from recall.code.checkout import Checkout
from recall.code.excerpts import Source
from recall.code.targets import by_file, is_test_file, split_target
from recall.code.versions import versions_of
from recall.entries.catalog import in_any_cut
from recall.evidence.history import Step
from recall.project.git import git_paths
from recall.project.root import Project
from recall.project.shapes import fits
from recall.project.times import seconds_of
from recall.proving.portable import secret_variables

# In characters, for one proof. Guards get the most, since renewing needs them and the others are only shown.
ENTRY_ROOM = 16_000
SCOPE_ROOM = 32_000
GUARDS_ROOM = 256_000
MAX_FILES = 100

_SHAPE = {"entry": [str], "scope": {str: [str]}, "guards": {str: [str]}}


def capture(project: Project, entry: Entry, scope: Sequence[str], guards: Sequence[str]) -> Json:
    """Each text is a list of lines, so that it can be read in a review. The scope is by target, guards by file."""
    checkout = Checkout(project)
    return {
        "entry": _within(ENTRY_ROOM, iter([("", entry.text)])).get("", []),
        "scope": _within(SCOPE_ROOM, _scope_texts(checkout, scope)),
        "guards": _within(GUARDS_ROOM, _guard_texts(checkout, guards)),
    }


class Recorded:
    """How things were at a step: from its `sources`, or else from git's history. None where neither has it."""

    def __init__(self, checkout: Checkout, step: Step) -> None:
        self._checkout = checkout
        self._step = step
        is_sound = step.sources and fits(step.sources, _SHAPE)
        self._sources: Json = step.sources if step.sources and is_sound else {"entry": [], "scope": {}, "guards": {}}
        self._source = cache(Source)

    def entry(self, file: str) -> str | None:
        if lines := self._sources["entry"]:
            return "\n".join(lines)
        for data in self._versions(file):
            with suppress(MemError):
                for entry in in_any_cut(file, decode(data).text):
                    if entry.text_hash == self._step.text_hash:
                        return entry.text
        return None

    def text(self, key: str, recorded_hash: str) -> str | None:
        """Of one file or symbol in the scope or among the guards."""
        if lines := self._sources["scope"].get(key):
            return "\n".join(lines)
        path, symbol = split_target(key)
        data = self.file(path, {key: recorded_hash})
        return None if data is None else self._source(path, data).text_of(symbol)

    def file(self, path: str, hashes: Mapping[str, str]) -> bytes | None:
        """Content for the file that gives these hashes."""
        if path in self._sources["guards"]:
            stored = "\n".join(self._sources["guards"][path]).encode(errors="replace")
            if self._checkout.holds(stored, hashes):
                return stored
        return next((data for data in self._versions(path) if self._checkout.holds(data, hashes)), None)

    def _versions(self, path: str) -> Iterator[bytes]:
        return versions_of(self._checkout.project, path, seconds_of(self._step.ts))


def _scope_texts(checkout: Checkout, scope: Sequence[str]) -> Iterator[tuple[str, str]]:
    for path, data, hashes in _text_files(checkout, scope):
        if path in hashes:
            yield path, data.decode()
        if keys := sorted(hashes.keys() - {path}):
            source = Source(path, data)
            yield from ((key, source.text_of(split_target(key)[1])) for key in keys)


def _guard_texts(checkout: Checkout, guards: Sequence[str]) -> Iterator[tuple[str, str]]:
    for path, data, hashes in _text_files(checkout, guards):
        if path in hashes:
            yield path, data.decode()
            continue
        source, symbols = Source(path, data), [split_target(key)[1] for key in hashes]
        excerpt = source.without_other_tests(symbols) if is_test_path(path) else source.only(symbols)
        # The hash of a symbol that the grammar misreads rests on its whole file.
        yield path, (excerpt if checkout.holds(excerpt, hashes) else data).decode()


def _text_files(checkout: Checkout, targets: Sequence[str]) -> Iterator[tuple[str, bytes, dict[str, str]]]:
    """Each UTF-8 file with its hashes, tests first. What git ignores must not be committed inside a receipt."""
    hashes = checkout.hashes(targets)
    keys = by_file(hashes)
    paths = sorted(keys, key=lambda path: not is_test_file(path))[:MAX_FILES]
    if not paths:
        return
    ignored = git_paths(checkout.project.root, "ls-files", "-z", "-oi", "--exclude-standard", "--", *paths) or []
    for path in paths:
        is_private = path in ignored or (checkout.project.root / path).is_symlink()
        data = None if is_private else checkout.read(path)
        if data is not None and b"\0" not in data and data.decode(errors="replace").encode() == data:
            yield path, data, {key: hashes[key] for key in keys[path]}


def _within(room: int, texts: Iterator[tuple[str, str]]) -> dict[str, list[str]]:
    """The texts that fit, and that hold no credential."""
    secrets, stored = secret_variables(), {}
    for name, text in texts:
        if len(text) <= room and not find_secret(text) and not any(secret in text for secret in secrets):
            stored[name] = text.split("\n")
            room -= len(text)
    return stored
