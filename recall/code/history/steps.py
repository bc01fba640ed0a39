"""A branch's history as a row of changes, in which a merge stands for the branch that it brought in."""

import re
from pathlib import Path
from typing import NamedTuple

from recall.project.git import git_bytes

_MAX_BRANCH = 20  # More commits than this are a line of development, and no single change.
_LONG_LIVED = r"(?:[\w.-]+/)?(?:main|master|trunk|stable|dev|develop|next|release[\w./-]*|v?\d+\.[\w.-]+)"
_JOINS_LINES = re.compile(
    rf"(?i)merge (?:(?:remote-tracking )?branch |tag |from |pull request #\d+ from )?['`]?{_LONG_LIVED}['`]?(?:\s|$)"
)


class Commit(NamedTuple):
    id: str
    parents: list[str]
    date: str
    message: str


class Step(NamedTuple):
    commit: Commit
    branch: tuple[Commit, ...] = ()  # What a merge brought in, oldest first, without merges.


def read_commits(root: Path, span: str, limit: int, timeout: float) -> dict[str, Commit] | None:
    """Newest first. None if git gives no answer."""
    options = ("-z", "--format=%H%n%P%n%cs%n%B", "--encoding=UTF-8", f"-n{limit}")
    output = git_bytes(root, "log", *options, span, "--", timeout=timeout)
    if output is None:
        return None
    rows = (row.split("\n", 3) for row in output.decode(errors="replace").split("\0") if row)
    return {name: Commit(name, parents.split(), date, message.strip()) for name, parents, date, message in rows}


def first_parents(commits: dict[str, Commit], tip: str) -> list[Commit]:
    """From `tip` back, as far as `commits` reach."""
    line = []
    while tip in commits:
        line.append(commits[tip])
        tip = next(iter(commits[tip].parents), "")
    return line


def steps_of(commits: dict[str, Commit], head: str) -> list[Step]:
    """Newest first. A merge of a long-lived branch is no step: the steps of that branch stand in its place."""
    unseen, steps = dict(commits), []
    pending = first_parents(commits, head)  # The oldest is taken first, so what is unseen at a merge is its branch.
    while pending:
        commit = pending.pop()
        unseen.pop(commit.id, None)
        branch = _ancestors(unseen, commit.parents[1:])
        if len(commit.parents) == 1:
            steps.append(Step(commit))
        elif _is_one_change(commit, branch):
            steps.append(Step(commit, tuple(one for one in reversed(branch.values()) if len(one.parents) == 1)))
            for name in branch:
                del unseen[name]
        else:
            for tip in commit.parents[1:]:
                pending += [unseen.pop(one.id) for one in first_parents(unseen, tip)]
    return steps[::-1]


def _ancestors(commits: dict[str, Commit], tips: list[str]) -> dict[str, Commit]:
    """It stops once there are too many for one change."""
    found: dict[str, Commit] = {}
    pending = list(tips)
    while pending and len(found) <= _MAX_BRANCH:
        if (name := pending.pop()) in commits and name not in found:
            found[name] = commits[name]
            pending += commits[name].parents
    return found


def _is_one_change(merge: Commit, branch: dict[str, Commit]) -> bool:
    if len(merge.parents) != 2 or not 0 < len(branch) <= _MAX_BRANCH or _JOINS_LINES.match(merge.message):
        return False
    # Catching up with the main line brings in nothing new. Any other merge is a change of its own.
    return not any(parent in branch for one in branch.values() for parent in one.parents[1:])
