"""Which handoffs are still open: the latest on each topic, unless that one closes it."""

import re
from contextlib import suppress
from typing import NamedTuple

from indexer.base.errors import MemError
from indexer.base.storage import is_settled, load_cached, modified_ns, save_cached
from indexer.base.text import clip, one_line
from indexer.secrets import mask
from indexer.sources import SourceFile
from recall.entries.view import View, undated
from recall.project.root import MEMORY

SESSIONS = f"{MEMORY}/sessions"

_CACHE_VERSION = 1
_DATED = re.compile(r"/(\d{4}-\d\d-\d\d)-?([^/]*)\.md$")
_ITEM = re.compile(r"(?:[-*+]|\d+[.)])\s+(?:\[ \]\s+)?")


class Handoff(NamedTuple):
    topic: str
    date: str
    created: str
    source_file: str
    summary: str
    done: list[str]
    questions: list[str]
    next_steps: list[str]
    is_closing: bool


def open_handoffs(view: View) -> list[Handoff]:
    """Newest first, by the name's date and then by its own time stamp. File times do not survive a clone."""
    latest: dict[str, Handoff] = {}
    for handoff in sorted(_all_handoffs(view), key=lambda handoff: (handoff.date, handoff.created)):
        says_something = handoff.summary or handoff.done or handoff.questions or handoff.next_steps
        if says_something or handoff.is_closing:
            latest.pop(topic_key(handoff.topic), None)
            latest[topic_key(handoff.topic)] = handoff
    return [handoff for handoff in reversed(latest.values()) if not handoff.is_closing]


def topic_key(topic: str) -> str:
    """`Cache rework` and `cache-rework` are one topic."""
    return " ".join(re.findall(r"[^\W_]+[+#]*", topic.casefold())) or topic


def _all_handoffs(view: View) -> list[Handoff]:
    """Cached, so that a hook need neither read every session's file nor load the decoder."""
    files = [file for file in view.files if file.label.startswith(f"{SESSIONS}/") and _DATED.search(file.label)]
    if not files:
        return []
    cache = view.project.cache / "handoffs"
    known = load_cached(cache, _CACHE_VERSION) or {}
    read = {}
    for file in sorted(files, key=lambda file: (modified_ns(file.signature), file.label)):
        key = file.label, file.signature
        with suppress(OSError, MemError):  # The view has warned of it.
            read[key] = known.get(key) or tuple(_parse(file))
    if read.keys() != known.keys():
        settled = {(label, signed): row for (label, signed), row in read.items() if is_settled(signed)}
        save_cached(cache, _CACHE_VERSION, settled)
    return [Handoff(*row) for row in read.values()]


def _parse(file: SourceFile) -> Handoff:
    text = mask(file.text())
    day, slug = next(_DATED.finditer(file.label)).groups()
    front = text.partition("\n---\n")[0] if text.startswith("---\n") else ""
    created = re.search(r"(?m)^created: (\S+)$", front)
    heading = re.search(r"(?m)^# (.*)\n?", text)
    opening = re.split(r"(?m)^#", text[heading.end() :], maxsplit=1)[0] if heading else ""
    return Handoff(
        topic=undated(heading[1].strip()) if heading else slug or "session",
        date=day,
        created=created[1] if created else "",
        source_file=file.label,
        summary=clip(one_line(opening), 400),
        done=_items_under(text, "done"),
        questions=_items_under(text, "open question"),
        next_steps=_items_under(text, "next step"),
        is_closing=bool(re.search(r"(?m)^closed: true$", front)),
    )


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
