"""Give each fix a lesson, feed the later commits to the tool hook as edits, and undo each fix in its turn."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.lifetime.measures import FIXES, MainLine
from benchmarks.lifetime.scratch import Scratch, scratch_copy
from benchmarks.lifetime.trial import LeftOutError, Trial
from recall import MemError, Memory
from recall.hooks.answer import Hook
from recall.hooks.payload import Payload
from recall.project.git import git_bytes

_NO_CHECK = [sys.executable, "-S", "-c", "pass"]  # The change alone ties a lesson to its symbols.


@dataclass
class Figures:
    commits: int = 0  # Those after the first lesson.
    commits_spoken_for: int = 0
    edits: int = 0
    edits_spoken_for: int = 0
    lessons_given: int = 0
    lessons: int = 0
    undone: int = 0
    missed: list[str] = field(default_factory=list)  # The undone fixes whose lesson was not given.


@dataclass(frozen=True)
class Lesson:
    id: str
    commit: str
    sources: Sequence[str]


def replay(clone: Path, *, commits: int, horizon: int) -> Figures:
    """Over the last `commits` of the first-parent line. A fix is undone `horizon` of them later, or at the last."""
    figures = Figures()
    with scratch_copy(clone, sys.executable) as scratch:
        line = MainLine(scratch).commits[:-1][:commits][::-1]
        due: dict[int, list[Lesson]] = {}
        for position, commit in enumerate(line):
            scratch.git("checkout", "-q", "--force", "--detach", commit)
            if figures.lessons:
                Memory(scratch.root).index()
                _feed_commit(scratch, commit, figures)
            if lesson := _learn(scratch, commit):
                figures.lessons += 1
                due.setdefault(min(position + horizon, len(line) - 1), []).append(lesson)
            for lesson in due.pop(position, []):
                _undo(scratch, lesson, figures)
    return figures


def _learn(scratch: Scratch, commit: str) -> Lesson | None:
    trial, memory = Trial(scratch, commit, in_depth=False), Memory(scratch.root)
    try:
        trial.qualify_by_its_change(FIXES)
        # The title names no code, so that the lesson is about its fix and nothing else.
        entry = memory.remember("lesson", f"The fix in {commit[:8]}")
        memory.add_receipt(entry, _NO_CHECK, since="HEAD~1", undo=False)
    except (LeftOutError, MemError):
        return None
    return Lesson(entry, commit, trial.sources)


def _feed_commit(scratch: Scratch, commit: str, figures: Figures) -> None:
    """One conversation, with one edit for each file."""
    given = [_edit(scratch, commit, path, f"{commit}^") for path in scratch.changed(f"{commit}^", commit)]
    figures.commits += 1
    figures.commits_spoken_for += any(given)
    figures.edits += len(given)
    figures.edits_spoken_for += sum(map(bool, given))
    figures.lessons_given += sum(map(len, given))


def _undo(scratch: Scratch, lesson: Lesson, figures: Figures) -> None:
    """A fix does not count if later changes are in the way, or have left nothing of it to undo."""
    Memory(scratch.root).index()
    if scratch.undo(lesson.commit, lesson.sources):
        paths = scratch.git("diff", "-z", "--name-only", "--no-renames", "HEAD").split("\0")[:-1]
        given = [found for path in paths for found in _edit(scratch, f"undo {lesson.id}", path, "HEAD")]
        figures.undone += bool(paths)
        if paths and lesson.id not in given:
            figures.missed.append(lesson.commit[:8])
    scratch.git("reset", "-q", "--hard")


def _edit(scratch: Scratch, session: str, path: str, before: str) -> list[str]:
    """The ids of the lessons that the hook gives, for the edit as Claude Code reports it."""
    original = git_bytes(scratch.root, "cat-file", "blob", f"{before}:{path}") or b""
    payload = {
        "session_id": session,
        "cwd": str(scratch.root),
        "tool_name": "Write",
        "tool_input": {"file_path": str(scratch.root / path)},
        "tool_response": {"originalFile": original.decode(errors="replace")},
    }
    return re.findall(r"\\n\[[^\]]+\] ([0-9a-f]{12}) ", str(Hook("tool", Payload(payload)).answer()))
