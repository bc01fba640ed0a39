"""One past fix whose lesson the caller has worded. As in a whole run, it is proved first, and stored only once."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from indexer.base.data import Json
from indexer.base.errors import MemError
from indexer.base.lock import locked
from recall.entries.remember import Remembered, format_section
from recall.entries.view import View
from recall.project.root import EVIDENCE
from recall.proving.attempts import Announce, Task, passing_attempt
from recall.proving.receipts import record_proof
from recall.proving.undoing import try_undoing
from recall.upkeep.learn.learnt import LearntCommits

_NOT_STORED = "Nothing was stored. To keep the entry unproved, remember it without the commit."


class WordedFix(NamedTuple):
    open_view: Callable[[], View]
    commit: str
    supersedes: Sequence[str]

    def refuse_unstorable(self, type: str, title: str, body: str, fields: list[tuple[str, str]]) -> None:
        format_section(type, title, body, fields, [])
        self._refuse_if_learnt()

    def prove_and_store(
        self, task: Task, announce: Announce, store: Callable[[], Remembered]
    ) -> tuple[Remembered, Json]:
        project = self.open_view().project
        try:
            attempt = passing_attempt(project, task, announce)
        except MemError as error:
            error.extend(_NOT_STORED)
            raise
        undoing = try_undoing(project, task._replace(guards=attempt["guards"]), announce)
        if not undoing.is_proved:
            raise MemError(undoing.why, _NOT_STORED)
        with locked(project.path(EVIDENCE)):  # The lock under which a run stores its lessons.
            self._refuse_if_learnt()
            remembered = store()
            entry = self.open_view().entry(remembered.written.id)
            return remembered, record_proof(project, entry, attempt, undoing, self.commit)

    def _refuse_if_learnt(self) -> None:
        view = self.open_view()
        learnt = LearntCommits(view)
        holder = learnt.entry_id(self.commit, "", ())
        replaced = {view.entry(reference).id for reference in self.supersedes}
        if holder and replaced.isdisjoint([holder, *learnt.entry_ids(self.commit)]):
            raise MemError(
                f"The entry {holder} has the commit {self.commit[:10]} already, so nothing was stored.",
                f"To reword it, supersede it. If it lacks a proof: mem prove {holder} --commit {self.commit[:10]}",
            )
