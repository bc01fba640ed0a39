"""Handoffs: what one session leaves for the next."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.storage import derived, write_new
from indexer.base.text import one_line, well_formed
from indexer.secrets import mask, refuse_secrets
from indexer.sources import SourceFile
from recall.entries.view import View
from recall.project.root import MEMORY, Project
from recall.project.times import timestamp, today
from recall.project.worktree import ChangedFiles

SESSIONS = f"{MEMORY}/sessions"
_MAX_FILES = 100
_MAX_TEXT = 100_000
_DATED = re.compile(r"/(\d{4}-\d\d-\d\d)[^/]*$")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s+(?:\[ \]\s+)?")


class Handoff(NamedTuple):
    file: str
    questions: list[str]
    next_steps: list[str]


def write_handoff(
    project: Project, topic: str, summary: str, done: Sequence[str], questions: Sequence[str], next_steps: Sequence[str]
) -> tuple[str, list[str]]:
    """The new file's path, and the changed files that it lists."""
    from indexer.base.lock import locked
    from indexer.markdown import inert_body

    topic = one_line(well_formed(topic)) or "session"
    texts = [topic, summary, *done, *questions, *next_steps]
    if sum(map(len, texts)) > _MAX_TEXT or "\0" in "".join(texts):
        raise MemError(f"A handoff holds up to {_MAX_TEXT:,} characters of text, and no NUL.", "Shorten it.")
    refuse_secrets(*texts)
    changed = ChangedFiles(project).paths()
    more = [f"and {len(changed) - _MAX_FILES:,} more"] if len(changed) > _MAX_FILES else []
    lists = {"Done": done, "Open questions": questions, "Next steps": next_steps}
    lists["Changed files"] = [*(f"`{mask(path)}`" for path in changed[:_MAX_FILES]), *more]
    blocks = [
        f"---\nname: handoff\ndescription: session handoff\ntype: session\nversion: 1\ncreated: {timestamp()}\n---",
        f"# {today()} — {topic}",
    ]
    blocks.append(inert_body(well_formed(summary).strip()))
    blocks += [
        f"## {name}" + "".join(f"\n- {one_line(well_formed(i))}" for i in items)
        for name, items in lists.items()
        if items
    ]
    text = "\n\n".join(filter(None, blocks)) + "\n"
    slug = "-".join(re.findall(r"\w+", topic.lower()))[:60].strip("-") or "session"
    with locked(project.path(MEMORY)):
        stem = f"{today()}-{slug}"
        names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(f"{SESSIONS}/{name}" for name in names if write_new(project.path(SESSIONS) / name, text)), changed


def last_handoff(view: View) -> Handoff | None:
    """The latest by its name's date, then by its own time stamp. File times do not survive a clone."""
    dated = [(day[1], f) for f in view.files if f.label.startswith(SESSIONS) and (day := _DATED.search(f.label))]
    latest_day = max((day for day, _ in dated), default="")
    candidates = []
    for slot, file in enumerate(file for day, file in dated if day == latest_day):
        try:
            text = _masked_text(file, view.project.cache / f"handoff-{slot}")
        except (OSError, MemError):
            continue  # The view has warned of it.
        created = re.search(r"(?m)^created: (\S+)$", text)
        candidates.append((created[1] if created else "", file.signature[1], file.label, text))
    if not candidates:
        return None
    _, _, label, text = max(candidates)
    return Handoff(label, _items_under(text, "open question"), _items_under(text, "next step"))


def _masked_text(file: SourceFile, cache: Path) -> str:
    """Cached, so that a hook need not load the decoder."""
    return derived(Path(file.path), cache, file.label, lambda: mask(file.text()))


def _items_under(text: str, heading: str) -> list[str]:
    items: list[list[str]] = []
    is_under = False
    for line in text.split("\n"):
        if line.startswith("#"):
            is_under = heading in line.lower()
        elif is_under and line[:1].isspace() and items:
            items[-1].append(line)
        elif is_under and line.strip():
            items.append([line[marker.end() :] if (marker := _ITEM.match(line)) else line])
    return ["".join(lines) for lines in items]
