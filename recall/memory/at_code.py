"""What the memory has to say about an edit, a file or a failure. It describes one moment."""

import posixpath
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.base.errors import BusyError, MemError
from indexer.entries import Entry
from recall.code.targets import split_target
from recall.entries.view import View
from recall.memory.advice import Advice, advise
from recall.project.wording import list_some

if TYPE_CHECKING:
    from recall.code.undone import Undone
    from recall.evidence.ledger import Ledger
    from recall.search.about import Subject, Subjects

_MOST_JUDGED = 40
_JUDGED_FOR_A_READ = 12
_MOST_FOR_AN_ERROR = 2
_SECONDS_FOR_GIT = 0.5


class AtCode:
    def __init__(self, view: View) -> None:
        self._view = view
        self._by_file: dict[str, list[Subject]] = {}

    def content(self, path: str) -> bytes | None:
        return self._ledger.local.checkout.read(path)

    def is_watched(self, path: str) -> bool:
        return bool(self._about(path))

    def touched_by(self, before: Mapping[str, bytes | None]) -> list[Advice]:
        """The entries about what edits changed, those with a warning first. `before` has each file's earlier text.

        Where that is not known, an entry counts if its code there differs from the last commit or from its proof.
        """
        entries: dict[Entry, None] = {}
        for path, earlier in before.items():
            if subjects := self._about(path):
                entries |= dict.fromkeys(self._touched(path, earlier, subjects))
        return _warnings_first(self._advise(list(entries)[:_MOST_JUDGED]))

    def fixes_undone_by(self, before: Mapping[str, bytes | None], lessons: Sequence[Advice]) -> "list[Undone]":
        """The past fixes whose lines edits took away, without those that one of `lessons` tells of."""
        from recall.code.history import FixHistory
        from recall.code.undone import FixedLines

        try:
            fixed = FixedLines(self._view.project, FixHistory(self._view.project, hurried=True))
        except BusyError:  # The branch has changed, and the next watch list will have its history read.
            return []
        texts = {
            path: (self._committed(path) if was is None else was, self.content(path)) for path, was in before.items()
        }
        return [
            undone
            for undone in fixed.undone_by(texts)
            if not any(undone.is_told_by(lesson.text, lesson.guards) for lesson in lessons)
        ]

    def about(self, paths: Sequence[str]) -> tuple[list[Advice], int]:
        """The most specific entries about these files, and how many more there are."""
        entries = list(dict.fromkeys(subject.entry for path in paths for subject in self._about(path)))
        return _warnings_first(self._advise(entries[:_JUDGED_FOR_A_READ])), len(entries[_JUDGED_FOR_A_READ:])

    def guarded_by(self, failed_tests: Sequence[str], guard_files: Mapping[str, list[str]]) -> list[Advice]:
        """The entries that one of these tests guards. Each is `FILE::Name`, and may lack either."""
        files = {
            file
            for test in failed_tests
            for name in _names_of(test)
            for file in guard_files.get(name, ())
            if _may_lie_in(test, file)
        }
        if not files:
            return []
        from recall.evidence.advice import UNDONE

        warnings: dict[Entry, str] = {}
        for receipt in self._ledger.receipts_at(sorted(files)):
            failed = [guard for guard in receipt.guards if any(_is_guard(test, guard) for test in failed_tests)]
            if failed and not self._ledger.is_superseded(receipt) and (entry := self._ledger.entry_of(receipt)):
                warnings[entry] = f"{list_some(failed, 2)} just failed: {UNDONE}. Next: mem recheck {receipt.id[:8]}"
        by_id = {entry.id: warning for entry, warning in warnings.items()}
        found = self._advise(list(warnings)[:_MOST_JUDGED])
        return [advice._replace(caution=by_id[advice.id], is_failing=True) for advice in _warnings_first(found)]

    def without_guards(self, tests: Sequence[str]) -> list[str]:
        """Those of these tests that no receipt names."""
        guards = [guard for receipt in self._ledger.receipts.values() for guard in receipt.guards] if tests else []
        return [test for test in tests if not any("::" in guard and _is_guard(test, guard) for guard in guards)]

    def holding(self, error_lines: Sequence[str]) -> list[Advice]:
        from recall.search.errors import holding_error

        return self._advise(holding_error(self._view.corpus, error_lines))[:_MOST_FOR_AN_ERROR]

    def changed_among(self, entry_ids: Sequence[str]) -> list[Advice]:
        """Those whose code has changed since their guards were last recorded as run."""
        entries = self._view.corpus.find("id", sorted(set(entry_ids))) if entry_ids else []
        return [advice for advice in self._advise(entries) if advice.changed and not advice.is_failing]

    def has_grown_since(self, moment: float) -> bool:
        """Whether a file of the memory was written after this time."""
        signatures = (file.signature for file in self._view.files if not file.label.endswith(".ndjson"))
        return any(written > moment * 1e9 for _, written, _, _ in signatures)

    def symbols_at_stake(self, path: str, counts: Callable[[str, bool], bool]) -> set[str]:
        """Those of each entry that `counts`, by its id and by having a receipt. The whole file is the empty name."""
        return {
            split_target(target)[1]
            for entry, targets, _ in self._about(path)
            if counts(entry.id, bool(self._ledger.receipts_of(entry)))
            for target in targets
        }

    def fence(self, path: str, symbols: set[str]) -> dict[str, int] | None:
        """See `fence_around`."""
        from recall.code.fences import cached_fence

        if not symbols:
            return {}
        data = self.content(path)
        return None if "" in symbols or data is None else cached_fence(self._view.project, path, data, symbols)

    def _touched(self, path: str, before: bytes | None, subjects: "list[Subject]") -> list[Entry]:
        from recall.code.touched import touched_symbols, touching

        after = self.content(path)
        if before is not None and before == after:
            return []
        outlines = self._ledger.local.checkout.outlines
        needs_symbols = any(split_target(target)[1] for subject in subjects for target in subject.targets)
        touched = []
        if needs_symbols:
            touched = touched_symbols(path, self._committed(path) if before is None else before, after, outlines)
        if before is None:
            proved = [subject.entry for subject in subjects if self._ledger.receipts_of(subject.entry)]
            verdicts = [standing.withheld for standing in self._ledger.standings(proved) if standing.withheld]
            touched += [target for verdict in verdicts for target in verdict.changed if target.startswith(f"{path}::")]
        return [
            entry
            for entry, targets, _ in subjects
            if any(not split_target(target)[1] or touching(touched, target) for target in targets)
        ]

    def _committed(self, path: str) -> bytes | None:
        from recall.project.git import git_bytes

        return git_bytes(self._view.project.root, "cat-file", "blob", f"HEAD:./{path}", timeout=_SECONDS_FOR_GIT)

    def _about(self, path: str) -> "list[Subject]":
        try:
            self._view.project.path(path)
        except MemError:  # It lies in `.git`, or no file can have this name.
            return []
        if path not in self._by_file:
            self._by_file[path] = self.subjects.all_of_files([path])
        return self._by_file[path]

    def _advise(self, entries: Sequence[Entry]) -> list[Advice]:
        return advise(self._view, self._ledger, entries) if entries else []

    @cached_property
    def _ledger(self) -> "Ledger":
        from recall.evidence.ledger import Ledger

        return Ledger(self._view)

    @cached_property
    def subjects(self) -> "Subjects":
        from recall.search.about import Subjects

        return Subjects(self._view, self._ledger, hurried=True)

    def guard_files(self) -> dict[str, list[str]]:
        """For the last name of each guard, the files that have a guard of that name."""
        files: dict[str, set[str]] = {}
        for receipt in self._ledger.receipts.values():
            for path, symbol in map(split_target, receipt.guards):
                files.setdefault(symbol.rpartition(".")[2] or _module(path), set()).add(path)
        return {name: sorted(paths) for name, paths in files.items()}


