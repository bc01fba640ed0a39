"""The lines of code that a change takes away, as against those that it only moves or lays out anew."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING

from recall.code.line_keys import keys_of
from recall.code.symbols.cache import MAX_NAMED_BYTES, as_utf8
from recall.code.symbols.languages import Language, language_of

if TYPE_CHECKING:
    from recall.code.history.locating import Locator

# Each file of a change before and after it, or None where there is no such file.
Texts = Mapping[str, tuple[bytes | None, bytes | None]]

_SHORTEST = 8
_PLAIN_WORDS = b"""return None null nil undefined True False true false if else elif try except finally catch pass break
    continue raise throw yield self this not is err error Exception Ok Err Some default case end"""
_PLAIN = frozenset(_PLAIN_WORDS.split())
_NO_CODE = re.compile(rb"\s*(#(?![\[a-z])|//|/\*|\* |import |from \S+ import |use \S+::)")
# Brackets that a formatter puts around a long expression, and that end on a line of their own.
_WRAPPED = re.compile(rb" \(\n(([ \t]++).*\n(?:\2.*\n)*+)[ \t]*\)")


def telling_keys(lines: Iterable[str]) -> set[bytes]:
    """Without comments, imports, and lines such as `}` or `return None`, which could be anybody's."""
    text = "".join(f"{line}\n" for line in lines).encode(errors="replace")
    return {
        key
        for line, key in zip(text.split(b"\n"), keys_of(text), strict=True)
        if len(key) >= _SHORTEST
        and not _NO_CODE.match(line)
        and not _PLAIN.issuperset(re.findall(rb"[A-Za-z_]\w*", line.partition(b" # ")[0]))
    }


class Version:
    """A source file, before or after a change."""

    def __init__(self, data: bytes | None, language: Language) -> None:
        self._data, self._language = data or b"", language

    @cached_property
    def keys(self) -> list[bytes]:
        return keys_of(_WRAPPED.sub(rb"\n\1", self._source))

    @cached_property
    def counts(self) -> Counter[bytes]:
        return Counter(self.keys)

    @cached_property
    def joined(self) -> bytes:
        return b"".join(self.keys)

    def symbols_with(self, key: bytes) -> dict[str, int]:
        """The innermost symbols that hold such a line, each with the first one's number. Loose code has no name."""
        from recall.code.history.diffs import Hunk

        found: dict[str, int] = {}
        number = 0
        for _ in range(self.counts[key]):
            number = self.keys.index(key, number) + 1
            for definition, _ in self._locator.changes(Hunk(number, [], [self._lines[number - 1]])):
                found.setdefault(definition.name if definition else "", number)
        return found

    @cached_property
    def _source(self) -> bytes:
        return as_utf8(self._data).replace(b"\r\n", b"\n")

    @cached_property
    def _lines(self) -> list[bytes]:
        return self._source.split(b"\n")

    @cached_property
    def _locator(self) -> "Locator":
        from recall.code.history.locating import Locator

        return Locator(self._source, self._language)


class LostLines:
    """It looks only at files that can be parsed."""

    def __init__(self, texts: Texts) -> None:
        self.before: dict[str, Version] = {}
        self.after: dict[str, Version] = {}
        for path, (before, after) in texts.items():
            if (language := language_of(path)) and max(len(before or b""), len(after or b"")) <= MAX_NAMED_BYTES:
                self.before[path], self.after[path] = Version(before, language), Version(after, language)

    def is_lost(self, path: str, key: bytes) -> bool:
        """Whether the file has fewer such lines than it had, and they did not turn up in another file or shape."""
        if self.after[path].counts[key] >= self.before[path].counts[key]:
            return False
        before, after = (sum(file.counts[key] for file in side.values()) for side in (self.before, self.after))
        return after < before and not self._is_rewrapped(path, key)

    def _is_rewrapped(self, path: str, key: bytes) -> bool:
        """Its text is still there, split over lines or joined with its neighbours, and nothing was added to it."""
        before, after = self.before[path], self.after[path]
        if after.joined.count(key) < before.joined.count(key):
            return False
        return all(line in before.joined for line in after.counts if key in line)
