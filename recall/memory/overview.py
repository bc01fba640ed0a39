"""The inbox, the code map and the rooms' logs, for a caller that stays open and asks again and again."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from threading import Lock

from indexer.base.errors import MemError
from indexer.entries import Entry
from recall.entries.supersession import successors
from recall.entries.view import View
from recall.evidence.ledger import Ledger
from recall.memory.core import Memory
from recall.project.root import Project
from recall.project.state import editing_state, read_state
from recall.stores.rooms.config import Rooms
from recall.stores.rooms.facts import DISPUTE, PROPOSED
from recall.upkeep.consolidate import Proposal
from recall.upkeep.overview.coverage import Area
from recall.upkeep.overview.inbox import Inbox, Part, inbox
from recall.upkeep.overview.paging import Paged, paged
from recall.upkeep.overview.rivals import disputes, duplicates
from recall.upkeep.overview.stamps import Kept, entries_stamp, project_stamp
from recall.upkeep.overview.survey import Survey

_SET_ASIDE = "setAside"
_POSTS_A_PAGE = 50
_CLUSTERS = 8


@dataclass(frozen=True)
class CodeMap:
    folder: Area
    clusters: list[Area]
    has_unread_commits: bool
    warnings: list[str]


@dataclass(frozen=True)
class Post:
    entry: Entry
    is_replaced: bool


class Overview:
    """What is dear to work out is kept until a file that it rests on changes."""

    def __init__(self, memory: Memory, project: Project, view: Callable[[], View]) -> None:
        self._memory, self._project, self._view = memory, project, view
        self._lock = Lock()
        self._surveys: Kept[Survey] = Kept()
        self._duplicates: Kept[dict[str, Proposal]] = Kept()
        self._logs: Kept[dict[str, list[Entry]]] = Kept()

    def inbox(self, only: Part | None = None, page: int = 1) -> Inbox:
        with self._survey() as survey:
            return inbox(survey, self._duplicates_in(survey.view), only, page)

    def code_map(self, folder: str = "") -> CodeMap:
        with self._survey() as survey:
            coverage = survey.coverage
            area = coverage.folder(folder)
            warnings = [w for w in survey.view.warnings + coverage.warnings if not w.startswith(DISPUTE)]
            return CodeMap(area, coverage.clusters(area, _CLUSTERS), survey.has_unread_commits, warnings)

    def room_log(self, room: str, page: int = 1) -> Paged[Post]:
        """Newest first."""
        view, log = self._view(), Rooms(self._project).with_memory(room).log
        with self._lock:
            logs = self._logs.get(entries_stamp(view), dict)
            if log not in logs:
                logs[log] = view.corpus.find("file", [log])[::-1]
        shown = paged(logs[log], page, _POSTS_A_PAGE)
        replaced = successors(view.corpus, shown.rows)
        return shown.map(lambda entry: Post(entry, entry.id in replaced))

    def keep_fact(self, room: str, fact: str, rival: str) -> None:
        """Settle a dispute: the rival goes, and the fact is approved if it was only proposed."""
        facts = self._memory.facts
        for pair in disputes(facts.list(room)):
            if (sides := {side.id: side for side in pair}).keys() == {fact, rival}:
                end = facts.reject if sides[rival].status == PROPOSED else facts.retire
                end(rival, room=room, reason=f"In favour of {fact}")
                if sides[fact].status == PROPOSED:
                    facts.approve(fact, room=room)
                return
        raise MemError("That dispute has been settled meanwhile.", "Nothing was done.")

    def set_aside(self, key: str) -> None:
        """Keep a group of duplicates or a past fix out of this user's inbox. The project is not written to."""
        with self._survey() as survey:
            if key not in self._duplicates_in(survey.view) and all(fix.commit != key for fix in survey.fixes):
                raise MemError("That is no longer in the inbox.", "Nothing was done.")
        with editing_state(self._project.state_file) as state:
            state[_SET_ASIDE] = sorted({*state.get(_SET_ASIDE, ()), key})

    def bring_back(self) -> None:
        """Take back every `set_aside`."""
        with editing_state(self._project.state_file) as state:
            state.pop(_SET_ASIDE, None)

    @contextmanager
    def _survey(self) -> Iterator[Survey]:
        with self._lock:
            view = self._view()
            ledger = Ledger(view)
            survey = self._surveys.get(project_stamp(view, ledger), lambda: Survey(view, ledger, self._set_aside()))
            yield survey
            if survey.has_unread_commits:
                self._surveys = Kept()  # The next view reads on.

    def _set_aside(self) -> frozenset[str]:
        return frozenset(read_state(self._project.state_file).get(_SET_ASIDE, ()))

    def _duplicates_in(self, view: View) -> dict[str, Proposal]:
        return self._duplicates.get(entries_stamp(view), lambda: duplicates(view))