def _warnings_first(found: list[Advice]) -> list[Advice]:
    return sorted(found, key=lambda advice: not advice.caution)


def _module(path: str) -> str:
    return posixpath.basename(path).partition(".")[0]


def _names_of(test: str) -> list[str]:
    """What `guard_files` may know it by: its own name, its class's, or its file's."""
    path, symbol = split_target(test)
    return [*symbol.split("."), *posixpath.basename(path).split(".")]


def _is_guard(test: str, guard: str) -> bool:
    (path, symbol), (guard_path, guard_symbol) = split_target(test), split_target(guard)
    if not _may_lie_in(test, guard_path):
        return False
    if not guard_symbol:
        return bool(path)
    if path and not _is_file_name(path, guard_path):
        symbol = f"{path}.{symbol}"
    return bool(symbol) and (f".{guard_symbol}." in f".{symbol}." or f".{guard_symbol}".endswith(f".{symbol}"))


def _may_lie_in(test: str, file: str) -> bool:
    """A runner names a file from where it was started, or as a module, or not at all."""
    path = split_target(test)[0]
    if not _is_file_name(path, file):
        return not path or _module(file) in path.split(".")
    path = posixpath.normpath(path).replace("../", "")
    return f"/{file}".endswith(f"/{path}") or path.endswith(f"/{file}")


def _is_file_name(path: str, like: str) -> bool:
    return "/" in path or path.endswith(posixpath.splitext(like)[1])
