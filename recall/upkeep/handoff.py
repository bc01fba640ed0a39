"""Handoffs: what one session leaves for the next."""

import os
import re
from collections.abc import Sequence
from itertools import count

from indexer.base.errors import MemError
from indexer.base.storage import write_new
from indexer.base.text import one_line, well_formed
from indexer.secrets import mask, refuse_secrets
from recall.entries.layout import Layout, layout_of
from recall.entries.view import View
from recall.project.root import MEMORY, Project
from recall.project.times import timestamp, today
from recall.project.wording import list_some
from recall.project.worktree import ChangedFiles
from recall.upkeep.open_handoffs import SESSIONS, open_handoffs, topic_key

_MAX_FILES = 100
_MAX_TEXT = 100_000


def write_handoff(
    project: Project,
    topic: str,
    summary: str,
    done: Sequence[str],
    questions: Sequence[str],
    next_steps: Sequence[str],
    *,
    closes: bool = False,
) -> tuple[str, list[str]]:
    """The new file's path, and the changed files that it lists."""
    from indexer.base.lock import locked
    from indexer.markdown import inert_body

    topic = one_line(well_formed(topic)) or "session"
    texts = [topic, summary, *done, *questions, *next_steps]
    if sum(map(len, texts)) > _MAX_TEXT or "\0" in "".join(texts):
        raise MemError(f"A handoff holds up to {_MAX_TEXT:,} characters of text, and no NUL.", "Shorten it.")
    refuse_secrets(*texts)
    changed = [] if closes else ChangedFiles(project).paths()
    more = [f"and {len(changed) - _MAX_FILES:,} more"] if len(changed) > _MAX_FILES else []
    lists = {"Done": done, "Open questions": questions, "Next steps": next_steps}
    lists["Changed files"] = [*(f"`{mask(path)}`" for path in changed[:_MAX_FILES]), *more]
    front = ["name: handoff", "description: session handoff", "type: session", "version: 1", f"created: {timestamp()}"]
    if closes:
        front.append("closed: true")
    blocks = ["\n".join(["---", *front, "---"]), f"# {today()} — {topic}"]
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
        if layout_of(project) is Layout.FILES:  # Another branch may hand off the same topic today.
            stem += f"-{os.urandom(4).hex()}"
        names = (f"{stem}-{number}.md" if number > 1 else f"{stem}.md" for number in count(1))
        return next(f"{SESSIONS}/{name}" for name in names if write_new(project.path(SESSIONS) / name, text)), changed


def close_handoff(view: View, topic: str) -> str:
    """The path of the file that closes it."""
    topics = [handoff.topic for handoff in open_handoffs(view)]
    named = [known for known in topics if topic_key(known) == topic_key(topic)]
    if not named:
        remedy = f"The open topics: {list_some(topics, 10)}." if topics else "None is open."
        raise MemError(f"No handoff on {topic!r} is open.", remedy)
    return write_handoff(view.project, named[0], "Closed.", (), (), (), closes=True)[0]
