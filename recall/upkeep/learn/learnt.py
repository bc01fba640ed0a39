"""Which commits the memory has already: a lesson or a receipt names them."""

import re
from collections.abc import Iterator, Sequence

from indexer.entries import Entry
from recall.code.targets import overlap
from recall.entries.catalog import FILE_BY_TYPE
from recall.entries.supersession import successors
from recall.entries.view import View, undated
from recall.evidence.kinds import Section
from recall.evidence.ledger import Ledger
from recall.evidence.rows import commit_subject
from recall.project.git import git

COMMIT_FIELD = "Commit"
_SHORTEST = 7  # As git abbreviates.
_HASH = re.compile(rf"\b[0-9a-f]{{{_SHORTEST},64}}\b")
_FIELD = re.compile(rf"(?m)^[-*] \*\*{COMMIT_FIELD}\*\*: ([0-9a-f]{{40,64}})\b")


class LearntCommits:
    """Retired and superseded entries count, since someone has judged their commits already."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._ledger = Ledger(view)
        self._names: dict[str, list[tuple[str, Entry]]] = {}
        self._with_field: dict[str, Entry] = {}
        for entry in view.entries(list(FILE_BY_TYPE)):
            for name in _HASH.findall(entry.text):
                self._names.setdefault(name[:_SHORTEST], []).append((name, entry))
            if field := _FIELD.search(entry.text):
                self._with_field[field[1]] = entry

    def entry_id(self, commit: str, title: str, guards: Sequence[str]) -> str | None:
        """The entry that has this commit, or a commit of the branch that it merged."""
        if found := next(self.entry_ids(commit), None):
            return found
        # A rebase or a cherry-pick gives the same fix another hash.
        for entry in (entry for entry in self._with_field.values() if undated(entry.title) == title):
            if any(overlap(receipt.guards, guards) for receipt in self._ledger.receipts_of(entry)):
                return entry.id
        if not self._names and not self._ledger.local.ids():
            return None
        merged = (git(self._view.project.root, "rev-list", f"{commit}^1..{commit}") or "").split()
        return next((found for part in merged for found in self.entry_ids(part)), None)

    def names(self, commit: str) -> bool:
        """Whether an entry or a receipt has this very commit. Unlike `entry_id`, it does not run git."""
        return any(self.entry_ids(commit))

    def unproved(self) -> dict[str, Entry]:
        """Lessons that hold and name their commit, but have no receipt, as when a run was killed between the two."""
        replaced = successors(self._view.corpus, list(self._with_field.values()))
        return {
            commit: entry
            for commit, entry in self._with_field.items()
            if entry.type == "lesson" and entry.id not in replaced and not entry.ending
            if not self._ledger.receipts_of(entry) and not self._receipt_ids(commit)
        }

    def entry_ids(self, commit: str) -> Iterator[str]:
        yield from (entry.id for name, entry in self._names.get(commit[:_SHORTEST], ()) if commit.startswith(name))
        for receipt_id in self._receipt_ids(commit):
            if receipt := self._ledger.local.get(receipt_id):
                yield from receipt.entry_ids

    def _receipt_ids(self, commit: str) -> list[str]:
        return [receipt_id for receipt_id, _ in self._ledger.local.index.rows(Section.SUBJECT, commit_subject(commit))]
