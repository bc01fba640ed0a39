"""Where files and symbols used to be, by git's history and by the change that is not yet committed."""

import os
import posixpath
from collections.abc import Iterator, Mapping
from functools import cached_property

from indexer.mentions import last_word
from recall.code.checkout import Checkout
from recall.code.losses import Loss, committed_losses
from recall.code.removed import RemovedPaths, folder_move
from recall.code.symbols.cache import MAX_NAMED_BYTES
from recall.code.symbols.languages import language_of
from recall.code.targets import folders_above, join_target
from recall.code.uncommitted import changed_files, committed_texts
from recall.project.git import git_bytes

_MAX_COMPARED = 200  # With more new files than this, only one of the same name is taken for a move.


class Past:
    """Everything is read once, and only when it is needed."""

    def __init__(self, checkout: Checkout, timeout: float) -> None:
        self._checkout, self._project, self._timeout = checkout, checkout.project, timeout
        self._former: dict[str, list[str]] = {}
        self._present: dict[str, bool] = {}

    def take_uncommitted(self, committed: Mapping[str, bytes | None]) -> None:
        """From a caller that has asked git already: the last commit's text of each changed file. A new one has none."""
        self._changed = set(committed)
        texts = {path: text for path, text in committed.items() if text is not None}
        self._before = {path: text for path, text in texts.items() if language_of(path) or not self.exists(path)}

    def exists(self, path: str) -> bool:
        if path not in self._present:
            self._present[path] = os.path.lexists(f"{self._project.root}/{path}")
        return self._present[path]

    def ever_had(self, path: str) -> bool:
        return self.exists(path) or path in self.moves or path in self._former_folders

    def follow(self, path: str) -> str:
        """Where a file or a folder is today. If it was removed, where it was last."""
        visited = set()
        while not self.exists(path) and path not in visited:
            visited.add(path)
            is_folder = path in self._former_folders
            path = self.moves.get(path) or (folder_move(path, self.moves) if is_folder else None) or path
        return path

    def former_paths(self, path: str) -> list[str]:
        return self._origins.get(path, [])

    def former_places(self, word: str) -> list[str]:
        """The symbols with this last word that a file has lost, as targets under the file's present name."""
        if word not in self._former:
            held = [(path, self._before[path]) for path in self._just_lost.get(word, ())]
            held += [(path, self._blob(blob)) for path, blob, _ in self._losses.get(word, ())]
            places = (
                join_target(self.follow(path), symbol)
                for path, data in held
                for symbol in self._symbols(path, data)
                if last_word(symbol) == word and not self._checkout.outlines.hash_of(self.follow(path), symbol)
            )
            self._former[word] = list(dict.fromkeys(places))
        return self._former[word]

    def losers_of(self, word: str) -> list[str]:
        """The files that may once have defined it, under the names that they had then."""
        return [*self._just_lost.get(word, ()), *(path for path, _, _ in self._losses.get(word, ()))]

    def words_lost_by(self, path: str) -> list[str]:
        return self._lost_by_path.get(path, [])

    def has_arrived(self, word: str, path: str) -> bool:
        """Whether a change that took this name out of one file put it into this one."""
        if word in self._just_lost and path in self._changed:
            return word not in map(last_word, self._symbols(path, self._before.get(path, b"")))
        return any(self.follow(gainer) == path for _, _, gainers in self._losses.get(word, ()) for gainer in gainers)

    @cached_property
    def moves(self) -> dict[str, str]:
        """Where each removed file went, or ""."""
        recorded = RemovedPaths(self._project, timeout=self._timeout).moves
        return recorded | {old: new or recorded.get(old, "") for old, new in self._uncommitted_moves()}

    @cached_property
    def _origins(self) -> dict[str, list[str]]:
        origins: dict[str, list[str]] = {}
        for old, new in self.moves.items():
            if new and not self.exists(old):
                origins.setdefault(self.follow(old), []).append(old)
        return origins

    @cached_property
    def _former_folders(self) -> set[str]:
        return folders_above(self.moves)

    @cached_property
    def _losses(self) -> dict[str, list[Loss]]:
        return committed_losses(self._project, self._timeout)

    @cached_property
    def _just_lost(self) -> dict[str, list[str]]:
        lost: dict[str, list[str]] = {}
        for path, data in self._before.items():
            for symbol in self._symbols(path, data) - self._checkout.outlines.of(path).keys():
                lost.setdefault(last_word(symbol), []).append(path)
        return lost

    @cached_property
    def _lost_by_path(self) -> dict[str, list[str]]:
        by_path: dict[str, list[str]] = {}
        for word in self._just_lost.keys() | self._losses.keys():
            for path in self.losers_of(word):
                by_path.setdefault(path, []).append(word)
        return by_path

    @cached_property
    def _changed(self) -> set[str]:
        return set(changed_files(self._project))

    @cached_property
    def _before(self) -> dict[str, bytes]:
        return committed_texts(self._project)

    def _uncommitted_moves(self) -> Iterator[tuple[str, str]]:
        """Git takes a file that was moved without it for one deleted and one new."""
        deleted = [path for path in self._before if not self.exists(path)]
        if not deleted:
            return
        from recall.code.trees import Tree

        new = sorted(self._changed - Tree(self._project.root, "HEAD").files.keys())
        lines = {path: _lines(self._checkout.read(path) or b"") for path in new} if len(new) <= _MAX_COMPARED else {}
        for old in deleted:
            before, name = _lines(self._before[old]), posixpath.basename(old)
            shares = {path: len(before & after) / max(len(before), len(after), 1) for path, after in lines.items()}
            best = max([0.5, *shares.values()])  # Half is also what git asks of a rename.
            alike = [path for path, share in shares.items() if share == best]
            found = alike if len(alike) == 1 else [path for path in alike or new if posixpath.basename(path) == name]
            yield old, found[0] if len(found) == 1 else ""

    def _symbols(self, path: str, data: bytes) -> set[str]:
        is_parsed = language_of(path) and len(data) <= MAX_NAMED_BYTES
        return self._checkout.outlines.of_content(path, data).keys() - {""} if is_parsed else set()

    def _blob(self, blob: str) -> bytes:
        return git_bytes(self._project.root, "cat-file", "blob", blob, timeout=self._timeout) or b""


def _lines(data: bytes) -> set[bytes]:
    return {line.strip() for line in data.splitlines()} - {b""}
