"""The readings of a branch's commits, kept in the cache and brought up to date with HEAD."""

import time
from typing import Any, NamedTuple

from indexer.base.errors import BusyError, MemError
from indexer.base.storage import load_cached, save_cached
from indexer.corpus import Progress
from recall.code.removed import head_commit, repository_stamp
from recall.code.symbols.cache import OUTLINE_VERSION
from recall.project.git import DEEPEN, git_fault
from recall.project.root import Project

MAX_COMMITS = 5000
HURRIED_COMMITS = 30
_BATCH = 200  # So many steps are read at once, which bounds the memory.
_CACHE_VERSION = (2, OUTLINE_VERSION)


class Index(NamedTuple):
    head: str = ""  # Empty while some of its steps are unread.
    stamp: list[object] | None = None
    order: tuple[str, ...] = ()  # The steps of this branch, newest first.
    readings: dict[str, tuple[Any, ...]] | None = None  # Those of other branches too, for when one comes back.
    is_cut: bool = False  # At the limit on commits.
    trouble: str = ""

    @property
    def warnings(self) -> list[str]:
        warnings = [self.trouble] if self.trouble else []
        if _shallow_mark(self.stamp):
            warnings.append(f"This is a shallow clone, so older fixes are missing. {DEEPEN}")
        if self.is_cut:
            warnings.append(f"Fixes from before the latest {MAX_COMMITS:,} commits are left out.")
        return warnings


def current_index(project: Project, *, hurried: bool, seconds: float | None, progress: Progress | None) -> Index:
    root, cache = project.root, project.cache / "history"
    deadline = None if seconds is None else time.monotonic() + seconds
    stamp = repository_stamp(root)
    if stamp is None:
        return Index(trouble="The project is in no git repository, so it has no past fixes.")
    known = Index(*load_cached(cache, _CACHE_VERSION) or ())
    if _shallow_mark(known.stamp) != _shallow_mark(stamp):  # A merge's branch may have been cut short.
        known = Index()
    if hurried and known.head and known.stamp == stamp:
        return known
    head = head_commit(root)
    if not head:
        fault = git_fault(root)
        return Index(trouble=_told(fault) if fault else "The repository has no commits yet, so it has no past fixes.")
    index = known if head == known.head else _updated(project, known, head, hurried, deadline, progress)
    if (index := index._replace(stamp=stamp)) != known:
        save_cached(cache, _CACHE_VERSION, tuple(index))
    return index


def _updated(
    project: Project, known: Index, head: str, hurried: bool, deadline: float | None, progress: Progress | None
) -> Index:
    from recall.code.history.steps import first_parents, read_commits, steps_of

    root, timeout = project.root, _seconds_for_git(hurried, deadline)
    busy = BusyError("The project's past fixes are not indexed yet.", "Run: mem learn")
    limit = HURRIED_COMMITS if hurried and not known.head else MAX_COMMITS
    commits = read_commits(root, f"{known.head}..{head}", limit + 1, timeout) if known.head else None
    line = first_parents(commits or {}, head)
    if not (commits and line and len(commits) <= limit and line[-1].parents[:1] == [known.head]):
        known = Index(readings=known.readings)  # HEAD did not just move on, so its steps are listed anew.
        commits = read_commits(root, head, limit + 1, timeout)
    if hurried and (commits is None or limit < min(len(commits), MAX_COMMITS)):
        raise busy
    if commits is None:
        return known._replace(trouble="git cannot list this branch's commits. See what `git log` says.")
    steps, readings = steps_of(commits, head), dict(known.readings or {})
    unread = [step for step in steps if step.commit.id not in readings]
    if hurried and len(unread) > HURRIED_COMMITS:
        raise busy
    order = (*(step.commit.id for step in steps), *known.order)
    index = Index(head, None, order, readings, known.is_cut or len(commits) > limit)
    for start in range(0, len(unread), _BATCH):
        from recall.code.history.diffs import Diffs
        from recall.code.history.reading import read_steps

        if progress:
            progress(start, len(unread))
        if start and deadline is not None and time.monotonic() > deadline:
            return index._replace(head="")
        try:
            found = read_steps(Diffs(root, timeout), unread[start : start + _BATCH])
        except MemError as error:
            return index._replace(head="", trouble=_told(error))
        readings.update((commit, tuple(reading)) for commit, reading in found.items())
    return index


def _seconds_for_git(hurried: bool, deadline: float | None) -> int:
    if hurried:
        return 2
    return 120 if deadline is None else 10


def _shallow_mark(stamp: list[object] | None) -> object:
    """The signature of git's `shallow` file, which only a shallow clone has."""
    return stamp[-1] if stamp else None


def _told(error: MemError) -> str:
    return f"{error.cause} {error.remedy or ''}".strip()
