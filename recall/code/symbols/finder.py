"""Which files define a symbol. The answer is cached, so that asking again reads only the files that changed."""

import os
import re
import stat
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import Signature, is_settled, load_cached, read_bytes, save_cached, signature
from recall.code.symbols.cache import MAX_SOURCE_BYTES, OUTLINE_VERSION, as_utf8
from recall.code.symbols.languages import language_of
from recall.code.targets import OWN, join_target, split_target
from recall.project.root import Project

_CACHE_VERSION = (1, OUTLINE_VERSION)  # What counts as a symbol decides who holds one.
_KEPT_SYMBOLS = 50_000
_FEW_WORDS = 8  # Up to this many are sought one by one sooner than a file is split into words.
# After a keyword or odd spacing, or before the rest of an assignment. Most mentions of a name like `get` are neither.
_PYTHON_DEFINITION = (
    r"{name}\b(?:(?<=def {name})|(?<=class {name})|(?<=type {name})|(?<=\s\s{name})|(?<=\t{name})"
    r"|(?<![\w.]{name})[\s)\]]*+(?:[:,]|[-+*/%@&|^<>]*+=))"
)

_Files = dict[str, tuple[Signature | None, int]]  # With the round in which each last changed.
_Answers = dict[str, tuple[int, list[str]]]  # With the round in which each symbol was last sought.


class SymbolFinder:
    """Each look at the disk that finds a change starts a new round. An answer holds for files of its round or older."""

    def __init__(self, project: Project, paths: Iterable[str]) -> None:
        self._root, self._cache = str(project.root), project.cache / "holders"
        cached: tuple[int, _Files, _Answers] = load_cached(self._cache, _CACHE_VERSION) or (0, {}, {})
        last_round, known, self._answers = cached
        self._files: _Files = {}
        self._sources: dict[str, bytes] = {}
        self._names: dict[str, set[str]] = {}
        for path, signed in self._signatures(paths):
            if path in known and known[path][0] == signed:
                self._files[path] = known[path]
            else:
                self._files[path] = signed if is_settled(signed) else None, last_round + 1
        self._round = max([last_round, *(since for _, since in self._files.values())])

    def of(self, symbol: str) -> list[str]:
        symbol = symbol.removesuffix(OWN)
        asked_in, found = self._answers.get(symbol, (0, []))
        found = [path for path in found if self._is_as_in(path, asked_in)]
        if asked_in < self._round:
            newer = [path for path, (_, since) in self._files.items() if since > asked_in]
            found = sorted(found + [path for path in self._mentioning(symbol, newer) if symbol in self._defined(path)])
            self._keep({symbol: found})
        return found

    def ending_in(self, words: Collection[str], seconds: float | None = None) -> dict[str, list[str]]:
        """For each word, the targets whose symbol ends with it. `BusyError` ends a search past `seconds`."""
        found, outdated = {}, {}
        for word in words:
            asked_in, targets = self._answers.get(f".{word}", (0, []))
            found[word] = [target for target in targets if self._is_as_in(split_target(target)[0], asked_in)]
            if asked_in < self._round:
                outdated[word] = asked_in
        started, oldest = time.monotonic(), min(outdated.values(), default=self._round)
        for path, since in ((path, since) for path, (_, since) in self._files.items() if since > oldest):
            if seconds is not None and time.monotonic() - started > seconds:
                raise BusyError("The code's symbols are being indexed.", "Run: mem index")
            for symbol in sorted(self._defined(path)) if self._may_define(path, outdated) else ():
                if outdated.get(word := symbol.rpartition(".")[2], since) < since:
                    found[word].append(join_target(path, symbol))
        if outdated:
            self._keep({f".{word}": found[word] for word in outdated})
        return found

    def is_mentioned(self, word: str) -> bool:
        """Anywhere in the code, be it in a comment."""
        whole = re.compile(rf"{re.escape(word)}\b(?<!\w{re.escape(word)})".encode())
        return any(whole.search(self._source(path)) for path in self._files)

    def _is_as_in(self, path: str, asked_in: int) -> bool:
        if path not in self._files:
            return False
        _, changed_in = self._files[path]
        return changed_in <= asked_in

    def _may_define(self, path: str, words: Collection[str]) -> bool:
        if len(words) <= _FEW_WORDS:
            return any(self._mentioning(word, [path]) for word in words)
        return any(word in words for word in set(re.findall(r"[\w$]+", as_utf8(self._source(path)).decode())))

    def _keep(self, answers: dict[str, list[str]]) -> None:
        others = [(asked, answer) for asked, answer in self._answers.items() if asked not in answers]
        new = [(asked, (self._round, found)) for asked, found in answers.items()]
        self._answers = dict([*others, *new][-_KEPT_SYMBOLS:])
        save_cached(self._cache, _CACHE_VERSION, (self._round, self._files, self._answers))

    def _signatures(self, paths: Iterable[str]) -> Iterator[tuple[str, Signature]]:
        for path in filter(language_of, paths):
            with suppress(OSError):
                if stat.S_ISREG((status := os.lstat(f"{self._root}/{path}")).st_mode):
                    yield path, signature(status)

    def _mentioning(self, symbol: str, paths: list[str]) -> list[str]:
        """The files worth parsing. Each pattern starts with its word, which makes the search many times faster."""
        for word in sorted(set(re.findall(r"(?a)\w+", symbol)), key=len, reverse=True):
            whole = re.compile(rf"{word}\b(?<!\w{word})".encode())
            paths = [path for path in paths if whole.search(self._source(path))]
        name = re.escape(symbol.rpartition(".")[2])
        in_python = re.compile(_PYTHON_DEFINITION.format(name=name).encode(errors="replace"))
        is_plain = symbol.isascii()  # Else the file's encoding would matter.
        return [p for p in paths if not (is_plain and p.endswith(".py")) or in_python.search(self._source(p))]

    def _defined(self, path: str) -> set[str]:
        from recall.code.symbols.outline import symbol_names

        if path not in self._names and (language := language_of(path)):
            self._names[path] = symbol_names(as_utf8(self._source(path)), language)
        return self._names[path]

    def _source(self, path: str) -> bytes:
        if path not in self._sources:
            try:
                self._sources[path] = read_bytes(f"{self._root}/{path}", MAX_SOURCE_BYTES)
            except (OSError, MemError):
                self._sources[path] = b""
        return self._sources[path]
